# The connectivity graph, the paper's claims and the search for counterexamples.
pkginclude_HEADERS += include/crease/bounds.h include/crease/graph.h
src_libcrease_la_SOURCES += src/claims/bounds.c
