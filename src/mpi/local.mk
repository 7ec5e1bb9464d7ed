# crease-mpi: one count over many machines.
if HAVE_MPI
bin_PROGRAMS += src/crease-mpi
src_crease_mpi_SOURCES = src/mpi/coordinator.c src/mpi/main.c \
	src/mpi/messages.c src/mpi/rank.c src/mpi/ranks.h $(TERMINAL_FILES)
src_crease_mpi_LDADD = $(src_crease_LDADD) $(MPI_LIBS)
src_crease_mpi_DEPENDENCIES = $(PROGRAM_PARTS)
man_MANS += src/crease-mpi.1
check_PROGRAMS += tests/mpi
endif
CLEANFILES += src/crease-mpi.1
src/crease-mpi.1: src/crease-mpi$(EXEEXT)
	$(AM_V_GEN)src/crease-mpi$(EXEEXT) --man > $@.part && mv $@.part $@
