# Tables and figures.
src_libcrease_la_SOURCES += src/report/escape.c src/report/escape.h
