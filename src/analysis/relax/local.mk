# Bounds on what is not yet settled, for pruning.
src_libcrease_la_SOURCES += src/analysis/relax/for_portable.c src/analysis/relax/kernel.h \
	src/analysis/relax/layout.h src/analysis/relax/least.c src/analysis/relax/relax.c \
	src/analysis/relax/relax.h
if HAVE_X86_KERNELS
src_libavx2_la_SOURCES += src/analysis/relax/for_avx2.c
src_libavx512_la_SOURCES += src/analysis/relax/for_avx512.c
endif
check_PROGRAMS += tests/relax
