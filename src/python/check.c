/* crease-check, as a command. */
#include "python/call.h"

#include <errno.h>
#include <string.h>

#include "checker/check.h"

static bool is_stopped(void *run)
{
    return crease_run_stopped(run);
}

static int run(const cli_args *args)
{
    const char *path = args->operands[0];
    FILE *certificate = fopen(path, "rbe");
    if (!certificate)
        return cli_fail("%s: cannot open: %s", path, strerror(errno));
    crease_run control = args->run;
    const struct check_options options = {.json = true, .stop = is_stopped, .context = &control};
    struct check_rejection why;
    const enum check_verdict verdict = check_stream(args->out, certificate, &options, &why);
    int status = verdict == CHECK_ACCEPTED   ? CLI_DONE
                 : verdict == CHECK_REJECTED ? CLI_REFUTED
                 : verdict == CHECK_STOPPED
                     ? CLI_STOPPED
                     : cli_fail("%s: cannot read: %s", path, strerror(errno));
    fclose(certificate);
    return status;
}

const cli_command python_check = {
    .name = "check", .min_operands = 1, .max_operands = 1, .run = run};
