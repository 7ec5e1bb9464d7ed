# The mesh of a level set.
pkginclude_HEADERS += include/crease/surface.h
src_libcrease_la_SOURCES += src/analysis/surface/geometry.c src/analysis/surface/mesh.c \
	src/analysis/surface/mesh.h src/analysis/surface/survey.c src/analysis/surface/trace.c \
	src/analysis/surface/weld.c
COMMANDS += surface
src_cli_libcli_la_SOURCES += src/cli/surface.c
check_PROGRAMS += tests/mesh
