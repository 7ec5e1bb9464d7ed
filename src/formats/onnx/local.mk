# ONNX, the builder that it lowers to, and the verification formats.
src_libcrease_la_SOURCES += src/formats/lower/lower.h src/formats/lower/entries.h \
	src/formats/lower/arithmetic.c src/formats/lower/batch.c src/formats/lower/builder.c \
	src/formats/lower/creases.c src/formats/lower/dims.c src/formats/lower/layout.c \
	src/formats/lower/product.c src/formats/lower/transposed.c src/formats/lower/window.c

ONNX_READER = src/formats/onnx/external.c src/formats/onnx/model.c src/formats/onnx/op_affine.c \
	src/formats/onnx/op_constant.c src/formats/onnx/op_crease.c src/formats/onnx/op_index.c \
	src/formats/onnx/op_shape.c src/formats/onnx/op_window.c src/formats/onnx/operands.c \
	src/formats/onnx/ports.c src/formats/onnx/step.c src/formats/onnx/tail.c \
	src/formats/onnx/tensor.c src/formats/onnx/wiring.c \
	src/formats/onnx/batch.c src/formats/onnx/folding.c src/formats/onnx/op_einsum.c \
	src/formats/onnx/op_exact.c src/formats/onnx/op_pick.c src/formats/onnx/op_quantised.c \
	src/formats/onnx/op_reduce.c src/formats/onnx/op_resize.c src/formats/onnx/op_smooth.c
src_libcrease_la_SOURCES += src/formats/onnx/onnx.h src/formats/onnx/reader.h $(ONNX_READER)

ONNX_SCHEMA = src/formats/onnx/schema.pb-c.c src/formats/onnx/schema.pb-c.h
EXTRA_DIST += src/formats/onnx/schema.proto
nodist_src_libcrease_la_SOURCES += $(ONNX_SCHEMA)
BUILT_SOURCES += $(ONNX_SCHEMA)
CLEANFILES += $(ONNX_SCHEMA)
$(ONNX_READER:.c=.lo): src/formats/onnx/schema.pb-c.h
src/formats/onnx/schema.pb-c.h: src/formats/onnx/schema.pb-c.c ;
src/formats/onnx/schema.pb-c.c: src/formats/onnx/schema.proto
	$(AM_V_GEN)$(MKDIR_P) src && \
	$(PROTOC_C) -I$(srcdir)/src --c_out=src $(srcdir)/src/formats/onnx/schema.proto

pkginclude_HEADERS += include/crease/points.h include/crease/property.h include/crease/vnnlib.h
src_libcrease_la_SOURCES += src/formats/nnet.c src/formats/nnet.h src/formats/vnnlib.c \
	src/formats/vnnlib.h src/formats/vnnlib_box.c src/formats/vnnlib_cases.c

check_PROGRAMS += tests/lower tests/nnet tests/onnx tests/onnx_operators
tests_onnx_SOURCES = tests/onnx.c tests/onnx_script.c tests/onnx_script.h
tests_onnx_operators_SOURCES = tests/onnx_operators.c tests/onnx_script.c tests/onnx_script.h

# Files of points.
src_libcrease_la_SOURCES += src/formats/points.c src/formats/points.h src/formats/points_grid.c \
	src/formats/points_grid.h src/formats/points_text.c src/formats/points_arrays.c \
	src/formats/points_columns.c src/formats/points_labels.c src/formats/points_readers.h
check_PROGRAMS += tests/points
