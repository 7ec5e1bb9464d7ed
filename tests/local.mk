# What the tests share.
check_LTLIBRARIES = tests/libsupport.la
tests_libsupport_la_SOURCES = tests/support/support.h tests/support/networks.c \
	tests/support/programs.c tests/support/runner.c tests/support/splitter.c tests/support/splitter.h
tests_libsupport_la_SOURCES += tests/support/level.c tests/support/level.h

check_PROGRAMS += tests/commands tests/docs tests/arguments tests/classes tests/losses tests/models \
	 tests/surface tests/threads

# The installed program, and the manual's C programs built against the installed library, each
# study a network.
CLEANFILES += tests/manual-library tests/manual-library.c tests/manual-walk tests/manual-walk.c
INSTALLCHECK_MODEL = $(srcdir)/data/grid/d2_w16_l1_t0.safetensors
installcheck-local:
	$(DESTDIR)$(bindir)/crease count $(INSTALLCHECK_MODEL) | grep '^regions  *137$$'
	for page in library walk; do \
	    sed -e '1,/^```c$$/d' -e '/^```$$/,$$d' $(srcdir)/docs/$$page.md > tests/manual-$$page.c && \
	    $(CC) $(CPPFLAGS) tests/manual-$$page.c -o tests/manual-$$page $(LDFLAGS) $$( \
	        PKG_CONFIG_PATH="$(pkgconfigdir):$$PKG_CONFIG_PATH" $(PKG_CONFIG) --cflags --libs crease) \
	    || exit; \
	done
	tests/manual-walk $(srcdir)/data/examples/triangle.json -1:3 | grep -x 12
	tests/manual-library $(INSTALLCHECK_MODEL) | grep '^137$$'
	tests/manual-library missing.onnx 2>&1 | grep '^missing.onnx: cannot open'
