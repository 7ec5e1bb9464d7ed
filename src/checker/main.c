/* The command line. */
#include "check.h"

#include <errno.h>
#include <string.h>

enum { EXIT_ACCEPTED = 0, EXIT_REJECTED = 1, EXIT_TROUBLE = 2 };

static const char HELP[] =
    "Usage: crease-check CERTIFICATE [--json] [--exact]\n"
    "\n"
    "Checks a certificate made by 'crease certify' or 'crease prove --certificate', and prints\n"
    "the counts or the property that it proves. A CERTIFICATE of - is standard input.\n"
    "\n"
    "  --json     print one JSON object\n"
    "  --exact    use integers alone, and no doubles with error bounds; slower, same verdict\n"
    "  --help     print this text\n"
    "  --version  print the versions of the format\n"
    "\n"
    "Exit status: 0 accepted; 1 rejected; 2 bad usage, or the file cannot be read.\n";

static int trouble(const char *subject, const char *cause)
{
    fprintf(stderr, "crease-check: %s: %s\n", subject, cause);
    return EXIT_TROUBLE;
}

static int check_file(FILE *file, const char *name, const struct check_options *options)
{
    static char buffer[1 << 16];
    setvbuf(file, buffer, _IOFBF, sizeof buffer);
    struct check_rejection why;
    enum check_verdict verdict = check_stream(stdout, file, options, &why);
    int status = verdict == CHECK_ACCEPTED ? EXIT_ACCEPTED : EXIT_REJECTED;
    if (verdict == CHECK_UNREADABLE)
        status = trouble(name, strerror(errno));
    else if (verdict == CHECK_REJECTED)
        fprintf(stderr, "crease-check: %s: rejected at line %ju: %s\n", name, why.line, why.reason);
    if (fflush(stdout) != 0 || ferror(stdout))
        return trouble("standard output", strerror(errno));
    return status;
}

int main(int argc, char **argv)
{
    const char *path = NULL;
    struct check_options options = {0};
    for (int i = 1; i < argc; i++) {
        if (strcmp(argv[i], "--help") == 0 || strcmp(argv[i], "-h") == 0)
            return fputs(HELP, stdout) < 0 ? EXIT_TROUBLE : 0;
        if (strcmp(argv[i], "--version") == 0)
            return puts("crease-check, certificate format 1 and 2") < 0 ? EXIT_TROUBLE : 0;
        if (strcmp(argv[i], "--json") == 0)
            options.json = true;
        else if (strcmp(argv[i], "--exact") == 0)
            options.exact = true;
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
        return check_file(stdin, "standard input", &options);

    FILE *file = fopen(path, "rb");
    if (file == NULL)
        return trouble(path, strerror(errno));
    int status = check_file(file, path, &options);
    fclose(file);
    return status;
}
