AC_PREREQ([2.69])
AC_INIT([crease], [0.1.0])
AC_CONFIG_SRCDIR([include/crease/crease.h])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_MACRO_DIR([build-aux/m4])
AC_CONFIG_HEADERS([config.h])
AM_INIT_AUTOMAKE([1.15 foreign subdir-objects tar-ustar -Wall -Wno-portability])
AM_SILENT_RULES([yes])

AC_PROG_CC
AM_PROG_AR
LT_INIT([disable-static])
PKG_PROG_PKG_CONFIG
PKG_INSTALLDIR

dnl Required libraries. Debian's FLINT 2.9 and libcsv have no pkg-config file.
PKG_CHECK_MODULES([GMP], [gmp])
PKG_CHECK_MODULES([MPFR], [mpfr])
PKG_CHECK_MODULES([JANSSON], [jansson >= 2.11])
PKG_CHECK_MODULES([NETTLE], [nettle])
PKG_CHECK_MODULES([PROTOBUF_C], [libprotobuf-c])
PKG_CHECK_MODULES([LIBZIP], [libzip])

# libzip is loaded when an archive is read, under the name that the linker would have recorded.
linked_libs=$LIBS
LIBS="$LIBZIP_LIBS $LIBS"
AC_LINK_IFELSE([AC_LANG_CALL([], [zip_discard])],
    [libzip_name=$($OBJDUMP -p conftest$EXEEXT | grep -o 'libzip\.so[[.0-9]]*' | head -n 1)])
LIBS=$linked_libs
AS_IF([test -z "$libzip_name"], [AC_MSG_ERROR([libzip is needed as a shared library])])
AC_DEFINE_UNQUOTED([LIBZIP_NAME], ["$libzip_name"], [The shared library of libzip])

PKG_CHECK_MODULES([ZLIB], [zlib >= 1.2.11 libdeflate])
AC_CHECK_HEADER([flint/flint.h], [], [AC_MSG_ERROR([FLINT 2.9 or later is required])])
AC_CHECK_LIB([flint], [fmpq_cmp_si], [:], [AC_MSG_ERROR([FLINT 2.9 or later is required])])
AC_CHECK_LIB([csv], [csv_parse], [:], [AC_MSG_ERROR([libcsv is required])])
AC_SEARCH_LIBS([dlopen], [dl], [], [AC_MSG_ERROR([dlopen is required])])
AC_CHECK_PROGS([PROTOC_C], [protoc-c])
AS_IF([test -z "$PROTOC_C"], [AC_MSG_ERROR([protoc-c is required])])

dnl CREASE_OPTIONAL(NAME, option, pkg-config module, what it is for)
AC_DEFUN([CREASE_OPTIONAL], [
  AC_ARG_WITH([$2], [AS_HELP_STRING([--without-$2], [build without $4])], [], [with_$2=check])
  have_$2=no
  AS_IF([test "$with_$2" != no], [PKG_CHECK_MODULES([$1], [$3], [have_$2=yes], [:])])
  AS_IF([test "$with_$2$have_$2" = yesno], [AC_MSG_ERROR([--with-$2 needs $3])])
  AS_IF([test "$have_$2" = yes], [AC_DEFINE([HAVE_$1], [1], [Built with $4.])])
  AM_CONDITIONAL([HAVE_$1], [test "$have_$2" = yes])])
CREASE_OPTIONAL([HDF5], [hdf5], [hdf5], [Keras files])
CREASE_OPTIONAL([CAIRO], [cairo], [cairo], [PDF and PNG figures])
CREASE_OPTIONAL([MPI], [mpi], [ompi-c], [crease-mpi])
CREASE_OPTIONAL([CHECK], [check], [check >= 0.13], [the tests])

AS_CASE([$host_cpu], [x86_64],
  [AC_DEFINE([HAVE_X86_KERNELS], [1], [The split engine has AVX2 and AVX-512 kernels.])])
AM_CONDITIONAL([HAVE_X86_KERNELS], [test "$host_cpu" = x86_64])

AC_CHECK_PROGS([COQC], [coqc])
AC_CHECK_PROGS([OCAMLFIND], [ocamlfind])

AC_ARG_ENABLE([werror], [AS_HELP_STRING([--enable-werror], [treat warnings as errors])])
WARNING_CFLAGS="-Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes"
AS_IF([test "$enable_werror" = yes], [WARNING_CFLAGS="$WARNING_CFLAGS -Werror"])
AC_SUBST([WARNING_CFLAGS])

AC_CONFIG_FILES([Makefile src/crease.pc tests/support/trees.h])
AC_OUTPUT
AC_MSG_NOTICE([Keras files: $have_hdf5; PDF and PNG: $have_cairo; crease-mpi: $have_mpi; tests: $have_check])
