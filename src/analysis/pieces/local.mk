# Distinct affine maps, and their pieces.
pkginclude_HEADERS += include/crease/pieces.h
src_libcrease_la_SOURCES += src/analysis/pieces/pieces.c src/analysis/pieces/pieces.h \
	src/analysis/pieces/residue.c src/analysis/pieces/residue.h
check_PROGRAMS += tests/pieces
