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
	src/formats/tensors/state.c src/formats/tensors/state.h \
	src/formats/tensors/activations.c src/formats/tensors/choices.c \
	src/formats/tensors/choices.h src/formats/tensors/outline.c src/formats/tensors/outline.h \
	src/formats/tensors/readings.c src/formats/tensors/roles.c src/formats/tensors/roles.h \
	src/formats/tensors/survey.c src/formats/tensors/weight.c src/formats/tensors/weight.h
src_libcrease_la_SOURCES += \
	src/formats/torch/checkpoint.c src/formats/torch/classes.c src/formats/torch/container.c \
	src/formats/torch/gather.c src/formats/torch/pickle.c src/formats/torch/pickle.h \
	src/formats/torch/sequential.c src/formats/torch/tensor.c src/formats/torch/torch.h \
	src/formats/torch/settings.c src/formats/torch/values.c
src_libcrease_la_SOURCES += \
	src/formats/keras/bare.c src/formats/keras/files.c src/formats/keras/graph.c \
	src/formats/keras/hdf5.c src/formats/keras/keras.h src/formats/keras/layers.c \
	src/formats/keras/listing.c src/formats/keras/listing.h \
	src/formats/keras/model.c src/formats/keras/settings.c src/formats/keras/weights.c \
	src/formats/keras/windows.c

# Only crease-hdf5 links the HDF5 library. Whatever is built to run it gets it built too.
if HAVE_HDF5
pkglibexec_PROGRAMS = src/crease-hdf5
src_crease_hdf5_SOURCES = src/formats/keras/crease_hdf5.c
src_crease_hdf5_LDADD = $(HDF5_LIBS)
src/formats/keras/hdf5.lo: src/formats/keras/libexec.h
BUILT_SOURCES += src/formats/keras/libexec.h
CLEANFILES += src/formats/keras/libexec.h
src/formats/keras/libexec.h: Makefile src/crease-hdf5$(EXEEXT)
	$(AM_V_GEN)echo '#define CREASE_LIBEXEC "$(pkglibexecdir)"' > $@
endif

# crease's own formats.
src_libcrease_la_SOURCES += src/formats/native.h src/formats/native_read.c \
	src/formats/native_write.c src/formats/certificate.h src/formats/certificate_read.c \
	src/formats/certificate_write.c

check_PROGRAMS += tests/arrays tests/chain tests/readers
if HAVE_HDF5
check_PROGRAMS += tests/hdf5
endif
EXTRA_DIST += tests/frameworks tests/fuzz
pkginclude_HEADERS += include/crease/certificate.h
