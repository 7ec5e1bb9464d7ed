# Files of meshes.
src_libcrease_la_SOURCES += src/report/mesh/glb.c src/report/mesh/parts.h src/report/mesh/plain.c \
	src/report/mesh/write.c
