#include "engine/split/frontier.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "engine/counts.h"
#include "engine/split/worker.h"

void crease_frontier_init(split_frontier *frontier, const split_plan *plan)
{
    *frontier = (split_frontier){0};
    crease_counts_init(&frontier->counts);
    crease_counts_reset(&frontier->counts, plan->cells ? plan->space.input_dim + 1 : 0);
}

void crease_frontier_clear(split_frontier *frontier)
{
    for (slong t = 0; t < frontier->count; t++)
        flint_free(frontier->tasks[t].turns);
    flint_free(frontier->tasks);
    crease_counts_clear(&frontier->counts);
}

void crease_frontier_start(split_frontier *frontier, const split_plan *plan)
{
    crease_frontier_add(frontier, NULL, 0);
    /* The apex of a central space is the one cell that has no vertex. */
    if (plan->cells && plan->space.kind == SPACE_CENTRAL)
        fmpz_one(frontier->counts.cells + (plan->space.input_dim - plan->space.size));
}

/* The tasks are kept in order of increasing length. */
uint8_t *crease_frontier_add(split_frontier *frontier, const uint8_t *path, slong length)
{
    frontier->tasks = crease_reserve(frontier->tasks, &frontier->capacity, frontier->count + 1,
                                     sizeof(split_task));
    slong low = 0, high = frontier->count++;
    while (low < high) {
        slong middle = (low + high) / 2;
        if (frontier->tasks[middle].length <= length)
            low = middle + 1;
        else
            high = middle;
    }
    split_task *task = frontier->tasks + low;
    memmove(task + 1, task, (size_t)(frontier->count - 1 - low) * sizeof(split_task));
    *task = (split_task){crease_alloc(length, 1), length};
    for (slong depth = 0; depth < length; depth++)
        task->turns[depth] = path[depth] & TURN_NEGATIVE;
    return task->turns;
}

split_task crease_frontier_take(split_frontier *frontier)
{
    return frontier->tasks[--frontier->count];
}

split_task crease_frontier_remove(split_frontier *frontier, const split_task *task)
{
    const split_task removed = *task;
    const slong place = task - frontier->tasks;
    memmove(frontier->tasks + place, task + 1,
            (size_t)(--frontier->count - place) * sizeof(split_task));
    return removed;
}

void crease_frontier_steal(split_frontier *frontier, split_frontier *from)
{
    split_task task = crease_frontier_remove(from, from->tasks);
    crease_frontier_add(frontier, task.turns, task.length);
    flint_free(task.turns);
}

void crease_frontier_merge(split_frontier *frontier, const split_frontier *from)
{
    crease_counts_add(&frontier->counts, &from->counts);
    for (slong t = 0; t < from->count; t++)
        crease_frontier_add(frontier, from->tasks[t].turns, from->tasks[t].length);
}

static void write_numbers(FILE *stream, const char *name, const fmpz *values, slong count)
{
    fputs(name, stream);
    for (slong k = 0; k < count; k++) {
        fputc(' ', stream);
        fmpz_fprint(stream, values + k);
    }
    fputc('\n', stream);
}

char *crease_frontier_text(const split_frontier *frontier)
{
    const crease_counts *counts = &frontier->counts;
    char *bytes = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&bytes, &size);
    fprintf(stream, "generic %d\n", counts->generic);
    write_numbers(stream, "bounded", counts->bounded, 1);
    write_numbers(stream, "degrees", counts->degrees, counts->degree_count);
    write_numbers(stream, "cells", counts->cells, counts->cell_count);
    for (slong t = 0; t < frontier->count; t++) {
        fputs("task ", stream);
        for (slong depth = 0; depth < frontier->tasks[t].length; depth++)
            fputc("+-"[frontier->tasks[t].turns[depth]], stream);
        fputc('\n', stream);
    }
    fclose(stream);
    char *text = crease_format("%s", bytes);
    free(bytes);
    return text;
}

static bool accept(const char **text, const char *word)
{
    bool found = strncmp(*text, word, strlen(word)) == 0;
    *text += found ? strlen(word) : 0;
    return found;
}

/* Reads " DIGITS". */
static bool accept_number(fmpz_t value, const char **text)
{
    size_t length = **text == ' ' ? strspn(*text + 1, "0123456789") : 0;
    if (length == 0 || length > CREASE_MAX_NUMBER_LENGTH)
        return false;
    char *digits = crease_format("%.*s", (int)length, *text + 1);
    fmpz_set_str(value, digits, 10);
    flint_free(digits);
    *text += 1 + length;
    return true;
}

static bool parse_counts(crease_counts *counts, slong neurons, const char **text)
{
    fmpz_t value;
    fmpz_init(value);
    bool valid = accept(text, "generic") && accept_number(value, text);
    counts->generic = counts->generic && !fmpz_is_zero(value);
    valid = valid && accept(text, "\nbounded") && accept_number(value, text);
    fmpz_add(counts->bounded, counts->bounded, value);
    valid = valid && accept(text, "\ndegrees");
    for (slong k = 0; valid && k <= neurons && accept_number(value, text); k++)
        crease_counts_add_regions(counts, k, value);
    valid = valid && accept(text, "\ncells");
    for (slong k = 0; valid && k < counts->cell_count; k++) {
        valid = accept_number(value, text);
        fmpz_add(counts->cells + k, counts->cells + k, value);
    }
    fmpz_clear(value);
    return valid && accept(text, "\n");
}

bool crease_frontier_parse(split_frontier *frontier, const split_plan *plan, const char *text)
{
    slong neurons = plan->space.net.neurons;
    if (!parse_counts(&frontier->counts, neurons, &text))
        return false;
    while (accept(&text, "task ")) {
        slong length = (slong)strspn(text, "+-");
        if (length > neurons || text[length] != '\n')
            return false;
        uint8_t *turns = crease_frontier_add(frontier, (const uint8_t *)text, length);
        for (slong depth = 0; depth < length; depth++)
            turns[depth] = text[depth] == '-';
        text += length + 1;
    }
    return *text == 0;
}
