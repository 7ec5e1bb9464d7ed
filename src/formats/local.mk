# Choosing a reader, and the formats that store tensors.
pkginclude_HEADERS += include/crease/read.h
src_libcrease_la_SOURCES += src/formats/read.c \
	src/formats/array.c src/formats/array.h src/formats/dtype.c src/formats/dtype.h \
	src/formats/npy.c src/formats/npy.h \
	src/formats/tensors/readers.h src/formats/tensors/safetensors.c \
	src/formats/tensors/state.c src/formats/tensors/state.h
EXTRA_DIST += tests/fuzz
