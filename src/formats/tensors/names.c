#include "formats/tensors/names.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

#include "base/memory.h"

static const char digits[] = "0123456789";

static bool is_among(crease_word word, const char *words)
{
    for (size_t length = 0; *words; words += length + (words[length] == ' ')) {
        length = strcspn(words, " ");
        if (length == word.length && strncasecmp(words, word.start, length) == 0)
            return true;
    }
    return false;
}

crease_word crease_name_find(const char *name, const char *words)
{
    crease_word found = {name, 0};
    while (*name) {
        crease_word word = {name, 0};
        while (isalpha((unsigned char)name[word.length]))
            word.length++;
        if (word.length > 0 && is_among(word, words))
            found = word;
        name += FLINT_MAX(word.length, 1);
    }
    return found;
}

bool crease_name_matches(const char *name, const char *patterns)
{
    for (size_t length = 0; *patterns; patterns += length + (patterns[length] == ' ')) {
        length = strcspn(patterns, " ");
        size_t stem = length - (patterns[length - 1] == '#');
        if (strncmp(name, patterns, stem) != 0)
            continue;
        const char *rest = name + stem;
        if (stem == length ? !*rest : *rest >= '1' && *rest <= '3' && !strcasecmp(rest + 1, "d"))
            return true;
    }
    return false;
}

/* Compares the runs of digits at *a and *b by value, and moves past them. */
static int compare_numbers(const char **a, const char **b)
{
    const char *x = *a + strspn(*a, "0"), *y = *b + strspn(*b, "0");
    size_t x_length = strspn(x, digits), y_length = strspn(y, digits);
    *a = x + x_length;
    *b = y + y_length;
    return x_length == y_length ? strncmp(x, y, x_length) : x_length < y_length ? -1 : 1;
}

int crease_name_compare(bool *by_number, const char *a, const char *b)
{
    int order = 0;
    bool numbers = false;
    while (order == 0 && (*a || *b)) {
        numbers = isdigit((unsigned char)*a) && isdigit((unsigned char)*b);
        order = numbers ? compare_numbers(&a, &b) : (unsigned char)*a++ - (unsigned char)*b++;
    }
    if (by_number)
        *by_number = numbers && order != 0;
    return order;
}

bool crease_name_suggests_skip(const char *name)
{
    static const char *const stems[] = {"residual", "resblock", "res_block",
                                        "resnet",   "skip",     "shortcut"};
    for (size_t k = 0; k < sizeof stems / sizeof stems[0]; k++)
        if (strcasestr(name, stems[k]))
            return true;
    return false;
}

size_t crease_name_stem(const char *name)
{
    size_t length = strlen(name);
    while (length > 0 && isdigit((unsigned char)name[length - 1]))
        length--;
    return length;
}

const char *crease_name_after(const char *name, const char *prefix)
{
    size_t length = strlen(prefix);
    bool under = strncmp(name, prefix, length) == 0 && (name[length] == '.' || name[length] == '/');
    return under ? name + length + 1 : NULL;
}

/* The attributes of PyTorch's modules and of Keras's layers. */
static const struct {
    const char *name;
    crease_use use;
    crease_part part;
    crease_layout custom;
} attributes[] = {
    {"weight", CREASE_USE_PLAIN, CREASE_WEIGHT, CREASE_LAYOUT_OUT_IN},
    {"weight_orig", CREASE_USE_UNPRUNED, CREASE_WEIGHT, CREASE_LAYOUT_OUT_IN},
    {"weight_mask", CREASE_USE_MASK, CREASE_WEIGHT, CREASE_LAYOUT_OUT_IN},
    {"bias", CREASE_USE_PLAIN, CREASE_BIAS, CREASE_LAYOUT_UNKNOWN},
    {"bias_orig", CREASE_USE_UNPRUNED, CREASE_BIAS, CREASE_LAYOUT_OUT_IN},
    {"bias_mask", CREASE_USE_MASK, CREASE_BIAS, CREASE_LAYOUT_OUT_IN},
    {"running_mean", CREASE_USE_PLAIN, CREASE_MEAN, CREASE_LAYOUT_OUT_IN},
    {"running_var", CREASE_USE_PLAIN, CREASE_VARIANCE, CREASE_LAYOUT_OUT_IN},
    {"num_batches_tracked", CREASE_USE_NONE, CREASE_MEAN, CREASE_LAYOUT_OUT_IN},
    {"kernel", CREASE_USE_PLAIN, CREASE_WEIGHT, CREASE_LAYOUT_IN_OUT},
    {"alpha", CREASE_USE_PLAIN, CREASE_WEIGHT, CREASE_LAYOUT_IN_OUT},
    {"gamma", CREASE_USE_PLAIN, CREASE_WEIGHT, CREASE_LAYOUT_IN_OUT},
    {"beta", CREASE_USE_PLAIN, CREASE_BIAS, CREASE_LAYOUT_IN_OUT},
    {"moving_mean", CREASE_USE_PLAIN, CREASE_MEAN, CREASE_LAYOUT_IN_OUT},
    {"moving_variance", CREASE_USE_PLAIN, CREASE_VARIANCE, CREASE_LAYOUT_IN_OUT},
};

static bool read_attribute(crease_meaning *meaning, const char *name)
{
    size_t start = strlen(name);
    while (start > 0 && !strchr("./", name[start - 1]))
        start--;
    for (size_t k = 0; k < sizeof attributes / sizeof attributes[0]; k++) {
        const char *rest = name + start;
        size_t length = strlen(attributes[k].name);
        if (strncmp(rest, attributes[k].name, length) != 0 ||
            (rest[length] && strcmp(rest + length, ":0") != 0))
            continue;
        *meaning = (crease_meaning){attributes[k].use, attributes[k].part, attributes[k].custom,
                                    crease_format("%.*s", start ? (int)start - 1 : 0, name)};
        return true;
    }
    return false;
}

/* The name without word, and without the separator before it or, at the start, after it. */
static char *without(const char *name, crease_word word)
{
    const char *rest = word.start + word.length;
    size_t before = (size_t)(word.start - name);
    while (before > 0 && strchr("._/- ", name[before - 1]))
        before--;
    return crease_format("%.*s%s", (int)before, name, before ? rest : rest + strspn(rest, "._/- "));
}

crease_meaning crease_name_meaning(const char *name)
{
    /* Parts of recurrent, attention, normalised, quantised and adapted layers, and of optimisers.
     */
    static const char foreign[] = "ih hh recurrent depthwise pointwise lora parametrizations scale "
                                  "mask orig grad momentum velocity g u v";
    crease_meaning meaning = {0};
    if (!crease_name_find(name, "lora").length && read_attribute(&meaning, name))
        return meaning;
    crease_word weight = crease_name_find(name, "w weight weights kernel kernels coef coefs");
    crease_word bias = crease_name_find(name, "b bias biases intercept intercepts");
    bool is_bias = bias.length > 0 && (weight.length == 0 || bias.start > weight.start);
    if ((!is_bias && weight.length == 0) || crease_name_find(name, foreign).length > 0 ||
        strstr(name, "in_proj_"))
        return meaning;
    return (crease_meaning){.use = CREASE_USE_PLAIN,
                            .part = is_bias ? CREASE_BIAS : CREASE_WEIGHT,
                            .layer = without(name, is_bias ? bias : weight)};
}
