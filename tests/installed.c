#include <crease/crease.h>

int main(int argc, char **argv)
{
    crease_net net;
    crease_counts counts;
    crease_error err = {"usage: installed MODEL"};
    crease_net_init(&net, 0);
    crease_counts_init(&counts);
    if (argc != 2 || crease_net_read(&net, argv[1], NULL, &err) != CREASE_OK ||
        crease_count(&counts, &net, NULL, &err) != CREASE_OK) {
        fprintf(stderr, "%s\n", err.message);
        return 2;
    }
    fmpz_print(counts.regions);
    printf(" regions\n");
    crease_counts_clear(&counts);
    crease_net_clear(&net);
    return 0;
}
