# Choosing a reader, and the formats that store tensors.
pkginclude_HEADERS += include/crease/read.h
src_libcrease_la_SOURCES += src/formats/read.c
