/* The library names an option as `field` or `field=value`. The command line spells it as a flag. */
#include "cli/frame.h"

#include <string.h>

/* Messages come from anywhere, without the arguments at hand. */
static const cli_command *running;

void cli_spell_for(const cli_command *command)
{
    running = command;
}

static const cli_option *option_of_field(const char *field, size_t length)
{
    const cli_option *option = NULL;
    for (int i = 0; running && (option = cli_option_at(running, i)) != NULL; i++) {
        size_t k = 0;
        while (k < length && option->name[k] == (field[k] == '_' ? '-' : field[k]))
            k++;
        if (k == length && !option->name[k])
            break;
    }
    return option;
}

typedef struct {
    char *text;
    slong length, capacity;
} growing_text;

static void append(growing_text *to, const char *text, size_t length)
{
    to->text = crease_reserve(to->text, &to->capacity, to->length + (slong)length + 1, 1);
    memcpy(to->text + to->length, text, length);
    to->length += (slong)length;
}

static void append_shell_word(growing_text *to, const char *word, size_t length)
{
    static const char plain[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.,:/=+@%-";
    bool quoted = length == 0 || strspn(word, plain) < length;
    append(to, "'", quoted);
    for (size_t k = 0; k < length; k++)
        append(to, word[k] == '\'' ? "'\\''" : word + k, word[k] == '\'' ? 4 : 1);
    append(to, "'", quoted);
}

char *cli_spell_options(const char *text)
{
    growing_text result = {0};
    for (const char *open = NULL; (open = strchr(text, '`')) != NULL;) {
        const char *field = open + 1, *close = strchr(field, '`');
        size_t length = strcspn(field, "=`");
        const cli_option *option = close ? option_of_field(field, length) : NULL;
        append(&result, text, (size_t)((option ? open : field) - text));
        text = option ? close + 1 : field;
        if (!option)
            continue;
        append(&result, "--", 2);
        append(&result, option->name, length);
        if (option->value && field[length] == '=') {
            append(&result, " ", 1);
            append_shell_word(&result, field + length + 1, (size_t)(close - field) - length - 1);
        }
    }
    append(&result, text, strlen(text));
    return result.text;
}

void cli_spell_notes(crease_net *net)
{
    for (slong i = 0; i < net->note_count; i++) {
        char *spelt = cli_spell_options(net->notes[i].text);
        flint_free(net->notes[i].text);
        net->notes[i].text = spelt;
    }
}
