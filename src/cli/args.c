/* Parsing the command line, and reading options' values. */
#include "cli/frame.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

static const cli_option thread_options[] = {
    {"threads", "N",
     "Use up to N threads; the result is the same for every N (default: all cores)"},
    {0}};
static const cli_option json_options[] = {{"json", NULL, "Print one JSON object"}, {0}};
static const cli_option report_options[] = {
    {"output", "FILE", "Write the report to FILE, as JSON if it ends in .json"}, {0}};
const cli_option cli_time_options[] = {{"time-limit", "S", "Stop after S seconds, as Ctrl-C does"},
                                       {0}};

static bool has_own(const cli_command *command, const char *name)
{
    for (const cli_option *option = command->options; option && option->name; option++)
        if (strcmp(option->name, name) == 0)
            return true;
    return false;
}

const cli_option *cli_option_at(const cli_command *command, int index)
{
    unsigned common = command->common;
    bool timed = (common & CLI_STOPPABLE) && !has_own(command, "time-limit");
    const cli_option *groups[] = {command->options,
                                  common & (CLI_JSON | CLI_REPORT) ? json_options : NULL,
                                  common & CLI_REPORT ? report_options : NULL,
                                  thread_options,
                                  timed ? cli_time_options : NULL,
                                  common & CLI_MODEL ? cli_model_options : NULL,
                                  common & CLI_MODEL ? cli_read_options : NULL};
    for (size_t g = 0; g < sizeof groups / sizeof groups[0]; g++)
        for (const cli_option *option = groups[g]; option && option->name; option++)
            if (index-- == 0)
                return option;
    return NULL;
}

static const cli_option *find_option(const cli_command *command, const char *word)
{
    size_t length = strcspn(word, "=");
    if (length == 2 && word[1] == 'o') {
        word = "--output";
        length = strlen(word);
    }
    const cli_option *option = NULL;
    for (int i = 0; (option = cli_option_at(command, i)) != NULL; i++)
        if (strncmp(word, "--", 2) == 0 && strlen(option->name) + 2 == length &&
            strncmp(word + 2, option->name, length - 2) == 0)
            break;
    return option;
}

bool cli_takes_next_word(const cli_command *command, const char *word)
{
    const cli_option *option = word[0] == '-' ? find_option(command, word) : NULL;
    return option && option->value && !strchr(word, '=');
}

/* Reads the option at words[*at], and leaves *at on the last word used. */
static int parse_option(cli_args *args, int count, char **words, int *at)
{
    const char *word = words[*at], *equals = strchr(word, '='), *command = args->command->name;
    const cli_option *option = find_option(args->command, word);
    if (!option)
        return cli_fail("%s has no option %.*s; see crease %s --help", command,
                        (int)strcspn(word, "="), word, command);
    if (cli_value(args, option->name))
        return cli_fail("--%s is given twice", option->name);
    if (!option->value && equals)
        return cli_fail("--%s takes no value", option->name);
    if (option->value && !equals && ++*at == count)
        return cli_fail("--%s needs a value: %s", option->name, option->value);
    const char *value = equals ? equals + 1 : option->value ? words[*at] : "";
    if (option->value && !*value)
        return cli_fail("--%s needs a value: %s", option->name, option->value);
    args->settings[args->setting_count++] = (cli_setting){option, value};
    return CLI_DONE;
}

int cli_parse(cli_args *args, int count, char **words)
{
    const cli_command *command = args->command;
    args->operands = crease_alloc(count, sizeof(char *));
    args->settings = crease_alloc(count, sizeof(cli_setting));
    bool options = true;
    for (int at = 0; at < count; at++) {
        if (options && strcmp(words[at], "--") == 0)
            options = false;
        else if (!options || words[at][0] != '-' || !words[at][1])
            args->operands[args->operand_count++] = words[at];
        else if (parse_option(args, count, words, &at) != CLI_DONE)
            return CLI_BAD;
    }
    if (args->operand_count > command->max_operands)
        return cli_fail("unexpected \"%s\"; see crease %s --help",
                        args->operands[command->max_operands], command->name);
    if (args->operand_count < command->min_operands)
        return cli_fail("%s needs %s; see crease %s --help", command->name, command->operands,
                        command->name);
    return CLI_DONE;
}

void cli_args_clear(cli_args *args)
{
    flint_free(args->operands);
    flint_free(args->settings);
}

const char *cli_value(const cli_args *args, const char *name)
{
    for (int i = 0; i < args->setting_count; i++)
        if (strcmp(args->settings[i].option->name, name) == 0)
            return args->settings[i].value;
    return NULL;
}

/* Reads an exact number, so that 1e6 is an integer too. */
static bool parse_between(fmpq_t value, const char *text, long low, long high)
{
    return crease_number_parse(value, text, strlen(text), NULL) == CREASE_OK &&
           fmpq_cmp_si(value, low) >= 0 && fmpq_cmp_si(value, high) <= 0;
}

int cli_integer(long *value, const cli_args *args, const char *name, long low, long high)
{
    const char *text = cli_value(args, name);
    if (!text)
        return CLI_DONE;
    fmpq_t number;
    fmpq_init(number);
    bool valid = parse_between(number, text, low, high) && fmpz_is_one(fmpq_denref(number));
    if (valid)
        *value = fmpz_get_si(fmpq_numref(number));
    fmpq_clear(number);
    return valid ? CLI_DONE
                 : cli_fail("--%s: \"%s\" is not a whole number from %ld to %ld", name, text, low,
                            high);
}

int cli_seconds(double *value, const cli_args *args, const char *name)
{
    const char *text = cli_value(args, name);
    if (!text)
        return CLI_DONE;
    fmpq_t number;
    fmpq_init(number);
    bool valid = parse_between(number, text, 0, 1000000000);
    if (valid)
        *value = crease_number_get_double(number);
    fmpq_clear(number);
    return valid ? CLI_DONE : cli_fail("--%s: \"%s\" is not a number of seconds", name, text);
}

int cli_memory(size_t *bytes, const cli_args *args)
{
    const char *text = cli_value(args, "memory");
    if (!text)
        return CLI_DONE;
    fmpq_t number;
    fmpq_init(number);
    bool valid = parse_between(number, text, 0, 1000000000) && !fmpq_is_zero(number);
    if (valid)
        *bytes = 1 + (size_t)(1e9 * crease_number_get_double(number));
    fmpq_clear(number);
    return valid ? CLI_DONE : cli_fail("--memory: \"%s\" is not a number of gigabytes", text);
}

int cli_choice(int *index, const cli_args *args, const char *name, const char *const *choices)
{
    const char *text = cli_value(args, name);
    if (!text)
        return CLI_DONE;
    char list[512] = "";
    for (int i = 0; choices[i]; i++) {
        if (strcasecmp(text, choices[i]) == 0) {
            *index = i;
            return CLI_DONE;
        }
        size_t used = strlen(list);
        snprintf(list + used, sizeof list - used, "%s%s", i ? ", " : "", choices[i]);
    }
    return cli_fail("--%s: \"%s\" is not one of %s", name, text, list);
}
