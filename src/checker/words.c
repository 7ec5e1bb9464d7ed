/* The file as lines of words, and the words that are numbers. */
#include "checker.h"

#include <inttypes.h>
#include <stdarg.h>

static const char DIGITS[] = "0123456789";

bool reject(struct reader *in, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(in->at.reason, sizeof in->at.reason, format, arguments);
    va_end(arguments);
    return false;
}

static bool is_blank(int c)
{
    return c == ' ' || c == '\t' || c == '\r';
}

/* Moves to the next line that has a word. Returns false at the end of the file. */
static bool skip_empty_lines(struct reader *in)
{
    for (; in->ahead == '\n' || is_blank(in->ahead); in->ahead = getc_unlocked(in->file))
        in->at.line += in->ahead == '\n';
    return in->ahead != EOF;
}

/* Never passes a line end, so that a word cannot be taken from the following line. */
bool next_word(struct reader *in)
{
    FILE *file = in->file;
    char *word = in->word;
    size_t length = 0, digits = 0;
    uintmax_t number = 0;
    int c = in->ahead;
    while (is_blank(c))
        c = getc_unlocked(file);
    for (; c > ' ' && c <= '~'; c = getc_unlocked(file)) {
        if (length == MAX_WORD)
            return reject(in, "a word has more than %d characters", MAX_WORD);
        word[length++] = (char)c;
        digits += c >= '0' && c <= '9';
        number = 10 * number + (uintmax_t)(c - '0');
    }
    word[length] = '\0';
    in->number = digits == length && length >= 1 && length <= 18 ? number : UINTMAX_MAX;
    in->ahead = c;
    if (c == '\n' || is_blank(c))
        return true;
    return c == EOF ? reject(in, "the file ends in the middle of a line")
                    : reject(in, "byte 0x%02x is not ASCII text", (unsigned)c);
}

bool first_line(struct reader *in)
{
    in->ahead = ' ';
    return skip_empty_lines(in) ? next_word(in) : reject(in, "the file is empty");
}

static bool at_line_end(struct reader *in)
{
    return looking_at(in, "") || reject(in, "the line has too many words");
}

bool next_line(struct reader *in)
{
    return at_line_end(in) &&
           (skip_empty_lines(in) ? next_word(in) : reject(in, "the file ends too early"));
}

bool last_line(struct reader *in)
{
    return at_line_end(in) && (!skip_empty_lines(in) || reject(in, "text follows 'end'"));
}

bool take_keyword(struct reader *in, const char *keyword)
{
    return looking_at(in, keyword) ? next_word(in) : reject(in, "expected '%s'", keyword);
}

bool take_count(uintmax_t *value, struct reader *in, uintmax_t low, uintmax_t high,
                const char *what)
{
    *value = in->number;
    if (*value < low || *value > high)
        return reject(in, "expected %s, from %ju to %ju", what, low, high);
    return next_word(in);
}

bool take_size(size_t *value, struct reader *in, size_t low, size_t high, const char *what)
{
    uintmax_t count = 0;
    if (!take_count(&count, in, low, high, what))
        return false;
    *value = (size_t)count;
    return true;
}

/* mpq_set_str alone would let through "1/0" and "1/-2". */
static bool parse_rational(mpq_t value, const char *text)
{
    const char *digits = text + (text[0] == '-');
    const char *end = digits + strspn(digits, DIGITS);
    if (end == digits)
        return false;
    if (end[0] == '/' && end[1] >= '1' && end[1] <= '9')
        end += 1 + strspn(end + 1, DIGITS);
    if (*end != '\0' || mpq_set_str(value, text, 10) != 0)
        return false;
    mpq_canonicalize(value);
    return true;
}

bool take_rational(mpq_t value, struct reader *in)
{
    return parse_rational(value, in->word) ? next_word(in)
                                           : reject(in, "expected a rational such as -3 or 1/8");
}

bool take_term(size_t *signal, mpq_t weight, struct reader *in)
{
    size_t digits = strspn(in->word, DIGITS);
    uintmax_t number = strtoumax(in->word, NULL, 10);
    if (digits < 1 || digits > 18 || in->word[digits] != ':' || number >= SIZE_MAX ||
        !parse_rational(weight, in->word + digits + 1))
        return reject(in, "expected a signal and its weight, such as 2:-1/8");
    *signal = (size_t)number;
    return next_word(in);
}
