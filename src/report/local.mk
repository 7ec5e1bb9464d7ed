# Tables and figures.
pkginclude_HEADERS += include/crease/figure.h include/crease/study.h
src_libcrease_la_SOURCES += src/report/cache.c src/report/cache.h src/report/chart.c \
	src/report/chart.h \
	src/report/choices.c src/report/choices.h src/report/figure.c src/report/figure.h src/report/figure_output.c \
	src/report/framing.c src/report/growth.c src/report/growth.h src/report/measure.c \
	src/report/measure.h src/report/outline.c src/report/palette.c src/report/palette.h \
	src/report/picture.c src/report/picture.h src/report/plane.c src/report/plane.h \
	src/report/plane_sheet.c src/report/plot_capacity.c src/report/plot_degrees.c \
	src/report/plot_function.c src/report/plot_growth.c src/report/plot_points.c \
	src/report/plot_regions.c src/report/referee.c src/report/referee.h \
	src/report/sheet.c src/report/sheet.h src/report/statistics.c \
	src/report/statistics.h src/report/steps.c src/report/steps.h src/report/study.c \
	src/report/study.h src/report/study_certify.c src/report/study_table.c src/report/svg.c \
	src/report/table.c src/report/table.h src/report/table_data.c src/report/table_text.c \
	src/report/view.c src/report/view.h
if HAVE_CAIRO
src_libcrease_la_SOURCES += src/report/cairo.c
else
src_libcrease_la_SOURCES += src/report/no_cairo.c
endif

# What the cache knows the code by: a digest of the sources of the library and of the checker.
COMPUTING_FILES = $(sort $(pkginclude_HEADERS) \
	$(filter-out src/cli/% src/mpi/%,$(filter src/%,$(DIST_SOURCES))))
CLEANFILES += src/report/sources.inc
BUILT_SOURCES += src/report/sources.inc
src/report/cache.lo: src/report/sources.inc
src/report/sources.inc: $(COMPUTING_FILES)
	$(AM_V_GEN)$(MKDIR_P) src/report && digest=$$(cat $^ | sha256sum) && \
	    printf '"%.64s"\n' "$$digest" > $@

COMMANDS += table plot
src_cli_libcli_la_SOURCES += src/cli/plot.c src/cli/plot.h src/cli/plot_kinds.c src/cli/study.c \
	src/cli/study.h src/cli/table.c

check_PROGRAMS += tests/escape tests/statistics tests/plane tests/table tests/plot \
	tests/steps tests/study

# The paper's synthetic study, from data/grid into ./paper. The table names its files as they are
# given, hence the change of folder. Finished networks are remembered in paper/cache.
PAPER = $(abs_builddir)/paper
PAPER_CREASE = LC_ALL=C; cd '$(srcdir)' && '$(abs_builddir)/src/crease$(EXEEXT)' \
	--cache='$(PAPER)/cache'
PAPER_FIGURES = svg
if HAVE_CAIRO
PAPER_FIGURES += pdf
endif

# A table's CSV without the columns that say how it was made.
PAPER_NUMBERS = $(AWK) -F, 'NR == 1 { split($$0, name) } { for (i = 1; i <= NF; i++) \
	if (name[i] !~ /_certified$$|^command$$/) printf "%s,", $$i; print "" }'

.PHONY: paper paper-certified clean-paper
paper-certified: PAPER_OPTIONS = --certify -
paper paper-certified: src/crease$(EXEEXT) src/crease-check$(EXEEXT)
	$(MKDIR_P) paper
	for format in md tex csv; do \
	    ($(PAPER_CREASE) table data/grid/*.safetensors $(PAPER_OPTIONS) \
	        -o '$(PAPER)'/table.$$format) || exit; \
	done
	for format in $(PAPER_FIGURES) csv; do \
	    ($(PAPER_CREASE) plot degrees data/grid/d?_w16_*.safetensors \
	        -o '$(PAPER)'/degrees.$$format) && \
	    ($(PAPER_CREASE) plot growth data/grid/d?_w16_*.safetensors --against depth \
	        -o '$(PAPER)'/depth.$$format) && \
	    ($(PAPER_CREASE) plot growth data/grid/d?_w*_l2_*.safetensors --against width \
	        -o '$(PAPER)'/width.$$format) || exit; \
	done
	@if test "$$($(PAPER_NUMBERS) paper/table.csv)" = \
	    "$$($(PAPER_NUMBERS) '$(srcdir)/data/paper/table.csv')"; \
	then echo 'paper/table.csv has the same numbers as data/paper/table.csv'; \
	else echo 'paper/table.csv differs from data/paper/table.csv'; fi

clean-paper:
	rm -rf paper
