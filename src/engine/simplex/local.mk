# The simplex engine.
src_libcrease_la_SOURCES += src/engine/simplex/chart.c src/engine/simplex/chart.h \
	src/engine/simplex/engine.c src/engine/simplex/engine.h src/engine/simplex/faces.c \
	src/engine/simplex/flood.c src/engine/simplex/flood.h src/engine/simplex/probe.c \
	src/engine/simplex/probe.h src/engine/simplex/region.h src/engine/simplex/screen.c \
	src/engine/simplex/screen.h src/engine/simplex/sketch.c src/engine/simplex/sketch.h \
	src/engine/simplex/space.c src/engine/simplex/space.h src/engine/simplex/survey.c \
	src/engine/simplex/survey.h src/engine/simplex/system.c src/engine/simplex/system.h
check_PROGRAMS += tests/simplex tests/tour
