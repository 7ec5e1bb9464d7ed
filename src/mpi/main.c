/* The crease-mpi program. */
#include "mpi/ranks.h"

#include <string.h>

#include <mpi.h>

#include "cli/count_command.h"
#include "cli/frame.h"

static int run(const cli_args *args)
{
    return cli_run_count(args, mpi_count);
}

int main(int argc, char **argv)
{
    cli_command count = cli_command_count;
    count.run = run;
    count.description = "Counts as crease count does, with the same options, output and "
                        "checkpoints, over the ranks that mpirun or srun starts. Each rank takes "
                        "subtrees on demand and uses --threads threads. Only rank 0 touches files.";
    const cli_command *const commands[] = {&count, NULL};
    /* The build asks for the man page where MPI may be unable to start. */
    if (argc == 2 && strcmp(argv[1], "--man") == 0)
        return cli_main("crease-mpi", commands, argc, argv);

    int provided = 0, rank = 0, ranks = 1, status = CLI_DONE;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    if (rank == 0) {
        status = cli_main("crease-mpi", commands, argc, argv);
        for (int other = 1; other < ranks; other++)
            mpi_send(other, ORDER_LEAVE, "");
    } else {
        mpi_serve();
        flint_cleanup();
    }
    MPI_Finalize();
    return status;
}
