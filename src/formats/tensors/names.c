#include "formats/tensors/names.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

#include "base/memory.h"

static const char digits[] = "0123456789";

bool crease_word_is_among(crease_word word, const char *words)
{
    for (size_t length = 0; *words; words += length + (words[length] == ' ')) {
        length = strcspn(words, " ");
        if (length == word.length && strncasecmp(words, word.start, length) == 0)
            return true;
    }
    return false;
}

crease_word crease_name_word(const char *text)
{
    while (*text && !isalpha((unsigned char)*text))
        text++;
    crease_word word = {text, 0};
    while (isalpha((unsigned char)text[word.length]))
        word.length++;
    return word;
}

crease_word crease_name_find(const char *name, const char *words)
{
    crease_word found = {name, 0};
    for (crease_word word = crease_name_word(name); word.length > 0;
         word = crease_name_word(word.start + word.length))
        if (crease_word_is_among(word, words))
            found = word;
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

#define TORCH CREASE_LAYOUT_OUT_IN
#define KERAS CREASE_LAYOUT_IN_OUT

/* The attributes of PyTorch's modules and of Keras's layers. */
static const struct {
    const char *name;
    crease_meaning meaning;
} attributes[] = {
    {"weight", {CREASE_USE_PLAIN, CREASE_WEIGHT, .custom = TORCH}},
    {"weight_orig", {CREASE_USE_DERIVED, CREASE_WEIGHT, .custom = TORCH}},
    {"weight_mask", {CREASE_USE_FACTOR, CREASE_WEIGHT, CREASE_MASK, .custom = TORCH}},
    {"weight_g", {CREASE_USE_FACTOR, CREASE_WEIGHT, CREASE_GAIN, .custom = TORCH}},
    {"weight_u", {CREASE_USE_FACTOR, CREASE_WEIGHT, CREASE_LEFT, .custom = TORCH}},
    {"weight_v", {CREASE_USE_FACTOR, CREASE_WEIGHT, CREASE_RIGHT, .custom = TORCH}},
    {"parametrizations.weight.original", {CREASE_USE_DERIVED, CREASE_WEIGHT, .custom = TORCH}},
    {"parametrizations.weight.original0",
     {CREASE_USE_FACTOR, CREASE_WEIGHT, CREASE_GAIN, .custom = TORCH}},
    {"parametrizations.weight.original1", {CREASE_USE_DERIVED, CREASE_WEIGHT, .custom = TORCH}},
    {"parametrizations.weight.0._u",
     {CREASE_USE_FACTOR, CREASE_WEIGHT, CREASE_LEFT, .custom = TORCH}},
    {"parametrizations.weight.0._v",
     {CREASE_USE_FACTOR, CREASE_WEIGHT, CREASE_RIGHT, .custom = TORCH}},
    {"bias", {CREASE_USE_PLAIN, .part = CREASE_BIAS}},
    {"bias_orig", {CREASE_USE_DERIVED, CREASE_BIAS, .custom = TORCH}},
    {"bias_mask", {CREASE_USE_FACTOR, CREASE_BIAS, CREASE_MASK, .custom = TORCH}},
    {"running_mean", {CREASE_USE_PLAIN, CREASE_MEAN, .custom = TORCH}},
    {"running_var", {CREASE_USE_PLAIN, CREASE_VARIANCE, .custom = TORCH}},
    {"num_batches_tracked", {CREASE_USE_NONE, CREASE_MEAN, .custom = TORCH}},
    {"kernel", {CREASE_USE_PLAIN, CREASE_WEIGHT, .custom = KERAS}},
    {"alpha", {CREASE_USE_PLAIN, CREASE_WEIGHT, .custom = KERAS}},
    {"gamma", {CREASE_USE_PLAIN, CREASE_WEIGHT, .custom = KERAS}},
    {"beta", {CREASE_USE_PLAIN, CREASE_BIAS, .custom = KERAS}},
    {"moving_mean", {CREASE_USE_PLAIN, CREASE_MEAN, .custom = KERAS}},
    {"moving_variance", {CREASE_USE_PLAIN, CREASE_VARIANCE, .custom = KERAS}},
};

static bool read_attribute(crease_meaning *meaning, const char *name)
{
    size_t end = strlen(name);
    end -= end > 2 && strcmp(name + end - 2, ":0") == 0 ? 2 : 0;
    for (size_t k = 0; k < sizeof attributes / sizeof attributes[0]; k++) {
        size_t length = strlen(attributes[k].name), start = end - length;
        if (length > end || strncmp(name + start, attributes[k].name, length) != 0 ||
            (start > 0 && !strchr("./", name[start - 1])))
            continue;
        *meaning = attributes[k].meaning;
        meaning->layer = crease_format("%.*s", start ? (int)start - 1 : 0, name);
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
    crease_word matrix = crease_name_find(name, "a"); /* as in A x + b, but "a.b" is a bias */
    if (weight.length == 0 && matrix.length > 0 && (bias.length == 0 || matrix.start > bias.start))
        weight = matrix;
    bool is_bias = bias.length > 0 && (weight.length == 0 || bias.start > weight.start);
    if ((!is_bias && weight.length == 0) || crease_name_find(name, foreign).length > 0 ||
        strstr(name, "in_proj_"))
        return meaning;
    return (crease_meaning){.use = CREASE_USE_PLAIN,
                            .part = is_bias ? CREASE_BIAS : CREASE_WEIGHT,
                            .layer = without(name, is_bias ? bias : weight)};
}

bool crease_meaning_assign(crease_weight *parts, const crease_meaning *meaning, const char *name,
                           const crease_array *array)
{
    crease_weight *part = parts + meaning->part;
    const crease_array **slot =
        meaning->use == CREASE_USE_FACTOR ? part->factors + meaning->factor : &part->array;
    if (*slot)
        return false;
    *slot = array;
    if (!part->name || slot == &part->array)
        part->name = name;
    part->derived |= meaning->use == CREASE_USE_DERIVED;
    return true;
}
