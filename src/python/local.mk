# The Python package. `make python` assembles it in python-package/, for the tests and for a wheel.
# Its library holds all of crease and exports only python/native.h.
EXTRA_LTLIBRARIES = src/python/native.la
src_python_native_la_SOURCES = src/python/call.c src/python/call.h src/python/check.c \
	src/python/commands.c src/python/conjecture.c src/python/exhaustion.c src/python/host.c \
	src/python/native.h src/python/net.c src/python/outputs.c src/python/polygons.c $(CHECKER_FILES)
# With flags of its own it has its own objects of the checker.
src_python_native_la_CPPFLAGS = $(AM_CPPFLAGS)
src_python_native_la_LIBADD = $(PROGRAM_PARTS) $(DEPENDENCY_LIBS)
src_python_native_la_DEPENDENCIES = $(PROGRAM_PARTS)
src_python_native_la_LDFLAGS = -module -avoid-version -no-undefined -rpath $(pkglibdir) \
	-export-symbols-regex '^crease_python_'
CLEANFILES += $(EXTRA_LTLIBRARIES)
EXTRA_DIST += pyproject.toml python tests/python

PYTHON = python3
PYTHON_HELPERS = src/crease-check$(EXEEXT) $(pkglibexec_PROGRAMS)
.PHONY: python check-python clean-python
python: $(BUILT_SOURCES)
	$(MAKE) $(AM_MAKEFLAGS) src/python/native.la $(PYTHON_HELPERS)
	rm -rf python-package && $(MKDIR_P) python-package/crease
	cp $(srcdir)/python/crease/*.py $(srcdir)/python/crease/py.typed $(PYTHON_HELPERS) \
	    python-package/crease
	cp src/python/.libs/native.so python-package/crease/libcrease-python.so
	$(PYTHON) -B $(srcdir)/python/stubs.py python-package/crease

# The tests install a wheel of this build.
check-python: all python
	$(PYTHON) -B -m pytest -q -p no:cacheprovider $(srcdir)/tests/python --build $(abs_builddir)

clean-python:
	rm -rf python-package
