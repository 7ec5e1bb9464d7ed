# The simplex, linear algebra and certified signs.
src_libcrease_la_SOURCES += src/exact/echelon.c src/exact/echelon.h src/exact/guess.c \
	src/exact/guess.h src/exact/isa.c src/exact/isa.h src/exact/lp.c src/exact/lp.h \
	src/exact/rough.c src/exact/rough.h src/exact/wide.c src/exact/wide.h src/exact/lanes/avx2.h \
	src/exact/lanes/avx512.h src/exact/lanes/inline.h src/exact/lanes/portable.h \
	src/exact/wide/kernel.h src/exact/wide/for_portable.c
src_libcrease_la_SOURCES += src/exact/tableau.c src/exact/tableau.h src/exact/tableau/kernel.h \
	src/exact/binary.h src/exact/tableau/for_portable.c src/exact/tour.c src/exact/tour.h \
	src/exact/centre.c src/exact/centre.h
src_libcrease_la_SOURCES += src/exact/farkas.c src/exact/farkas.h src/exact/farkas_guess.c
check_PROGRAMS += tests/lp

# Code over lanes again, for the instruction sets that are chosen at run time.
if HAVE_X86_KERNELS
KERNELS = src/libavx2.la src/libavx512.la
noinst_LTLIBRARIES += $(KERNELS)
src_libavx2_la_SOURCES = src/exact/tableau/for_avx2.c src/exact/wide/for_avx2.c
src_libavx2_la_CFLAGS = $(AM_CFLAGS) -mavx2 -mfma -mbmi -mbmi2 -mpopcnt
src_libavx512_la_SOURCES =
src_libavx512_la_CFLAGS = $(src_libavx2_la_CFLAGS) -mavx512f -mavx512dq -mavx512vl
endif
