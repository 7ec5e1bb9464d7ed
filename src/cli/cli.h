/* The frame that every command uses. A command also runs inside Python, beside others, so it
 * writes only to the streams that it is given and keeps no state between runs; see host.h. */
#ifndef CREASE_CLI_CLI_H
#define CREASE_CLI_CLI_H

#include <crease/crease.h>
#include <crease/json.h>

#include "cli/host.h"

/* Exit statuses. A function here that returns one has printed the reason for a CLI_BAD. */
enum { CLI_DONE = 0, CLI_REFUTED = 1, CLI_BAD = 2, CLI_STOPPED = 3 };

/* `value` names the argument in help ("N"), and is NULL for a flag. Lists end with {0}. */
typedef struct {
    const char *name, *value, *help;
} cli_option;

/* What a command takes beside its own options and --threads. */
enum {
    CLI_MODEL = 1,        /* all that cli_model_load reads */
    CLI_STOPPABLE = 2,    /* Ctrl-C and --time-limit set run.stop; see ending.c */
    CLI_JSON = 4,         /* --json */
    CLI_REPORT = 8,       /* --json, and -o FILE, to which `out` then leads */
    CLI_CLASSES = 16,     /* it handles a model that is `by_class` */
    CLI_CENTRES = 32,     /* --around may name several points */
    CLI_OWN_FUNCTION = 64 /* --of is left for it to apply */
};

typedef struct cli_command cli_command;
typedef struct cli_sink cli_sink;
typedef struct cli_model cli_model;

typedef struct {
    const cli_option *option;
    const char *value;
} cli_setting;

typedef struct {
    const cli_command *command;
    int operand_count, setting_count;
    const char **operands;
    cli_setting *settings;
    bool json;        /* the report is to be JSON */
    FILE *console;    /* standard output, or what stands for it */
    FILE *out;        /* where the report goes */
    cli_sink *report; /* out's file or NULL; the frame commits it unless the status is CLI_BAD */
    crease_run run;   /* threads, the stop flag and the progress line */
} cli_args;

struct cli_command {
    const char *name;
    const char *operands; /* for the usage line: "MODEL" */
    int min_operands, max_operands;
    const char *summary;       /* one short line */
    const char *description;   /* plain paragraphs, wrapped when shown */
    const cli_option *options; /* may be NULL; one named "output" is also -o */
    unsigned common;
    int (*run)(const cli_args *args);
};

/* args.c */

/* The value of an option, "" for a flag, or NULL if it was not given. */
const char *cli_value(const cli_args *args, const char *name);

/* Each leaves its result alone when the option was not given. */
int cli_integer(long *value, const cli_args *args, const char *name, long low, long high);
int cli_seconds(double *value, const cli_args *args, const char *name);
int cli_memory(size_t *bytes, const cli_args *args);
int cli_choice(int *index, const cli_args *args, const char *name, const char *const *choices);

/* clang-format off */
#define CLI_MEMORY_OPTION {"memory", "GB", "Refuse a job that needs more (default: half of what there is)"}
/* clang-format on */

/* output.c */

/* In a program, prints "crease: MESSAGE" on standard error, with `options` spelt as flags. */
void cli_message(const char *format, ...) __attribute__((format(printf, 1, 2)));
#define cli_fail(...) (cli_message(__VA_ARGS__), (int)CLI_BAD)

/* The exit status for a library status, printing err unless it is CREASE_OK or CREASE_ESTOPPED. */
int cli_check(crease_status status, const crease_error *err);

/* The same with "PATH: " before the message, unless path is NULL. */
int cli_check_file(crease_status status, const char *path, const crease_error *err);

/* Prints report on a line, with the notes of net if that is not NULL, and releases it. */
void cli_print_json(const cli_args *args, json_t *report, const crease_net *net);

/* Rationals as JSON strings, or under --float as the nearest doubles. Beyond the doubles, which
 * JSON cannot write, they stay strings. */
json_t *cli_json_number(const cli_args *args, const fmpq_t value);
json_t *cli_json_numbers(const cli_args *args, const fmpq *values, slong count);
/* clang-format off */
#define CLI_FLOAT_OPTION {"float", NULL, "Write numbers in CSV and JSON as floats, not fractions"}
/* clang-format on */

/* A bound, which is infinite for NULL. Under --float, and as text of 12 digits, it is rounded in
 * the given direction. */
enum { CLI_BOUND_LENGTH = 32 };
json_t *cli_json_bound(const cli_args *args, const fmpq *value, mpfr_rnd_t direction);
const char *cli_bound_text(char text[CLI_BOUND_LENGTH], const fmpq *value, mpfr_rnd_t direction);

/* Text reports are lines of a label and a value. */
void cli_print_line(const cli_args *args, const char *label, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
void cli_print_integer(const cli_args *args, const char *label, const fmpz_t value);
void cli_print_rational(const cli_args *args, const char *label, const fmpq_t value);

/* The line "network  2-6-5-3", and the lines for all that was dropped or rounded. */
void cli_print_shape(const cli_args *args, const crease_net *net);
void cli_print_notes(const cli_args *args, const crease_net *net);

/* spelling.c */

/* A copy of a library's text, for flint_free, in which `a_b=c` is --a-b c if the running command
 * has that option. cli_message does this, and cli_model_load does it to the notes. */
char *cli_spell_options(const char *text);
void cli_spell_notes(crease_net *net);

/* sink.c */

/* A file written whole or not at all, which is none of the command's inputs or other outputs. */
struct cli_sink {
    FILE *stream; /* NULL unless it is open */
    const char *path;
    crease_output *output;
};

/* Whether path is NULL or "-", or names the file that standard output leads to. */
bool cli_is_standard_output(const char *path);

/* Borrows path. Discard also accepts a sink that is zeroed, failed to open or was committed. */
int cli_sink_open(cli_sink *sink, const char *path);
int cli_sink_commit(cli_sink *sink);
void cli_sink_discard(cli_sink *sink);

/* counts_report.c */

/* The fields of `count`, as JSON and as lines of text. */
json_t *cli_counts_json(const crease_counts *counts, const crease_net *net);
json_t *cli_model_counts_json(const cli_args *args, const crease_counts *counts,
                              const cli_model *model);
void cli_print_counts(const cli_args *args, const crease_counts *counts, const cli_model *model);

/* Prints the non-zero entries as index:value, as many to a line as fit. */
void cli_print_entries(const cli_args *args, const char *label, const fmpz *values, slong count);

/* model.c */

struct cli_model {
    crease_model *model;
    crease_net net;    /* the model's, borrowed: with every option applied */
    crease_box *box;   /* NULL for all of R^d */
    crease_scalar *of; /* --of if it was left out of net, under CLI_OWN_FUNCTION; else NULL */

    /* Under --with-classes, net is class network 0 of crease/classes.h. But if there are several of
     * those, the model is `by_class`: net is left as it was, and the command goes through them. */
    bool with_classes, by_class;

    /* Under --around, the points, of which box surrounds the first, and any --box. */
    crease_points *centres;
    crease_box *limits;
    crease_points *anchors; /* the points of --slice in the resulting coordinates, or NULL */
};

/* Reads the model at path under the CLI_MODEL options. Clear model whatever the result. */
int cli_model_load(cli_model *model, const cli_args *args, const char *path);
void cli_model_clear(cli_model *model);
extern const cli_option cli_model_options[];

/* model_points.c */

/* Reads a file of points under --label and --header, in the coordinates of model->net: they are
 * sent through the layers that --from-layer cut off. Free *points whatever the result. */
int cli_model_points(crease_points **points, const cli_model *model, const cli_args *args,
                     const char *path);

/* Reads a required option that gives one point: coordinates, FILE or FILE:ROW. */
int cli_point(fmpq *point, const cli_model *model, const cli_args *args, const char *name);

/* All of a command that answers for one model at the point of --at, and its options. */
typedef int (*cli_point_answer)(const cli_args *args, const cli_model *model, const fmpq *point);
int cli_answer_at_point(const cli_args *args, cli_point_answer answer);
extern const cli_option cli_at_options[];

/* Sets *point to new rationals read from --from, which must lie in the box, or to NULL if that was
 * not given. Free it whatever the result. */
int cli_start_point(fmpq **point, const cli_model *model, const cli_args *args);

/* For the option list of a command that calls cli_model_points. */
/* clang-format off */
#define CLI_POINT_OPTIONS {"label", "COLUMN", "The points' column or array of labels, by name or number"}, {"labels", "FILE", "A second file, with a label for each point"}, {"coordinates", "COLUMNS", "The points' columns to take, as in u,v or 2-5"}, {"array", "NAME", "The array of points in a .npz or .pt file"}
/* clang-format on */

/* read_options.c: the file as it is, under the options that settle how to read it. */
int cli_read_net(crease_net *net, const cli_args *args, const char *path);
extern const cli_option cli_read_options[];

/* domain.c */

/* Moves model->box to surround centre k. */
int cli_model_centre(cli_model *model, const cli_args *args, slong k);

/* Reads the value of --box, for the model at path, into an initialised box. */
int cli_read_box(crease_box *box, const char *value, const char *path);

#endif
