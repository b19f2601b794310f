AC_INIT([gcwhy], [0.2.0])
AC_CONFIG_SRCDIR([src/cli/main.c])
AC_CONFIG_AUX_DIR([.build-aux])
AC_CONFIG_HEADERS([config.h])
AM_INIT_AUTOMAKE([1.14 foreign subdir-objects tar-ustar -Wall])
AM_SILENT_RULES([yes])

AC_USE_SYSTEM_EXTENSIONS
AC_SYS_LARGEFILE
AC_PROG_CC
AC_SUBST([ARFLAGS], [cr])
AM_PROG_AR
AC_PROG_RANLIB
PKG_PROG_PKG_CONFIG

AC_ARG_ENABLE([static-binary],
  [AS_HELP_STRING([--enable-static-binary], [link gcwhy statically, to copy it onto a server or into an image])])
m4_define([gcwhy_modules], [libpcre2-8 yaml-0.1 jansson libarchive zlib])
AS_IF([test "$enable_static_binary" = yes],
  [PKG_CHECK_MODULES_STATIC([DEPS], gcwhy_modules)
   STATIC_LDFLAGS=-static],
  [PKG_CHECK_MODULES([DEPS], gcwhy_modules)])
AC_SUBST([STATIC_LDFLAGS])
PKG_CHECK_MODULES([CMOCKA], [cmocka], [], [AC_MSG_WARN([cmocka not found: `make check' will not build])])
AC_SEARCH_LIBS([csv_init], [csv], [], [AC_MSG_ERROR([libcsv not found (Debian: libcsv-dev)])])
AC_SEARCH_LIBS([pthread_create], [pthread], [], [AC_MSG_ERROR([POSIX threads not found])])
AC_SEARCH_LIBS([iconv_open], [iconv], [], [AC_MSG_ERROR([iconv not found])])
AC_SEARCH_LIBS([floor], [m])
AC_CHECK_FUNCS([madvise memrchr sched_getaffinity])

AC_ARG_WITH([dygraphs],
  [AS_HELP_STRING([--with-dygraphs=DIR], [folder with dygraph.min.js and its style sheet, embedded in HTML reports])],
  [DYGRAPHS_DIR=$withval], [DYGRAPHS_DIR=/usr/share/javascript/dygraphs])
AS_IF([test -r "$DYGRAPHS_DIR/dygraph.min.js"], [],
  [AC_MSG_ERROR([no dygraph.min.js in $DYGRAPHS_DIR: install Debian's libjs-dygraphs, or run `npm install dygraphs'
and pass --with-dygraphs=\$PWD/node_modules/dygraphs/dist])])
AC_SUBST([DYGRAPHS_DIR])

WARNING_CFLAGS="-Wall -Wextra -Wconversion -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wformat=2 -Wvla"
WARNING_CFLAGS="$WARNING_CFLAGS -Wpointer-arith -Wwrite-strings -Wundef"
AC_ARG_ENABLE([werror], [AS_HELP_STRING([--enable-werror], [treat compiler warnings as errors])])
AS_IF([test "$enable_werror" = yes], [WARNING_CFLAGS="$WARNING_CFLAGS -Werror"])
AC_SUBST([WARNING_CFLAGS])

# Merging small struct copies into vector moves stalls the parser on store forwarding, for about a tenth of a run.
TUNING_CFLAGS=-fno-tree-slp-vectorize
saved_CFLAGS=$CFLAGS
CFLAGS="$CFLAGS -Werror $TUNING_CFLAGS"
AC_COMPILE_IFELSE([AC_LANG_SOURCE([[int accepted;]])], [], [TUNING_CFLAGS=])
CFLAGS=$saved_CFLAGS
AC_SUBST([TUNING_CFLAGS])

AC_CONFIG_FILES([Makefile])
AC_OUTPUT
