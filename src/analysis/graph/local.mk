# The connectivity graph.
pkginclude_HEADERS += include/crease/graph.h
src_libcrease_la_SOURCES += src/analysis/graph/astar.c src/analysis/graph/astar.h \
	src/analysis/graph/build.c src/analysis/graph/capped.c src/analysis/graph/capped.h \
	src/analysis/graph/diameter.c src/analysis/graph/landmarks.c src/analysis/graph/landmarks.h \
	src/analysis/graph/nodes.h src/analysis/graph/path.c src/analysis/graph/sweep.c \
	src/analysis/graph/sweep.h src/analysis/graph/write.c
COMMANDS += graph distance
src_cli_libcli_la_SOURCES += src/cli/distance.c src/cli/graph.c
check_PROGRAMS += tests/graph
