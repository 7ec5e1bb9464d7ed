# Counting: the choice of engine, and the split engine.
pkginclude_HEADERS += include/crease/engine.h
src_libcrease_la_SOURCES += src/engine/counts.c src/engine/counts.h src/engine/walk.c \
	src/engine/split/cone.c src/engine/split/cone.h src/engine/split/estimate.c \
	src/engine/split/coarse.c src/engine/split/exact.c src/engine/split/faces.c \
	src/engine/split/fold.c src/engine/split/fold.h src/engine/split/members.c \
	src/engine/split/kernel/fold.h src/engine/split/kernel/tighten.h src/engine/split/frontier.c \
	src/engine/split/frontier.h src/engine/split/job.c src/engine/split/job.h \
	src/engine/split/outbox.c src/engine/split/outbox.h src/engine/split/plan.c \
	src/engine/split/plan.h src/engine/split/pool.c src/engine/split/pool.h \
	src/engine/split/roots.c src/engine/split/space.c src/engine/split/space.h \
	src/engine/split/visit.c src/engine/split/worker.c src/engine/split/worker.h \
	src/engine/split/kernel/balls.h src/engine/split/kernel/cut.h src/engine/split/kernel/descend.h \
	src/engine/split/kernel/degenerate.h src/engine/split/kernel/inline.h \
	src/engine/split/kernel/portable.c \
	src/engine/split/kernel/settle.h src/engine/split/kernel/sides_portable.h \
	src/engine/split/kernel/sift.h src/engine/split/kernel/solve.h src/engine/split/kernel/tally.h
src_libcrease_la_SOURCES += src/engine/split/trace.c src/engine/split/trace.h \
	src/engine/split/kernel/trace.h src/engine/split/kernel/trace_portable.c
check_PROGRAMS += tests/engines tests/error_bounds tests/folds tests/long_runs tests/walk
pkginclude_HEADERS += include/crease/share.h
src_libcrease_la_SOURCES += src/engine/classes.c src/engine/split/board.c src/engine/split/counter.c

EXTRA_PROGRAMS += bench/subtrees
bench_subtrees_LDADD = src/libwhole.la $(DEPENDENCY_LIBS)
CLEANFILES += bench/subtrees

if HAVE_X86_KERNELS
src_libavx2_la_SOURCES += src/engine/split/kernel/avx2.c src/engine/split/kernel/sides_avx2.h \
	src/engine/split/kernel/trace_avx2.c
src_libavx512_la_SOURCES += src/engine/split/kernel/avx512.c src/engine/split/kernel/sides_avx512.h \
	src/engine/split/kernel/trace_avx512.c
endif
