# The paper's claims and the search for counterexamples.
pkginclude_HEADERS += include/crease/bounds.h include/crease/claims.h include/crease/search.h
src_libcrease_la_SOURCES += src/analysis/claims/assumptions.c src/analysis/claims/bounds.c \
	src/analysis/claims/cells.c src/analysis/claims/cells.h src/analysis/claims/classes.c \
	src/analysis/claims/climb.c src/analysis/claims/cube.c src/analysis/claims/cube.h \
	src/analysis/claims/edit.c src/analysis/claims/edit.h \
	src/analysis/claims/logarithm.c src/analysis/claims/logarithm.h \
	src/analysis/claims/evidence.c src/analysis/claims/evidence.h src/analysis/claims/finding.c \
	src/analysis/claims/forward.c src/analysis/claims/forward.h src/analysis/claims/graph_claims.c \
	src/analysis/claims/meter.c src/analysis/claims/meter.h src/analysis/claims/peeling.c \
	src/analysis/claims/position.c src/analysis/claims/random.c src/analysis/claims/random.h \
	src/analysis/claims/rounding.c src/analysis/claims/search.c src/analysis/claims/shrink.c \
	src/analysis/claims/theorems.c src/analysis/claims/trial.h src/analysis/claims/verify.c \
	src/analysis/claims/witness.c src/analysis/claims/witness.h

COMMANDS += verify search random bounds
src_cli_libcli_la_SOURCES += src/cli/bounds.c src/cli/findings.c src/cli/findings.h src/cli/net_file.c \
	src/cli/net_file.h src/cli/random.c src/cli/search.c src/cli/shape_option.c \
	src/cli/shape_option.h src/cli/verify.c
check_PROGRAMS += tests/bounds tests/cells tests/claims tests/degree tests/search
