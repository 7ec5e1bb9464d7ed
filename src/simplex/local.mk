# The exact simplex, its engine, and questions about single regions.
src_libcrease_la_SOURCES += src/exact/lp.h src/formats/points.h src/network/restrict.h \
	src/regions/shape.h src/simplex/engine.h src/simplex/probe.h
