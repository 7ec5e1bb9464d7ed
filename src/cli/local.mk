# The frame that the programs share, and the basic commands.
noinst_LTLIBRARIES += src/cli/libcli.la
src_cli_libcli_la_SOURCES = src/cli/args.c src/cli/cli.h src/cli/commands.c src/cli/count.c \
	src/cli/count_command.h src/cli/count_pieces.c src/cli/count_rows.c src/cli/counts_report.c \
	src/cli/domain.c src/cli/frame.h src/cli/host.h src/cli/model.c src/cli/model_points.c \
	src/cli/output.c src/cli/read_options.c src/cli/run.c src/cli/sink.c src/cli/spelling.c

# What makes a program of them.
TERMINAL_FILES = src/cli/ending.c src/cli/frame.c src/cli/help.c src/cli/progress.c \
	src/cli/terminal.c

COMMANDS += count info eval convert
src_cli_libcli_la_SOURCES += src/cli/convert.c src/cli/eval.c src/cli/info.c

CLEANFILES += src/cli/commands.inc src/crease.1
BUILT_SOURCES += src/cli/commands.inc
src/cli/commands.lo: src/cli/commands.inc
src/cli/commands.inc: Makefile
	$(AM_V_GEN)$(MKDIR_P) src/cli && printf 'COMMAND(%s)\n' $(COMMANDS) > $@

man_MANS += src/crease.1
src/crease.1: src/crease$(EXEEXT)
	$(AM_V_GEN)src/crease$(EXEEXT) --man > $@.part && mv $@.part $@
