# Lists of regions.
src_libcrease_la_SOURCES += src/analysis/regions/columns.c src/analysis/regions/columns.h \
	src/analysis/regions/enclosures.c src/analysis/regions/generators.c \
	src/analysis/regions/shape.c src/analysis/regions/shape.h src/analysis/regions/volume.c
COMMANDS += regions
src_crease_SOURCES += src/cli/regions.c
check_PROGRAMS += tests/shape tests/regions
