# Counting: the choice of engine, and the split engine.
pkginclude_HEADERS += include/crease/engine.h
src_libcrease_la_SOURCES += src/engine/count.c src/engine/counts.c src/engine/counts.h
