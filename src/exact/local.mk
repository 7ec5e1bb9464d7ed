# The simplex, linear algebra and certified signs.
src_libcrease_la_SOURCES += src/exact/guess.c src/exact/guess.h src/exact/lp.c src/exact/lp.h \
	src/exact/rough.c src/exact/rough.h
check_PROGRAMS += tests/lp
