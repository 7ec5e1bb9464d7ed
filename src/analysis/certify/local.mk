# Certificates, their checkers and the proofs.
pkginclude_HEADERS += include/crease/certify.h
src_libcrease_la_SOURCES += src/analysis/certify/certify.c src/analysis/certify/pivot.c \
	src/analysis/certify/property.c src/analysis/certify/tree.c src/analysis/certify/tree.h \
	src/analysis/certify/pieces.c src/analysis/certify/pieces.h \
	src/formats/certificate_steps.c src/formats/certificate_steps.h

COMMANDS += certify
src_cli_libcli_la_SOURCES += src/cli/certify.c

# crease-check is compiled without the library's include paths, and linked with GMP alone.
CHECKER_FILES = src/checker/certificate.c src/checker/check.h src/checker/checker.h \
	src/checker/evidence.c src/checker/kernel.c src/checker/memory.c src/checker/network.c \
	src/checker/path.c src/checker/property.c src/checker/report.c src/checker/rough.c \
	src/checker/sure.c src/checker/waist.c src/checker/walk.c src/checker/words.c
bin_PROGRAMS += src/crease-check
src_crease_check_SOURCES = src/checker/main.c $(CHECKER_FILES)
src_crease_check_CPPFLAGS = -D_POSIX_C_SOURCE=200809L $(GMP_CFLAGS)
src_crease_check_LDADD = $(GMP_LIBS)
man_MANS += src/checker/crease-check.1
EXTRA_DIST += src/checker/crease-check.1

check_PROGRAMS += tests/certify tests/checker tests/refute
CHECKING_FILES = tests/support/checking.c tests/support/checking.h tests/support/satisfying.c \
	$(CHECKER_FILES)
tests_certify_SOURCES = tests/certify.c $(CHECKING_FILES)
tests_checker_SOURCES = tests/checker.c $(CHECKING_FILES)
tests_refute_SOURCES = tests/refute.c $(CHECKING_FILES)

include proofs/local.mk
