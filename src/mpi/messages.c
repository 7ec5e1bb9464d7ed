#include "mpi/ranks.h"

#include <string.h>
#include <time.h>

#include <mpi.h>

void mpi_send(int rank, int tag, const char *text)
{
    MPI_Send(text, (int)strlen(text), MPI_CHAR, rank, tag, MPI_COMM_WORLD);
}

bool mpi_receive(mpi_message *message)
{
    MPI_Status about;
    int waiting = 0, length = 0;
    MPI_Iprobe(MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &waiting, &about);
    if (!waiting) {
        nanosleep(&(struct timespec){.tv_nsec = 300000}, NULL);
        return false;
    }
    MPI_Get_count(&about, MPI_CHAR, &length);
    *message = (mpi_message){about.MPI_SOURCE, about.MPI_TAG, crease_alloc(length + 1, 1)};
    MPI_Recv(message->text, length, MPI_CHAR, message->sender, message->tag, MPI_COMM_WORLD,
             MPI_STATUS_IGNORE);
    return true;
}
