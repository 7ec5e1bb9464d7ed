# Lists of regions.
pkginclude_HEADERS += include/crease/regions.h
src_libcrease_la_SOURCES += src/analysis/regions/arrays.c src/analysis/regions/columns.c \
	src/analysis/regions/columns.h src/analysis/regions/enclosures.c \
	src/analysis/regions/geometry.c src/analysis/regions/ine.c src/analysis/regions/list.c \
	src/analysis/regions/listing.h src/analysis/regions/shape.c src/analysis/regions/shape.h \
	src/analysis/regions/text.c
COMMANDS += regions
src_cli_libcli_la_SOURCES += src/cli/regions.c
check_PROGRAMS += tests/listing tests/regions
