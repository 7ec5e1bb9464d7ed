# The exact network and its domains.
pkginclude_HEADERS += include/crease/box.h include/crease/json.h include/crease/net.h \
	include/crease/classes.h include/crease/model.h include/crease/scalar.h
src_libcrease_la_SOURCES += src/network/box.c src/network/canonical.c src/network/canonical.h \
	src/network/domain.c src/network/domain.h src/network/form.c src/network/json.c src/network/net.c \
	src/network/classes.c src/network/expression.c src/network/expression.h src/network/forms.h \
	src/network/forward.c src/network/forward.h src/network/span.c src/network/span.h \
	src/network/model.c src/network/scalar.c \
	src/network/restrict.c src/network/restrict.h src/network/rows.c src/network/rows.h
check_PROGRAMS += tests/forward
