# The regions that hold given points.
src_libcrease_la_SOURCES += src/analysis/locate/located.c src/analysis/locate/located.h
COMMANDS += locate
src_crease_SOURCES += src/cli/locate.c src/cli/locate.h src/cli/locate_report.c
