/* A number is the step if a word before it says so, as in "epoch=3-loss=0.69". Failing that, it is
 * if no other whole number tells the names apart, as in "weights.03-0.69". */
#include "report/steps.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/memory.h"

#define DIGITS "0123456789"
#define MAX_DIGITS 12

/* What a number counts, the finest unit first. */
typedef enum { STEP, EPOCH, CHECKPOINT, UNNAMED, SOMETHING_ELSE } unit;
static const char *const titles[] = {"Step", "Epoch", "Checkpoint"};

typedef struct {
    slong value; /* -1 unless it is whole */
    unit counts;
} number;

typedef struct {
    slong count, capacity;
    number *items;
} numbers;

/* By the word that ends before `digits`. Any other key, as in "seed=3", names something else. */
static unit unit_before(const char *name, const char *digits)
{
    static const struct {
        const char *word;
        unit counts;
    } words[] = {
        {"step", STEP},   {"iter", STEP}, {"iteration", STEP},        {"update", STEP},
        {"epoch", EPOCH}, {"ep", EPOCH},  {"checkpoint", CHECKPOINT}, {"ckpt", CHECKPOINT}};
    bool keyed = digits > name && digits[-1] == '=';
    const char *end = digits > name && strchr("=-_.: ", digits[-1]) ? digits - 1 : digits;
    if (keyed && end > name && tolower((unsigned char)end[-1]) == 's')
        end--; /* a plural is sure only as a key: "100steps_93" */
    const char *start = end;
    while (start > name && isalpha((unsigned char)start[-1]))
        start--;
    for (size_t w = 0; w < sizeof words / sizeof words[0]; w++) {
        ptrdiff_t length = (ptrdiff_t)strlen(words[w].word);
        bool fits = length > 2 ? end - start >= length : end - start == length;
        if (fits && strncasecmp(end - length, words[w].word, (size_t)length) == 0)
            return words[w].counts;
    }
    return keyed ? SOMETHING_ELSE : UNNAMED;
}

/* The length of what carries a number on after some digits: "0.69", "1,000", "1_000", "1e-4" and
 * "10k" are not what their first digits say. */
static size_t continuation(const char *at)
{
    if (!*at)
        return 0;
    if ((strchr(".,", *at) && isdigit((unsigned char)at[1])) ||
        (strncmp(at, "_000", 4) == 0 && !isdigit((unsigned char)at[4])))
        return 1;
    if (strchr("eE", *at) && (at[1] == '-' || at[1] == '+') && isdigit((unsigned char)at[2]))
        return 2;
    return strchr("kKmM", *at) && !isalnum((unsigned char)at[1]);
}

/* Those of the folders too, but not of an extension such as ".h5". */
static numbers numbers_in(const char *name)
{
    const char *dot = strrchr(name, '.'), *end = name + strlen(name);
    if (dot && isalpha((unsigned char)dot[1]) && !strpbrk(dot, "/=-_"))
        end = dot;
    numbers found = {0};
    for (const char *at = name; (at += strcspn(at, DIGITS)) < end;) {
        const char *digits = at;
        at += strspn(at, DIGITS);
        bool whole = at - digits <= MAX_DIGITS && !continuation(at);
        for (size_t more = 0; (more = continuation(at)) > 0;)
            at += more + strspn(at + more, DIGITS);
        found.items = crease_reserve(found.items, &found.capacity, found.count + 1, sizeof(number));
        found.items[found.count++] =
            (number){whole ? strtol(digits, NULL, 10) : -1, unit_before(name, digits)};
    }
    return found;
}

typedef struct {
    const numbers *names;
    const slong *series;
    slong count;
} checkpoints;

/* Writes each name's last number of a unit, or -1. */
static void take_named(slong *values, const checkpoints *all, unit counts)
{
    for (slong i = 0; i < all->count; i++) {
        values[i] = -1;
        for (slong k = 0; k < all->names[i].count; k++)
            if (all->names[i].items[k].counts == counts)
                values[i] = all->names[i].items[k].value;
    }
}

/* Writes each name's number that is `back` from its end, or -1 if that is known to be no step. */
static void take_unnamed(slong *values, const checkpoints *all, slong back)
{
    for (slong i = 0; i < all->count; i++) {
        slong k = all->names[i].count - back;
        values[i] = k >= 0 && all->names[i].items[k].counts != SOMETHING_ELSE
                        ? all->names[i].items[k].value
                        : -1;
    }
}

static bool tell_apart(const checkpoints *all, const slong *values)
{
    for (slong i = 0; i < all->count; i++) {
        if (values[i] < 0)
            return false;
        for (slong j = 0; j < i; j++)
            if (all->series[i] == all->series[j] && values[i] == values[j])
                return false;
    }
    return true;
}

/* As steps do that start again with each epoch. */
static bool run_against(const checkpoints *all, const slong *steps, const slong *others)
{
    for (slong i = 0; i < all->count; i++)
        for (slong j = 0; j < all->count; j++)
            if (all->series[i] == all->series[j] && steps[i] < steps[j] && others[j] >= 0 &&
                others[i] > others[j])
                return true;
    return false;
}

static const char *choose(slong *steps, slong *others, const checkpoints *all)
{
    for (unit counts = STEP; counts < UNNAMED; counts++) {
        take_named(steps, all, counts);
        if (!tell_apart(all, steps))
            continue;
        for (unit other = STEP; other < UNNAMED; other++) {
            take_named(others, all, other);
            if (other > counts && run_against(all, steps, others))
                return NULL;
        }
        return titles[counts];
    }
    slong candidates = 0;
    for (slong back = 1; back <= all->names->count; back++) {
        take_unnamed(others, all, back);
        if (tell_apart(all, others) && candidates++ == 0)
            memcpy(steps, others, (size_t)all->count * sizeof(slong));
    }
    return candidates == 1 ? titles[CHECKPOINT] : NULL;
}

const char *crease_read_steps(slong *steps, const char *const *names, const slong *series,
                              slong count)
{
    numbers *found = crease_alloc(count, sizeof(numbers));
    slong *others = crease_alloc(count, sizeof(slong));
    for (slong i = 0; i < count; i++)
        found[i] = numbers_in(names[i]);
    const char *title = choose(steps, others, &(checkpoints){found, series, count});
    for (slong i = 0; i < count; i++)
        flint_free(found[i].items);
    flint_free(found);
    flint_free(others);
    return title;
}
