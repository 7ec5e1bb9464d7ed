# The exact simplex, its engine, and questions about single regions.
src_libcrease_la_SOURCES += src/exact/guess.c src/exact/guess.h src/exact/lp.c \
	src/exact/lp.h src/exact/rough.c src/exact/rough.h src/formats/points.c \
	src/formats/points.h src/formats/points_grid.c src/formats/points_grid.h \
	src/formats/points_text.c src/network/restrict.c src/network/restrict.h \
	src/regions/columns.c src/regions/columns.h src/regions/enclosures.c \
	src/regions/generators.c src/regions/located.c src/regions/located.h src/regions/shape.c \
	src/regions/shape.h src/regions/volume.c src/simplex/chart.c src/simplex/chart.h \
	src/simplex/engine.c src/simplex/engine.h src/simplex/faces.c src/simplex/probe.c \
	src/simplex/probe.h src/simplex/region.h src/simplex/screen.c src/simplex/screen.h \
	src/simplex/space.c src/simplex/space.h src/simplex/system.c src/simplex/system.h \
	src/simplex/table.c src/simplex/table.h src/simplex/walk.c src/simplex/walk.h
src_cli_libcli_la_SOURCES += src/cli/model_points.c

COMMANDS += regions locate
src_crease_SOURCES += src/cli/locate.c src/cli/locate.h src/cli/locate_report.c \
	src/cli/regions.c

check_PROGRAMS += tests/lp tests/simplex tests/shape tests/points tests/regions
