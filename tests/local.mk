# What the tests share. They find the source and build trees through these two variables.
AM_TESTS_ENVIRONMENT = export CREASE_SOURCE='$(abs_srcdir)' CREASE_BUILD='$(abs_builddir)';
check_LTLIBRARIES = tests/libsupport.la
tests_libsupport_la_SOURCES = tests/support/support.h tests/support/networks.c \
	tests/support/programs.c tests/support/runner.c
