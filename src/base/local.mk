# Numbers, files, threads, the exact network and its JSON format.
pkginclude_HEADERS += include/crease/box.h include/crease/crease.h include/crease/net.h \
	include/crease/number.h include/crease/run.h include/crease/status.h
src_libcrease_la_SOURCES += \
	src/base/digest.h src/base/fail.c src/base/fail.h src/base/file.c src/base/file.h \
	src/base/json.c src/base/json.h src/base/memory.c src/base/memory.h src/base/number.c \
	src/base/rng.h src/base/threads.c src/base/threads.h src/base/version.c \
	src/network/box.c src/network/canonical.c src/network/canonical.h \
	src/network/form.c src/network/net.c \
	src/network/rows.c src/network/rows.h \
	src/formats/native.h src/formats/native_read.c src/formats/native_write.c
check_PROGRAMS += tests/number
