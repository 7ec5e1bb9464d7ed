# What the tests share.
check_LTLIBRARIES = tests/libsupport.la
tests_libsupport_la_SOURCES = tests/support/support.h tests/support/networks.c \
	tests/support/programs.c tests/support/runner.c

check_PROGRAMS += tests/commands tests/docs tests/arguments tests/classes tests/losses tests/models \
	 tests/surface tests/threads

# The installed program, and the manual's C program built against the installed library, each count
# a network.
CLEANFILES += tests/installed tests/installed.c
INSTALLCHECK_MODEL = $(srcdir)/data/grid/d2_w16_l1_t0.safetensors
installcheck-local:
	$(DESTDIR)$(bindir)/crease count $(INSTALLCHECK_MODEL) | grep '^regions  *137$$'
	sed -e '1,/^```c$$/d' -e '/^```$$/,$$d' $(srcdir)/docs/library.md > tests/installed.c
	$(CC) $(CPPFLAGS) tests/installed.c -o tests/installed $(LDFLAGS) \
		$$(PKG_CONFIG_PATH="$(pkgconfigdir):$$PKG_CONFIG_PATH" $(PKG_CONFIG) --cflags --libs crease)
	tests/installed $(INSTALLCHECK_MODEL) | grep '^137$$'
