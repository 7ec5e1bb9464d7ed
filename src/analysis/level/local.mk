# What the analyses of a level set share, and its volumes.
pkginclude_HEADERS += include/crease/level.h include/crease/volume.h
src_libcrease_la_SOURCES += src/analysis/level/level.c src/analysis/level/level.h \
	src/analysis/level/pruner.c src/analysis/level/pruner.h src/analysis/level/volume.c
COMMANDS += volume
src_cli_libcli_la_SOURCES += src/cli/level.c src/cli/level.h src/cli/volume.c
check_PROGRAMS += tests/volume
