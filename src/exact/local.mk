# The simplex, linear algebra and certified signs.
src_libcrease_la_SOURCES += src/exact/guess.c src/exact/guess.h src/exact/isa.c src/exact/isa.h \
	src/exact/lp.c src/exact/lp.h src/exact/rough.c src/exact/rough.h src/exact/lanes/avx2.h \
	src/exact/lanes/avx512.h src/exact/lanes/inline.h src/exact/lanes/portable.h
check_PROGRAMS += tests/lp
