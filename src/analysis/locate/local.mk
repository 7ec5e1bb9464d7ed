# The regions that hold given points.
pkginclude_HEADERS += include/crease/locate.h
src_libcrease_la_SOURCES += src/analysis/locate/compare.c src/analysis/locate/labels.c \
	src/analysis/locate/locate.c src/analysis/locate/location.c src/analysis/locate/location.h
src_libcrease_la_SOURCES += src/analysis/locate/point_of.c
COMMANDS += locate
src_cli_libcli_la_SOURCES += src/cli/locate.c src/cli/locate.h src/cli/locate_report.c
check_PROGRAMS += tests/locate
