# Counting: the choice of engine, and the split engine.
pkginclude_HEADERS += include/crease/engine.h
src_libcrease_la_SOURCES += src/engine/count.c src/engine/counts.c src/engine/counts.h \
	src/split/arena.c src/split/arena.h src/split/cone.c src/split/cone.h src/split/estimate.c \
	src/split/exact.c src/split/faces.c src/split/frontier.c src/split/frontier.h \
	src/split/job.c src/split/job.h src/split/plan.c src/split/plan.h src/split/pool.c \
	src/split/roots.c src/split/space.c src/split/space.h src/split/visit.c \
	src/split/worker.c src/split/worker.h \
	src/split/kernel/balls.h src/split/kernel/cut.h src/split/kernel/descend.h \
	src/split/kernel/inline.h src/split/kernel/lanes_portable.h src/split/kernel/portable.c \
	src/split/kernel/settle.h src/split/kernel/sift.h \
	src/split/kernel/solve.h src/split/kernel/tally.h
check_PROGRAMS += tests/engines tests/error_bounds tests/long_runs

EXTRA_PROGRAMS += bench/subtrees
bench_subtrees_LDADD = src/libcrease.la $(DEPENDENCY_LIBS)
CLEANFILES += bench/subtrees

# The same kernel again, for the instruction sets that are chosen at run time.
if HAVE_X86_KERNELS
KERNELS = src/split/libavx2.la src/split/libavx512.la
noinst_LTLIBRARIES += $(KERNELS)
src_split_libavx2_la_SOURCES = src/split/kernel/avx2.c src/split/kernel/lanes_avx2.h
src_split_libavx2_la_CFLAGS = $(AM_CFLAGS) -mavx2 -mfma -mbmi -mbmi2 -mpopcnt
src_split_libavx512_la_SOURCES = src/split/kernel/avx512.c src/split/kernel/lanes_avx512.h
src_split_libavx512_la_CFLAGS = $(src_split_libavx2_la_CFLAGS) -mavx512f -mavx512dq -mavx512vl
endif
