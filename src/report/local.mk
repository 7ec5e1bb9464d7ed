# Tables and figures.
src_libcrease_la_SOURCES += src/report/sheet.c \
	src/report/sheet.h src/report/statistics.c src/report/statistics.h src/report/cache.c \
	src/report/cache.h src/report/measure.c src/report/measure.h \
	src/report/table.c src/report/table.h src/report/table_data.c src/report/table_text.c

src_libcrease_la_SOURCES += src/report/figure.c src/report/figure.h src/report/svg.c \
	src/report/palette.c src/report/palette.h src/report/chart.c src/report/chart.h \
	src/report/view.c src/report/view.h src/report/polygon.c src/report/polygon.h \
	src/report/plane.c src/report/plane.h src/report/plane_sheet.c src/report/framing.c \
	src/report/plots.h src/report/plot_regions.c src/report/plot_function.c \
	src/report/plot_degrees.c src/report/plot_growth.c src/report/plot_capacity.c \
	src/report/growth.c src/report/growth.h src/report/plot_points.c
if HAVE_CAIRO
src_libcrease_la_SOURCES += src/report/cairo.c
else
src_libcrease_la_SOURCES += src/report/no_cairo.c
endif

COMMANDS += table plot
src_crease_SOURCES += src/cli/study.c src/cli/study.h src/cli/study_certify.c src/cli/table.c \
	src/cli/plot.c src/cli/plot.h src/cli/plot_charts.c src/cli/plot_regions.c

check_PROGRAMS += tests/escape tests/statistics tests/plane tests/table tests/plot

# The paper's synthetic study, from data/grid into ./paper. The table names its files as they are
# given, hence the change of folder. Finished networks are remembered in paper/cache.
PAPER = $(abs_builddir)/paper
PAPER_CREASE = LC_ALL=C; cd '$(srcdir)' && '$(abs_builddir)/src/crease$(EXEEXT)' \
	--cache='$(PAPER)/cache'
PAPER_FIGURES = svg
if HAVE_CAIRO
PAPER_FIGURES += pdf
endif

.PHONY: paper clean-paper
paper: src/crease$(EXEEXT)
	$(MKDIR_P) paper
	for format in md tex csv; do \
	    ($(PAPER_CREASE) table data/grid/*.safetensors -o '$(PAPER)'/table.$$format) || exit; \
	done
	for format in $(PAPER_FIGURES) csv; do \
	    ($(PAPER_CREASE) plot degrees data/grid/d?_w16_*.safetensors \
	        -o '$(PAPER)'/degrees.$$format) && \
	    ($(PAPER_CREASE) plot growth data/grid/d?_w16_*.safetensors --against depth \
	        -o '$(PAPER)'/depth.$$format) && \
	    ($(PAPER_CREASE) plot growth data/grid/d?_w*_l2_*.safetensors --against width \
	        -o '$(PAPER)'/width.$$format) || exit; \
	done
	@if cmp -s paper/table.csv '$(srcdir)/data/paper/table.csv'; \
	then echo 'paper/table.csv is the same as data/paper/table.csv'; \
	else echo 'paper/table.csv differs from data/paper/table.csv'; fi

clean-local: clean-paper
clean-paper:
	rm -rf paper
