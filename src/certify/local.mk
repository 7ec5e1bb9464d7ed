# Certificates, their checkers and the proofs.
pkginclude_HEADERS += include/crease/certify.h
src_libcrease_la_SOURCES += src/certify/certify.c src/certify/evidence.c src/certify/evidence.h \
	src/certify/guess.c src/certify/header.h src/certify/header_read.c src/certify/header_write.c \
	src/certify/pieces.c src/certify/pieces.h src/certify/tree.c src/certify/tree.h

COMMANDS += certify
src_crease_SOURCES += src/cli/certify.c

# crease-check is compiled without the library's include paths, and linked with GMP alone.
CHECKER_FILES = src/checker/certificate.c src/checker/checker.h src/checker/evidence.c \
	src/checker/kernel.c src/checker/memory.c src/checker/network.c src/checker/walk.c \
	src/checker/words.c
bin_PROGRAMS += src/crease-check
src_crease_check_SOURCES = src/checker/main.c $(CHECKER_FILES)
src_crease_check_CPPFLAGS = -D_POSIX_C_SOURCE=200809L $(GMP_CFLAGS)
src_crease_check_LDADD = $(GMP_LIBS)
man_MANS += src/checker/crease-check.1
EXTRA_DIST += src/checker/crease-check.1

check_PROGRAMS += tests/certify tests/checker
CHECKING_FILES = tests/support/checking.c tests/support/checking.h $(CHECKER_FILES)
tests_certify_SOURCES = tests/certify.c $(CHECKING_FILES)
tests_checker_SOURCES = tests/checker.c $(CHECKING_FILES)

include proofs/local.mk
