# The cursor.
pkginclude_HEADERS += include/crease/cursor.h include/crease/walk.h
src_libcrease_la_SOURCES += src/cell/cursor.c src/cell/cursor.h src/cell/exact_volume.c \
	src/cell/face.c src/cell/faces.c src/cell/generators.c src/cell/hull.c src/cell/parcel.c \
	src/cell/parcel.h src/cell/rough.c src/cell/rounded.c src/cell/rows.c src/cell/rows.h \
	src/cell/solver.c src/cell/volume.c
check_PROGRAMS += tests/cursor
