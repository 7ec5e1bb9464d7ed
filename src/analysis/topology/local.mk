# Betti numbers.
pkginclude_HEADERS += include/crease/topology.h
src_libcrease_la_SOURCES += src/analysis/topology/cells.c src/analysis/topology/cells.h \
	src/analysis/topology/homology.c src/analysis/topology/homology.h \
	src/analysis/topology/links.c src/analysis/topology/topology.c
COMMANDS += topology
src_cli_libcli_la_SOURCES += src/cli/topology.c
check_PROGRAMS += tests/topology
