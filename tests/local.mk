# What the tests share. They find the source and build trees through these two variables.
AM_TESTS_ENVIRONMENT = export CREASE_SOURCE='$(abs_srcdir)' CREASE_BUILD='$(abs_builddir)';
check_LTLIBRARIES = tests/libsupport.la
tests_libsupport_la_SOURCES = tests/support/support.h tests/support/networks.c \
	tests/support/programs.c tests/support/runner.c

check_PROGRAMS += tests/commands tests/docs

# The installed program, and a program built against the installed library, each count a network.
EXTRA_DIST += tests/installed.c
CLEANFILES += tests/installed
INSTALLCHECK_MODEL = $(srcdir)/data/grid/d2_w16_l1_t0.safetensors
installcheck-local:
	$(DESTDIR)$(bindir)/crease count $(INSTALLCHECK_MODEL) | grep '^regions  *137$$'
	$(MKDIR_P) tests
	$(CC) $(CPPFLAGS) $(srcdir)/tests/installed.c -o tests/installed $(LDFLAGS) \
		$$(PKG_CONFIG_PATH="$(pkgconfigdir):$$PKG_CONFIG_PATH" $(PKG_CONFIG) --cflags --libs crease)
	tests/installed $(INSTALLCHECK_MODEL) | grep '^137 regions$$'
