# Numbers, memory, files and threads.
pkginclude_HEADERS += include/crease/crease.h include/crease/number.h include/crease/run.h \
	include/crease/csv.h include/crease/file.h include/crease/memory.h include/crease/status.h
src_libcrease_la_SOURCES += src/base/arena.c src/base/arena.h src/base/bits.h src/base/csv.c \
	src/base/digest.h src/base/escape.c src/base/escape.h src/base/fail.c \
	src/base/fail.h src/base/file.c src/base/file.h src/base/exhaustion.c src/base/output.c \
	src/base/memory.c src/base/memory.h src/base/number.c src/base/packed.h src/base/records.c \
	src/base/records.h src/base/rng.h src/base/table.c src/base/table.h src/base/threads.c \
	src/base/threads.h src/base/version.c
src_libcrease_la_SOURCES += src/base/dynamic.c src/base/dynamic.h
src_libcrease_la_SOURCES += src/base/budget.c src/base/budget.h src/base/partition.h
check_PROGRAMS += tests/number
