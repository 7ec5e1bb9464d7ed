#include "formats/tensors/choices.h"

#include <stdarg.h>

#include "base/memory.h"

enum { MAX_SUSPICIONS = 2 };

int crease_choose(crease_choices *choices, int options, const char *question, ...)
{
    if (!choices->question.text[0]) {
        va_list arguments;
        va_start(arguments, question);
        vsnprintf(choices->question.text, sizeof choices->question.text, question, arguments);
        va_end(arguments);
    }
    if (choices->asked == CREASE_MAX_CHOICES) {
        choices->incomplete = true;
        return 0;
    }
    choices->options[choices->asked] = options;
    return choices->answers[choices->asked++];
}

void crease_suspect(crease_choices *choices, const char *reason, ...)
{
    va_list arguments;
    va_start(arguments, reason);
    char *text = crease_vformat(reason, arguments);
    va_end(arguments);
    if (choices->suspicion_count++ <= MAX_SUSPICIONS)
        crease_phrase_add(&choices->suspicions, "; ", "%.200s",
                          choices->suspicion_count > MAX_SUSPICIONS ? "and more" : text);
    flint_free(text);
}

/* Counts like an odometer, whose later wheels depend on the earlier. */
bool crease_choices_advance(crease_choices *choices)
{
    int wheel = choices->asked - 1;
    while (wheel >= 0 && ++choices->answers[wheel] == choices->options[wheel])
        choices->answers[wheel--] = 0;
    choices->asked = 0;
    return wheel >= 0;
}
