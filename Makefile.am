# One Makefile for the whole tree. Each area lists its files in a fragment, included below.
ACLOCAL_AMFLAGS = -I build-aux/m4

# The error bounds count every rounding, so the compiler may not fuse or reorder them. Only what
# stands between CREASE_BEGIN_DECLS and CREASE_END_DECLS is exported.
AM_CFLAGS = -std=c11 -pthread -ffp-contract=off -fno-math-errno -fno-semantic-interposition \
	-fvisibility=hidden $(WARNING_CFLAGS)
AM_CPPFLAGS = -D_GNU_SOURCE -I$(srcdir)/include -I$(srcdir)/src -Isrc \
	$(GMP_CFLAGS) $(MPFR_CFLAGS) $(JANSSON_CFLAGS) $(NETTLE_CFLAGS) $(PROTOBUF_C_CFLAGS) \
	$(LIBZIP_CFLAGS) $(ZLIB_CFLAGS) $(HDF5_CFLAGS) $(CAIRO_CFLAGS) $(MPI_CFLAGS) $(CHECK_CFLAGS) \
	-I$(srcdir)/tests -Itests
DEPENDENCY_LIBS = -lflint $(MPFR_LIBS) $(GMP_LIBS) $(JANSSON_LIBS) $(NETTLE_LIBS) \
	$(PROTOBUF_C_LIBS) $(ZLIB_LIBS) -lcsv -lm

lib_LTLIBRARIES = src/libcrease.la
src_libcrease_la_SOURCES =
nodist_src_libcrease_la_SOURCES =
src_libcrease_la_LIBADD = $(KERNELS) $(DEPENDENCY_LIBS)
src_libcrease_la_LDFLAGS = -version-info 1:0:1
pkginclude_HEADERS =
pkgconfig_DATA = src/crease.pc

# The same objects as an archive. With it, tests reach what is not exported, and the programs run
# from the build tree without a wrapper script.
noinst_LTLIBRARIES = src/libwhole.la
src_libwhole_la_SOURCES =
src_libwhole_la_LIBADD = $(src_libcrease_la_OBJECTS) $(KERNELS)
src_libwhole_la_DEPENDENCIES = $(src_libwhole_la_LIBADD)

bin_PROGRAMS = src/crease
src_crease_SOURCES = src/cli/main.c $(TERMINAL_FILES)
src_crease_LDADD = $(PROGRAM_PARTS) $(DEPENDENCY_LIBS)
src_crease_DEPENDENCIES = $(PROGRAM_PARTS)
PROGRAM_PARTS = src/cli/libcli.la src/libwhole.la
COMMANDS =

# Every test program links with LDADD.
LDADD = tests/libsupport.la src/libwhole.la $(DEPENDENCY_LIBS) $(CHECK_LIBS)
check_PROGRAMS =
TESTS = $(check_PROGRAMS)

EXTRA_PROGRAMS =
BUILT_SOURCES =
CLEANFILES =
man_MANS =
EXTRA_DIST = LICENSE crease.sh data docs tests/fixtures bench/certificate.sh bench/common.sh \
	bench/count.sh bench/depth.py bench/diameter.sh bench/listing.sh bench/python.py \
	bench/properties.sh bench/redund.sh bench/run.sh bench/scale.sh bench/search.sh

include src/base/local.mk
include src/exact/local.mk
include src/network/local.mk
include src/formats/local.mk
include src/formats/onnx/local.mk
include src/cell/local.mk
include src/engine/local.mk
include src/engine/simplex/local.mk
include src/cli/local.mk
include src/analysis/regions/local.mk
include src/analysis/locate/local.mk
include src/analysis/graph/local.mk
include src/analysis/claims/local.mk
include src/analysis/certify/local.mk
include src/analysis/relax/local.mk
include src/analysis/branch/local.mk
include src/analysis/level/local.mk
include src/analysis/topology/local.mk
include src/analysis/surface/local.mk
include src/analysis/pieces/local.mk
include src/report/local.mk
include src/report/mesh/local.mk
include src/mpi/local.mk
include src/python/local.mk
include tests/local.mk

clean-local: clean-paper clean-python

install-data-local:
	$(MKDIR_P) '$(DESTDIR)$(docdir)/docs'
	$(INSTALL_DATA) $(srcdir)/README.md '$(DESTDIR)$(docdir)'
	$(INSTALL_DATA) $(srcdir)/docs/* '$(DESTDIR)$(docdir)/docs'
uninstall-local:
	rm -f '$(DESTDIR)$(docdir)/README.md'
	for page in $(srcdir)/docs/*; do rm -f '$(DESTDIR)$(docdir)/docs'/"$${page##*/}"; done

# See docs/performance.md. BASELINE is a command to which a model's path is appended.
.PHONY: bench
bench: all python bench/subtrees$(EXEEXT)
	BASELINE='$(BASELINE)' sh $(srcdir)/bench/run.sh $(abs_builddir)/src/crease $(BENCHMARKS)
