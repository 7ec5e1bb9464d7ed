/* --help and the man page, both from the commands' own descriptions. */
#include "cli/frame.h"

#include <string.h>

enum { PAGE_WIDTH = 80, OPTION_COLUMN = 26 };

static const char purpose[] = "count and certify the regions of a ReLU network, exactly";
static const char statuses[] =
    "0 done; 1 a required claim fails, a counterexample was found or a certificate is rejected; "
    "2 bad usage or input; 3 stopped by a limit or a signal, with the result marked incomplete.";

/* Prints text from `column` on, breaking lines between words, and ends the line. */
static void print_wrapped(const char *text, int column, int indent)
{
    while (*text) {
        int length = (int)strcspn(text, " \n");
        if (column > indent && column + 1 + length > PAGE_WIDTH)
            column = printf("\n%*s", indent, "") - 1;
        column += printf("%s%.*s", column > indent ? " " : "", length, text);
        text += length;
        if (*text == '\n')
            column = printf("\n%*s", indent, "") - 1;
        text += *text != 0;
    }
    putchar('\n');
}

static void option_synopsis(char text[128], const cli_option *option)
{
    snprintf(text, 128, "%s--%s%s%s", strcmp(option->name, "output") == 0 ? "-o, " : "",
             option->name, option->value ? " " : "", option->value ? option->value : "");
}

void cli_help_program(const char *program, const cli_command *const *commands)
{
    printf("%s: %s\n\nUsage: %s COMMAND [MODEL] [options]\n\nCommands:\n", program, purpose,
           program);
    for (; *commands; commands++)
        printf("  %-10s%s\n", (*commands)->name, (*commands)->summary);
    printf("\nSee %s COMMAND --help for a command's options.\n\n", program);
    print_wrapped(statuses, printf("Exit status:"), 0);
}

void cli_help_command(const char *program, const cli_command *command)
{
    printf("Usage: %s %s %s%s[options]\n\n", program, command->name, command->operands,
           *command->operands ? " " : "");
    print_wrapped(command->description, 0, 0);
    printf("\nOptions:\n");
    const cli_option *option = NULL;
    for (int i = 0; (option = cli_option_at(command, i)) != NULL; i++) {
        char synopsis[128];
        option_synopsis(synopsis, option);
        if (printf("  %-*s", OPTION_COLUMN - 4, synopsis) > OPTION_COLUMN - 2)
            printf("\n%*s", OPTION_COLUMN - 2, "");
        printf("  ");
        print_wrapped(option->help, OPTION_COLUMN, OPTION_COLUMN);
    }
}

/* Prints text as lines of roff; \& keeps a leading dot from being a request. */
static void print_roff(const char *requests, const char *text)
{
    printf("%s\\&", requests);
    for (; *text; text++) {
        if (*text == '\n')
            fputs("\n.br\n\\&", stdout);
        else if (*text == '\\' || *text == '-')
            fputs(*text == '-' ? "\\-" : "\\e", stdout);
        else
            putchar(*text);
    }
    putchar('\n');
}

/* The options of command, from `first` up to `end`. */
static void print_roff_options(const cli_option *first, const cli_option *end,
                               const cli_command *command)
{
    int start = 0;
    while (cli_option_at(command, start) != first)
        start++;
    const cli_option *option = NULL;
    for (int i = start; (option = cli_option_at(command, i)) != NULL && option != end; i++) {
        char synopsis[128];
        option_synopsis(synopsis, option);
        print_roff(".TP\n.B\n", synopsis);
        print_roff("", option->help);
    }
}

void cli_help_man_page(const char *program, const cli_command *const *commands)
{
    printf(".TH %s 1 \"\" \"crease %s\"\n.SH NAME\n%s \\- %s\n", program, crease_version(), program,
           purpose);
    printf(".SH SYNOPSIS\n.B %s\n.I COMMAND\n.RI [ MODEL ]\n.RI [ options ]\n", program);
    print_roff(".SH DESCRIPTION\n", "Options go anywhere, as --name value or --name=value. Numbers "
                                    "mean exactly what they say: 0.1, 1/3, 2e-3.");
    printf(".SH COMMANDS\n");
    for (; *commands; commands++) {
        printf(".SS \"%s %s\"\n", (*commands)->name, (*commands)->operands);
        print_roff("", (*commands)->description);
        if ((*commands)->common & CLI_MODEL)
            printf(".br\nIt takes the model options below.\n");
        print_roff_options(cli_option_at(*commands, 0), cli_model_options, *commands);
    }
    printf(".SH MODEL OPTIONS\n");
    print_roff_options(cli_model_options, NULL, &(cli_command){.common = CLI_MODEL});
    print_roff(".SH EXIT STATUS\n", statuses);
    printf(".SH SEE ALSO\n.BR crease\\-check (1),\nand the manual that is installed as Markdown "
           "under doc/crease.\n");
}
