# Branch and bound, and what it answers: properties, ranges, differences, radii, Lipschitz constants.
pkginclude_HEADERS += include/crease/extreme.h include/crease/prove.h
src_libcrease_la_SOURCES += src/analysis/branch/boxes.c src/analysis/branch/branch.c \
	src/analysis/branch/branch.h src/analysis/branch/clause.c src/analysis/branch/clause.h \
	src/analysis/branch/climb.c src/analysis/branch/extreme.c src/analysis/branch/lipschitz.c \
	src/analysis/branch/merge.c src/analysis/branch/merge.h src/analysis/branch/norm.c \
	src/analysis/branch/norm.h src/analysis/branch/polytope.c src/analysis/branch/polytope.h \
	src/analysis/branch/prove.c src/analysis/branch/radius.c src/analysis/branch/range.c \
	src/analysis/branch/terrain.c src/analysis/branch/terrain.h src/analysis/branch/twins.c \
	src/analysis/branch/twins.h
COMMANDS += prove range lipschitz diff radius
src_cli_libcli_la_SOURCES += src/cli/diff.c src/cli/extreme.c src/cli/extreme.h \
	src/cli/lipschitz.c src/cli/prove.c src/cli/radius.c src/cli/range.c
check_PROGRAMS += tests/branch tests/prove
