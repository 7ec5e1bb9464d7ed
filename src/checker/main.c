/* The command line and the report. */
#include "checker.h"

#include <errno.h>
#include <string.h>

enum { EXIT_ACCEPTED = 0, EXIT_REJECTED = 1, EXIT_TROUBLE = 2 };

static const char HELP[] =
    "Usage: crease-check CERTIFICATE [--json]\n"
    "\n"
    "Checks a certificate made by 'crease certify', and prints the counts that it proves.\n"
    "A CERTIFICATE of - is standard input.\n"
    "\n"
    "  --json     print one JSON object\n"
    "  --help     print this text\n"
    "  --version  print the version of the format\n"
    "\n"
    "Exit status: 0 accepted; 1 rejected; 2 bad usage, or the file cannot be read.\n";

/* Each cell of dimension d - 1 joins two regions, and no two join the same pair. */
static void print_average_degree(const struct checker *checker)
{
    const uintmax_t *regions = &checker->cells[checker->net.inputs], *facets = regions - 1;
    mpq_t degree;
    mpq_init(degree);
    mpz_import(mpq_numref(degree), 1, 1, sizeof *facets, 0, 0, facets);
    mpz_import(mpq_denref(degree), 1, 1, sizeof *regions, 0, 0, regions);
    mpq_canonicalize(degree);
    mpq_mul_2exp(degree, degree, 1);
    gmp_printf("%Qd", degree);
    mpq_clear(degree);
}

static void print_widths(const struct network *net)
{
    for (size_t layer = 0; layer < net->layer_count; layer++)
        printf("%s%zu", layer > 0 ? ", " : "", net->widths[layer]);
}

static void print_text(const struct checker *checker)
{
    const struct network *net = &checker->net;
    printf("accepted\ninputs: %zu\nhidden: %s", net->inputs, net->layer_count > 0 ? "" : "none");
    print_widths(net);
    if (net->bound_count == 0)
        printf("\ndomain: all of R^%zu", net->inputs);
    else
        printf("\ndomain: the open box ");
    for (size_t b = 0; b < net->bound_count; b += 2)
        gmp_printf("%s%Qd:%Qd", b > 0 ? "," : "", net->bounds[b], net->bounds[b + 1]);
    printf("\nregions: %ju\n", checker->cells[net->inputs]);
    for (size_t k = net->inputs; k-- > checker->min_dim;)
        printf("cells of dimension %zu: %ju\n", k, checker->cells[k]);
    if (checker->min_dim < net->inputs) {
        printf("average degree: ");
        print_average_degree(checker);
        printf("\n");
    }
}

static void print_json(const struct checker *checker)
{
    const struct network *net = &checker->net;
    printf("{\"accepted\": true, \"input_dim\": %zu, \"hidden\": [", net->inputs);
    print_widths(net);
    printf("], \"box\": %s", net->bound_count > 0 ? "[" : "null");
    for (size_t b = 0; b < net->bound_count; b += 2)
        gmp_printf("[\"%Qd\", \"%Qd\"]%s", net->bounds[b], net->bounds[b + 1],
                   b + 2 < net->bound_count ? ", " : "]");
    printf(", \"min_dim\": %zu, \"regions\": %ju, \"cells\": [", checker->min_dim,
           checker->cells[net->inputs]);
    for (size_t k = 0; k <= net->inputs; k++) {
        if (k < checker->min_dim)
            printf("null, ");
        else
            printf("%ju%s", checker->cells[k], k < net->inputs ? ", " : "]");
    }
    if (checker->min_dim < net->inputs) {
        printf(", \"average_degree\": \"");
        print_average_degree(checker);
        printf("\"}\n");
    } else {
        printf(", \"average_degree\": null}\n");
    }
}

/* A reason quotes nothing from the file, so it needs no escaping. */
static void print_rejection(const struct reader *in, const char *name, bool json)
{
    fprintf(stderr, "crease-check: %s: rejected at line %ju: %s\n", name, in->line, in->reason);
    if (json)
        printf("{\"accepted\": false, \"regions\": null, \"cells\": null, "
               "\"average_degree\": null, \"line\": %ju, \"reason\": \"%s\"}\n",
               in->line, in->reason);
}

static int trouble(const char *subject, const char *cause)
{
    fprintf(stderr, "crease-check: %s: %s\n", subject, cause);
    return EXIT_TROUBLE;
}

static int check_file(FILE *file, const char *name, bool json)
{
    struct checker checker;
    checker_init(&checker, file);
    int status = check_certificate(&checker) ? EXIT_ACCEPTED : EXIT_REJECTED;
    if (ferror(file))
        status = trouble(name, strerror(errno));
    else if (status == EXIT_REJECTED)
        print_rejection(&checker.in, name, json);
    else if (json)
        print_json(&checker);
    else
        print_text(&checker);
    checker_clear(&checker);
    if (fflush(stdout) != 0 || ferror(stdout))
        return trouble("standard output", strerror(errno));
    return status;
}

int main(int argc, char **argv)
{
    const char *path = NULL;
    bool json = false;
    for (int i = 1; i < argc; i++) {
        if (strcmp(argv[i], "--help") == 0 || strcmp(argv[i], "-h") == 0)
            return fputs(HELP, stdout) < 0 ? EXIT_TROUBLE : 0;
        if (strcmp(argv[i], "--version") == 0)
            return puts("crease-check, certificate format 1") < 0 ? EXIT_TROUBLE : 0;
        if (strcmp(argv[i], "--json") == 0)
            json = true;
        else if (argv[i][0] == '-' && argv[i][1] != '\0')
            return trouble(argv[i], "unknown option; try --help");
        else if (path != NULL)
            return trouble(argv[i], "only one certificate is checked at a time");
        else
            path = argv[i];
    }
    if (path == NULL)
        return trouble("no certificate is named", "try --help");
    if (strcmp(path, "-") == 0)
        return check_file(stdin, "standard input", json);

    FILE *file = fopen(path, "rb");
    if (file == NULL)
        return trouble(path, strerror(errno));
    int status = check_file(file, path, json);
    fclose(file);
    return status;
}
