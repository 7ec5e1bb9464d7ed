# Choosing a reader, and the formats that store tensors.
pkginclude_HEADERS += include/crease/read.h
src_libcrease_la_SOURCES += src/formats/read.c \
	src/formats/array.c src/formats/array.h src/formats/dtype.c src/formats/dtype.h \
	src/formats/npy.c src/formats/npy.h src/formats/npz_write.c src/formats/npz_write.h
src_libcrease_la_SOURCES += \
	src/formats/tensors/archive.c src/formats/tensors/archive.h src/formats/tensors/chain.c \
	src/formats/tensors/chain.h src/formats/tensors/flow.c src/formats/tensors/flow.h \
	src/formats/tensors/layers.c src/formats/tensors/limits.h src/formats/tensors/names.c \
	src/formats/tensors/names.h src/formats/tensors/npz.c src/formats/tensors/order.c \
	src/formats/tensors/phrase.c src/formats/tensors/phrase.h src/formats/tensors/place.c \
	src/formats/tensors/readers.h src/formats/tensors/safetensors.c \
	src/formats/tensors/state.c src/formats/tensors/state.h
src_libcrease_la_SOURCES += \
	src/formats/torch/checkpoint.c src/formats/torch/classes.c src/formats/torch/container.c \
	src/formats/torch/gather.c src/formats/torch/pickle.c src/formats/torch/pickle.h \
	src/formats/torch/sequential.c src/formats/torch/tensor.c src/formats/torch/torch.h \
	src/formats/torch/values.c
src_libcrease_la_SOURCES += \
	src/formats/keras/bare.c src/formats/keras/files.c src/formats/keras/graph.c \
	src/formats/keras/hdf5.c src/formats/keras/keras.h src/formats/keras/layers.c \
	src/formats/keras/model.c src/formats/keras/settings.c src/formats/keras/weights.c \
	src/formats/keras/windows.c

# crease's own formats.
src_libcrease_la_SOURCES += src/formats/native.h src/formats/native_read.c \
	src/formats/native_write.c src/formats/certificate.h src/formats/certificate_read.c \
	src/formats/certificate_write.c

check_PROGRAMS += tests/arrays tests/chain tests/readers
EXTRA_DIST += tests/fuzz
pkginclude_HEADERS += include/crease/certificate.h
