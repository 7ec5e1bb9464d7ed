# The connectivity graph, the paper's claims and the search for counterexamples.
pkginclude_HEADERS += include/crease/bounds.h include/crease/graph.h
src_libcrease_la_SOURCES += \
	src/graph/build.c src/graph/diameter.c src/graph/landmarks.c src/graph/landmarks.h \
	src/graph/packed.c src/graph/packed.h src/graph/sweep.c src/graph/sweep.h src/graph/write.c \
	src/claims/bounds.c

COMMANDS += graph bounds
src_crease_SOURCES += src/cli/bounds.c src/cli/graph.c src/cli/shape_option.c \
	src/cli/shape_option.h
