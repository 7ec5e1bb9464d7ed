# ONNX and the verification formats.
src_libcrease_la_SOURCES += src/formats/lower/lower.h src/formats/lower/entries.h \
	src/formats/lower/arithmetic.c src/formats/lower/builder.c src/formats/lower/creases.c \
	src/formats/lower/dims.c src/formats/lower/layout.c src/formats/lower/product.c \
	src/formats/lower/window.c
