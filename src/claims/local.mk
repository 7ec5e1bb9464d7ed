# The connectivity graph, the paper's claims and the search for counterexamples.
pkginclude_HEADERS += include/crease/bounds.h include/crease/claims.h include/crease/graph.h \
	include/crease/search.h
src_libcrease_la_SOURCES += \
	src/graph/astar.c src/graph/astar.h src/graph/build.c src/graph/capped.c src/graph/capped.h \
	src/graph/diameter.c src/graph/landmarks.c src/graph/landmarks.h src/graph/packed.c \
	src/graph/packed.h src/graph/path.c src/graph/sweep.c src/graph/sweep.h src/graph/write.c \
	src/claims/assumptions.c src/claims/bounds.c src/claims/cells.c src/claims/cells.h \
	src/claims/climb.c src/claims/edit.c src/claims/edit.h src/claims/evidence.c \
	src/claims/evidence.h src/claims/faces.c src/claims/faces.h \
	src/claims/finding.c src/claims/graph_claims.c src/claims/peeling.c \
	src/claims/position.c src/claims/random.c src/claims/random.h src/claims/rounding.c \
	src/claims/search.c src/claims/shrink.c src/claims/theorems.c src/claims/trial.h \
	src/claims/verify.c

COMMANDS += verify graph distance search random bounds
src_crease_SOURCES += src/cli/bounds.c src/cli/distance.c src/cli/findings.c src/cli/findings.h \
	src/cli/graph.c src/cli/net_file.c src/cli/net_file.h src/cli/random.c src/cli/search.c \
	src/cli/shape_option.c src/cli/shape_option.h src/cli/verify.c
check_PROGRAMS += tests/bounds tests/claims tests/graph tests/search
