/* Each formula is read as the list of the bounds that it puts on single inputs. A conjunction
 * joins its lists, and the alternatives of a disjunction must all give the same one. */
#include "formats/vnnlib.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/fail.h"
#include "base/memory.h"
#include "formats/lower/entries.h"

#define BLANKS " \t\r\n\f"

typedef struct {
    slong side; /* 2 j for a lower bound on input j, and 2 j + 1 for an upper */
    fmpq value;
} bound;

/* The current token is the `length` bytes at `at`; it is empty at the end of the text. */
typedef struct {
    const char *at;
    size_t length;
    long line;
    int depth;
    slong dim, count, capacity, bytes_left;
    bound *bounds;
    crease_error *err;
} parser;

static void advance(parser *p)
{
    p->depth += (*p->at == '(' && p->length) - (*p->at == ')' && p->length);
    p->at += p->length;
    while (*p->at && strchr(BLANKS ";", *p->at)) {
        p->line += *p->at == '\n' || (*p->at == '\r' && p->at[1] != '\n');
        p->at += *p->at == ';' ? strcspn(p->at, "\r\n") : 1;
    }
    p->length = *p->at == '(' || *p->at == ')' ? 1 : strcspn(p->at, BLANKS "();");
}

static bool at_word(const parser *p, const char *word)
{
    return p->length == strlen(word) && strncasecmp(p->at, word, p->length) == 0;
}

static bool accept(parser *p, const char *word)
{
    bool found = at_word(p, word);
    if (found)
        advance(p);
    return found;
}

static crease_status unexpected(const parser *p, const char *wanted)
{
    if (p->length == 0)
        return crease_fail(p->err, CREASE_EINPUT, "cut short: it ends before %s", wanted);
    return crease_fail(p->err, CREASE_EINPUT, "\"%.*s\" stands where %s should",
                       (int)FLINT_MIN(p->length, 60), p->at, wanted);
}

static crease_status open_list(parser *p)
{
    if (!accept(p, "("))
        return unexpected(p, "\"(\"");
    if (p->depth > CREASE_VNNLIB_MAX_DEPTH)
        return crease_fail(p->err, CREASE_ELIMIT, "nested past the limit of %d levels",
                           CREASE_VNNLIB_MAX_DEPTH);
    return CREASE_OK;
}

static crease_status close_list(parser *p)
{
    return accept(p, ")") ? CREASE_OK : unexpected(p, "\")\"");
}

/* The index in a name such as X_3, or -1 if the token is not of that form. */
static slong variable_index(const parser *p, char letter)
{
    bool fits = p->length > 2 && p->length < 12 && toupper((unsigned char)*p->at) == letter &&
                p->at[1] == '_' && strspn(p->at + 2, "0123456789") == p->length - 2;
    return fits ? strtol(p->at + 2, NULL, 10) : -1;
}

static crease_status read_input(slong *input, parser *p)
{
    *input = variable_index(p, 'X');
    if (*input >= p->dim)
        return crease_fail(p->err, CREASE_ESHAPE, "it has X_%ld, but the network has %ld input%s",
                           *input, p->dim, p->dim == 1 ? "" : "s");
    advance(p);
    return CREASE_OK;
}

static crease_status refuse_constraint(const parser *p)
{
    return crease_fail(p->err, CREASE_EUNSUPPORTED,
                       "not a box: an input may only be compared with a number");
}

/* Passes over the rest of the list at the given depth, which may not mention an input. */
static crease_status skip_list(parser *p, int depth)
{
    for (; p->depth >= depth; advance(p)) {
        if (p->length == 0)
            return unexpected(p, "\")\"");
        if (variable_index(p, 'X') >= 0)
            return refuse_constraint(p);
    }
    return CREASE_OK;
}

typedef struct {
    enum { NUMBER, INPUT, OTHER } kind;
    slong input;
    fmpq_t value;
} term;

static crease_status read_term(term *t, parser *p);

/* The rest of (- a) or (/ a b), which is how SMT-LIB writes signs and fractions. */
static crease_status read_compound(term *t, parser *p)
{
    int depth = p->depth;
    bool negates = at_word(p, "-");
    if (!accept(p, "-") && !accept(p, "/")) {
        t->kind = OTHER;
        return skip_list(p, depth);
    }
    term divisor = {.kind = NUMBER, .value = {{-1, 1}}};
    crease_status status = read_term(t, p);
    if (status == CREASE_OK && !negates)
        status = read_term(&divisor, p);
    if (status == CREASE_OK && (t->kind == INPUT || divisor.kind == INPUT))
        status = refuse_constraint(p);
    if (status == CREASE_OK && divisor.kind == NUMBER && fmpq_is_zero(divisor.value))
        status = crease_fail(p->err, CREASE_EINPUT, "it divides by zero");
    if (status == CREASE_OK && (divisor.kind != NUMBER || !at_word(p, ")")))
        t->kind = OTHER;
    if (status == CREASE_OK && t->kind == NUMBER)
        fmpq_div(t->value, t->value, divisor.value);
    fmpq_clear(divisor.value);
    return status == CREASE_OK ? skip_list(p, depth) : status;
}

static crease_status read_term(term *t, parser *p)
{
    if (at_word(p, "(")) {
        crease_status status = open_list(p);
        return status == CREASE_OK ? read_compound(t, p) : status;
    }
    t->kind = variable_index(p, 'X') >= 0 ? INPUT : variable_index(p, 'Y') >= 0 ? OTHER : NUMBER;
    if (t->kind == INPUT)
        return read_input(&t->input, p);
    if (t->kind == NUMBER && (p->length == 0 || !strchr("+-.0123456789", *p->at)))
        return unexpected(p, "a number, an input X_i or an output Y_i");
    crease_status status =
        t->kind == NUMBER ? crease_number_parse(t->value, p->at, p->length, p->err) : CREASE_OK;
    p->bytes_left -= crease_number_bytes(t->value);
    if (status == CREASE_OK && p->bytes_left < 0)
        status = crease_fail(p->err, CREASE_ELIMIT, "its numbers are past the limit of %zu MiB",
                             CREASE_VNNLIB_MAX_BYTES >> 20);
    if (status == CREASE_OK)
        advance(p);
    return status;
}

/* Records that `low` is at most `high`. */
static crease_status add_order(parser *p, const term *low, const term *high)
{
    if (low->kind != INPUT && high->kind != INPUT)
        return CREASE_OK;
    if (low->kind != NUMBER && high->kind != NUMBER)
        return refuse_constraint(p);
    p->bounds = crease_reserve(p->bounds, &p->capacity, p->count + 1, sizeof(bound));
    bound *added = p->bounds + p->count++;
    added->side = low->kind == INPUT ? 2 * low->input + 1 : 2 * high->input;
    fmpq_init(&added->value);
    fmpq_set(&added->value, low->kind == INPUT ? high->value : low->value);
    return CREASE_OK;
}

/* The rest of a chain of comparisons, each term against the next. */
static crease_status read_comparison(parser *p, bool rises, bool falls)
{
    term terms[2] = {{.value = {{0, 1}}}, {.value = {{0, 1}}}};
    crease_status status = read_term(terms, p);
    for (slong k = 1; status == CREASE_OK && (k == 1 || !accept(p, ")")); k++) {
        term *earlier = terms + (k - 1) % 2, *later = terms + k % 2;
        status = read_term(later, p);
        if (status == CREASE_OK && rises)
            status = add_order(p, earlier, later);
        if (status == CREASE_OK && falls)
            status = add_order(p, later, earlier);
    }
    fmpq_clear(terms[0].value);
    fmpq_clear(terms[1].value);
    return status;
}

static int tightest_first(const void *left, const void *right)
{
    const bound *a = left, *b = right;
    if (a->side != b->side)
        return a->side < b->side ? -1 : 1;
    return a->side % 2 ? fmpq_cmp(&a->value, &b->value) : fmpq_cmp(&b->value, &a->value);
}

/* Leaves, of the bounds from `first` on, the tightest of each side, in order. */
static void tighten(parser *p, slong first)
{
    if (p->count == first)
        return;
    qsort(p->bounds + first, (size_t)(p->count - first), sizeof(bound), tightest_first);
    slong kept = first + 1;
    for (slong k = kept; k < p->count; k++)
        if (p->bounds[k].side == p->bounds[kept - 1].side)
            fmpq_clear(&p->bounds[k].value);
        else
            p->bounds[kept++] = p->bounds[k];
    p->count = kept;
}

static void forget(parser *p, slong first)
{
    while (p->count > first)
        fmpq_clear(&p->bounds[--p->count].value);
}

static crease_status read_formula(parser *p);

static crease_status read_alternatives(parser *p)
{
    slong first = p->count;
    crease_status status = read_formula(p);
    tighten(p, first);
    for (slong end = p->count; status == CREASE_OK && !accept(p, ")"); forget(p, end)) {
        long line = p->line;
        status = read_formula(p);
        tighten(p, end);
        bool same = p->count - end == end - first;
        for (slong k = 0; same && k < end - first; k++)
            same = tightest_first(p->bounds + first + k, p->bounds + end + k) == 0;
        if (status == CREASE_OK && !same) {
            p->line = line;
            status = crease_fail(p->err, CREASE_EUNSUPPORTED,
                                 "the inputs lie in a union of different boxes; keep one "
                                 "alternative of the \"or\", or give each as --box LO:HI,...");
        }
    }
    return status;
}

static crease_status read_formula(parser *p)
{
    crease_status status = open_list(p);
    if (status != CREASE_OK)
        return status;
    if (accept(p, "<=") || accept(p, "<"))
        return read_comparison(p, true, false);
    if (accept(p, ">=") || accept(p, ">"))
        return read_comparison(p, false, true);
    if (accept(p, "="))
        return read_comparison(p, true, true);
    if (accept(p, "or"))
        return read_alternatives(p);
    if (!accept(p, "and"))
        return skip_list(p, p->depth);
    while (status == CREASE_OK && !accept(p, ")"))
        status = read_formula(p);
    return status;
}

static crease_status read_declaration(parser *p)
{
    if (variable_index(p, 'X') < 0 && variable_index(p, 'Y') < 0)
        return unexpected(p, "an input X_i or an output Y_i");
    slong input;
    crease_status status = read_input(&input, p);
    if (status == CREASE_OK && accept(p, "("))
        status = close_list(p);
    if (status == CREASE_OK && !accept(p, "Real"))
        status = unexpected(p, "\"Real\"");
    return status;
}

static crease_status read_command(parser *p)
{
    crease_status status = open_list(p);
    if (status != CREASE_OK)
        return status;
    if (accept(p, "set-logic") || accept(p, "set-info") || accept(p, "check-sat") ||
        accept(p, "get-model") || accept(p, "exit"))
        return skip_list(p, p->depth);
    if (accept(p, "assert"))
        status = read_formula(p);
    else if (accept(p, "declare-const") || accept(p, "declare-fun"))
        status = read_declaration(p);
    else
        return unexpected(p, "a command of VNN-LIB 1.0, \"declare-const\" or \"assert\",");
    return status == CREASE_OK ? close_list(p) : status;
}

static crease_status fill_box(crease_box *box, parser *p)
{
    tighten(p, 0);
    for (slong side = 0; side < 2 * box->dim; side++) {
        slong j = side / 2;
        if (side >= p->count || p->bounds[side].side != side)
            return crease_fail(p->err, CREASE_ESHAPE,
                               "it gives X_%ld no %s bound, and the network has %ld input%s", j,
                               side % 2 ? "upper" : "lower", box->dim, box->dim == 1 ? "" : "s");
        fmpq_set(side % 2 ? box->high + j : box->low + j, &p->bounds[side].value);
        if (side % 2 && fmpq_cmp(box->low + j, box->high + j) >= 0)
            return crease_fail(p->err, CREASE_EINPUT,
                               "the open box is empty: the lower bound of X_%ld is not below the "
                               "upper",
                               j);
    }
    return CREASE_OK;
}

crease_status crease_read_vnnlib(crease_box *box, const crease_source *source, crease_error *err)
{
    if (memchr(source->bytes, 0, source->size))
        return crease_fail(err, CREASE_EINPUT, "it is not text in ASCII or UTF-8");
    parser p = {.at = (const char *)source->bytes + crease_source_bom(source),
                .line = 1,
                .dim = box->dim,
                .bytes_left = CREASE_VNNLIB_MAX_BYTES,
                .err = err};
    advance(&p);
    crease_status status = CREASE_OK;
    while (status == CREASE_OK && p.length > 0)
        status = read_command(&p);
    if (status == CREASE_OK)
        status = fill_box(box, &p);
    else
        crease_error_locate(err, "line %ld", p.line);
    forget(&p, 0);
    flint_free(p.bounds);
    return status;
}

bool crease_vnnlib_named(const char *path)
{
    return crease_path_has_extension(path, ".vnnlib") ||
           crease_path_has_extension(path, ".vnnlib.gz");
}

crease_status crease_vnnlib_read_box(crease_box *box, const char *path, crease_error *err)
{
    crease_source source;
    crease_status status = crease_source_read(&source, path, CREASE_VNNLIB_MAX_BYTES, err);
    if (status == CREASE_OK) {
        status = crease_read_vnnlib(box, &source, err);
        if (status != CREASE_OK)
            crease_error_locate(err, "%s", path);
    }
    crease_source_clear(&source);
    return status;
}
