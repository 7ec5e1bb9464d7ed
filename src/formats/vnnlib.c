/* Parsing VNN-LIB. Terms become linear forms, and negations are pushed down into them. */
#include "formats/vnnlib.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/fail.h"
#include "base/memory.h"
#include "formats/lower/entries.h"

#define BLANKS " \t\r\n\f"

/* The current token is the `length` bytes at `at`; it is empty at the end of the text. */
typedef struct {
    const char *at;
    size_t length;
    long line;
    int depth;
    slong bytes_left; /* never refunded, so it bounds the work too */
    crease_assertions *assertions;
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
    if (p->depth > CREASE_PROPERTY_MAX_DEPTH)
        return crease_fail(p->err, CREASE_ELIMIT, "nested past the limit of %d levels",
                           CREASE_PROPERTY_MAX_DEPTH);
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

/* Passes over X_i or Y_j, and gives its number as a variable of the forms. */
static crease_status read_variable(slong *variable, parser *p)
{
    slong input = variable_index(p, 'X'), output = variable_index(p, 'Y');
    slong inputs = p->assertions->inputs;
    if (input >= inputs)
        return crease_fail(p->err, CREASE_ESHAPE, "it has X_%ld, but the network has %ld input%s",
                           input, inputs, inputs == 1 ? "" : "s");
    slong outputs = p->assertions->outputs;
    if (outputs != CREASE_IGNORE_OUTPUTS && output >= outputs)
        return crease_fail(p->err, CREASE_ESHAPE, "it has Y_%ld, but the network has %ld output%s",
                           output, outputs, outputs == 1 ? "" : "s");
    p->assertions->inputs_named = FLINT_MAX(p->assertions->inputs_named, input + 1);
    *variable = input >= 0 ? input : inputs + output;
    advance(p);
    return CREASE_OK;
}

static bool at_variable(const parser *p)
{
    return variable_index(p, 'X') >= 0 || variable_index(p, 'Y') >= 0;
}

/* Passes over the rest of the innermost list, which may not mention an input. */
static crease_status skip_list(parser *p)
{
    for (int depth = p->depth; p->depth >= depth; advance(p)) {
        if (p->length == 0)
            return unexpected(p, "\")\"");
        if (variable_index(p, 'X') >= 0)
            return crease_fail(p->err, CREASE_EUNSUPPORTED,
                               "not a box: the condition on %.*s is not linear", (int)p->length,
                               p->at);
    }
    return CREASE_OK;
}

static crease_status pay(parser *p, const crease_form *form)
{
    slong longest = crease_number_bytes(form->bias);
    p->bytes_left -= longest + (slong)sizeof(crease_condition);
    for (slong k = 0; k < form->length; k++) {
        longest = FLINT_MAX(longest, crease_number_bytes(form->weight + k));
        p->bytes_left -= crease_number_bytes(form->weight + k) + (slong)sizeof(slong);
    }
    if (p->bytes_left < 0 || longest > CREASE_VNNLIB_MAX_NUMBER_BYTES)
        return crease_fail(p->err, CREASE_ELIMIT,
                           "its numbers are past the limit of %ld KiB each or %ld MiB in all",
                           CREASE_VNNLIB_MAX_NUMBER_BYTES >> 10, CREASE_VNNLIB_MAX_WORK >> 20);
    return CREASE_OK;
}

static const fmpq zero = {0, 1}, one = {1, 1}, minus_one = {-1, 1};

/* Sets result, which may be either form, to s a + t b. */
static crease_status combine(crease_form *result, parser *p, const fmpq_t s, const crease_form *a,
                             const fmpq_t t, const crease_form *b)
{
    crease_form sum;
    crease_form_init(&sum);
    crease_form_push(&sum, 0, s);
    crease_form_push(&sum, 1, t);
    crease_form_substitute(&sum, &sum, (const crease_form[]){*a, *b});
    crease_form_set(result, &sum);
    crease_form_clear(&sum);
    return pay(p, result);
}

static crease_status read_term(crease_form *term, parser *p);

/* The sum of up to 2^level terms. Adding in pairs keeps a long sum from taking quadratic time. */
static crease_status read_sum(crease_form *sum, parser *p, int level)
{
    crease_status status = read_term(sum, p);
    for (int k = 0; status == CREASE_OK && k < level && !at_word(p, ")"); k++) {
        crease_form more;
        crease_form_init(&more);
        status = read_sum(&more, p, k);
        if (status == CREASE_OK)
            status = combine(sum, p, &one, sum, &one, &more);
        crease_form_clear(&more);
    }
    return status;
}

/* Takes the next operands of `operation` into term, which holds those before. */
static crease_status read_operands(crease_form *term, crease_form *next, parser *p, char operation)
{
    bool adds = operation == '+' || operation == '-';
    crease_status status = read_sum(next, p, adds ? FLINT_BITS : 0);
    if (status != CREASE_OK)
        return status;
    if (adds)
        return combine(term, p, &one, term, operation == '+' ? &one : &minus_one, next);
    if (next->length > 0)
        return operation == '*' && term->length == 0
                   ? combine(term, p, &zero, term, term->bias, next)
                   : CREASE_EUNSUPPORTED;
    if (operation == '/' && fmpq_is_zero(next->bias))
        return crease_fail(p->err, CREASE_EINPUT, "it divides by zero");
    if (operation == '/')
        fmpq_inv(next->bias, next->bias);
    return combine(term, p, next->bias, term, &zero, next);
}

static crease_status read_arithmetic(crease_form *term, parser *p)
{
    char operation = *p->at;
    if (!accept(p, "+") && !accept(p, "-") && !accept(p, "*") && !accept(p, "/"))
        return CREASE_EUNSUPPORTED;
    crease_status status = read_term(term, p);
    if (status == CREASE_OK && operation == '-' && at_word(p, ")"))
        status = combine(term, p, &minus_one, term, &zero, term);
    while (status == CREASE_OK && !accept(p, ")")) {
        crease_form next;
        crease_form_init(&next);
        status = read_operands(term, &next, p, operation);
        crease_form_clear(&next);
    }
    return status;
}

/* term starts as 0. If it is not linear, yields CREASE_EUNSUPPORTED without a message. */
static crease_status read_term(crease_form *term, parser *p)
{
    crease_status status;
    if (at_word(p, "(")) {
        status = open_list(p);
        return status == CREASE_OK ? read_arithmetic(term, p) : status;
    }
    if (at_variable(p)) {
        slong variable;
        status = read_variable(&variable, p);
        if (status == CREASE_OK)
            crease_form_push(term, variable, &one);
        return status;
    }
    if (p->length == 0 || !strchr("+-.0123456789", *p->at))
        return unexpected(p, "a number, an input X_i or an output Y_i");
    status = crease_number_parse(term->bias, p->at, p->length, p->err);
    if (status == CREASE_OK)
        status = pay(p, term);
    if (status == CREASE_OK)
        advance(p);
    return status;
}

/* Appends a condition without parts, and returns its index. */
static slong add_condition(parser *p, crease_condition_kind kind)
{
    crease_assertions *assertions = p->assertions;
    assertions->conditions = crease_reserve(assertions->conditions, &assertions->capacity,
                                            assertions->count + 1, sizeof(crease_condition));
    crease_condition *added = assertions->conditions + assertions->count++;
    *added = (crease_condition){.kind = kind, .line = p->line, .end = assertions->count};
    crease_form_init(&added->form);
    p->bytes_left -= (slong)sizeof *added;
    return assertions->count - 1;
}

/* Makes parts of a condition all that were added after it. */
static void close_condition(const parser *p, slong index)
{
    p->assertions->conditions[index].end = p->assertions->count;
}

static void drop_conditions(crease_assertions *assertions, slong first)
{
    while (assertions->count > first)
        crease_form_clear(&assertions->conditions[--assertions->count].form);
}

typedef struct {
    const char *symbol;
    bool rises, falls, strict;
} relation;

static crease_status add_order(parser *p, const crease_form *low, const crease_form *high,
                               bool strict, bool negated)
{
    slong index = add_condition(p, strict != negated ? CREASE_ABOVE_ZERO : CREASE_AT_LEAST_ZERO);
    return combine(&p->assertions->conditions[index].form, p, &one, negated ? low : high,
                   &minus_one, negated ? high : low);
}

/* The rest of a chain of comparisons, each term against the next. */
static crease_status read_chain(parser *p, relation compared, bool negated)
{
    slong chain = add_condition(p, negated ? CREASE_ANY_OF : CREASE_ALL_OF);
    crease_form terms[2];
    crease_form_init(terms);
    crease_status status = read_term(terms, p);
    slong k = 1;
    for (; status == CREASE_OK && (k == 1 || !accept(p, ")")); k++) {
        crease_form *earlier = terms + (k - 1) % 2, *later = terms + k % 2;
        crease_form_init(later);
        status = read_term(later, p);
        if (status == CREASE_OK && compared.rises)
            status = add_order(p, earlier, later, compared.strict, negated);
        if (status == CREASE_OK && compared.falls)
            status = add_order(p, later, earlier, compared.strict, negated);
        crease_form_clear(earlier);
    }
    crease_form_clear(terms + (k - 1) % 2);
    close_condition(p, chain);
    return status;
}

/* The rest of a list that is no connective. */
static crease_status read_comparison(parser *p, bool negated)
{
    static const relation relations[] = {{"<=", true, false, false}, {"<", true, false, true},
                                         {">=", false, true, false}, {">", false, true, true},
                                         {"=", true, true, false},   {"==", true, true, false}};
    parser start = *p;
    slong first = p->assertions->count;
    crease_status status = CREASE_EUNSUPPORTED;
    for (size_t k = 0; p->at == start.at && k < sizeof relations / sizeof *relations; k++)
        if (accept(p, relations[k].symbol))
            status = read_chain(p, relations[k], negated);
    if (status != CREASE_EUNSUPPORTED)
        return status;
    start.bytes_left = p->bytes_left;
    *p = start;
    if (p->assertions->outputs != CREASE_IGNORE_OUTPUTS)
        return crease_fail(p->err, status, "the condition \"(%.*s\" is not linear",
                           (int)FLINT_MIN(strcspn(p->at, "\r\n;"), 60), p->at);
    drop_conditions(p->assertions, first);
    add_condition(p, CREASE_ALL_OF);
    return skip_list(p);
}

static crease_status read_formula(parser *p, bool negated);

static crease_status read_implication(parser *p, bool negated)
{
    slong index = add_condition(p, negated ? CREASE_ALL_OF : CREASE_ANY_OF);
    crease_status status = read_formula(p, !negated);
    if (status == CREASE_OK)
        status = read_formula(p, negated);
    close_condition(p, index);
    return status == CREASE_OK ? close_list(p) : status;
}

static crease_status read_formula(parser *p, bool negated)
{
    if (p->bytes_left < 0)
        return pay(p, &p->assertions->conditions->form);
    if (at_word(p, "true") || at_word(p, "false")) {
        add_condition(p, at_word(p, "true") != negated ? CREASE_ALL_OF : CREASE_ANY_OF);
        advance(p);
        return CREASE_OK;
    }
    crease_status status = open_list(p);
    if (status != CREASE_OK)
        return status;
    if (accept(p, "not")) {
        status = read_formula(p, !negated);
        return status == CREASE_OK ? close_list(p) : status;
    }
    if (accept(p, "=>"))
        return read_implication(p, negated);
    bool all = at_word(p, "and");
    if (!all && !at_word(p, "or"))
        return read_comparison(p, negated);
    slong index = add_condition(p, all != negated ? CREASE_ALL_OF : CREASE_ANY_OF);
    for (advance(p); status == CREASE_OK && !accept(p, ")");)
        status = read_formula(p, negated);
    close_condition(p, index);
    return status;
}

static crease_status read_declaration(parser *p)
{
    if (!at_variable(p))
        return unexpected(p, "an input X_i or an output Y_i");
    p->assertions->declares = true;
    slong variable;
    crease_status status = read_variable(&variable, p);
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
        return skip_list(p);
    if (accept(p, "assert"))
        status = read_formula(p, false);
    else if (accept(p, "declare-const") || accept(p, "declare-fun"))
        status = read_declaration(p);
    else
        return unexpected(p, "a command of VNN-LIB 1.0, \"declare-const\" or \"assert\",");
    return status == CREASE_OK ? close_list(p) : status;
}

crease_status crease_assertions_parse(crease_assertions *assertions, const crease_source *source,
                                      slong inputs, slong outputs, crease_error *err)
{
    *assertions = (crease_assertions){.inputs = inputs, .outputs = outputs};
    if (memchr(source->bytes, 0, source->size))
        return crease_fail(err, CREASE_EINPUT, "it is not text in ASCII or UTF-8");
    parser p = {.at = (const char *)source->bytes + crease_source_bom(source),
                .line = 1,
                .bytes_left = CREASE_VNNLIB_MAX_WORK,
                .assertions = assertions,
                .err = err};
    advance(&p);
    slong whole = add_condition(&p, CREASE_ALL_OF);
    crease_status status = CREASE_OK;
    while (status == CREASE_OK && p.length > 0)
        status = read_command(&p);
    close_condition(&p, whole);
    return status == CREASE_OK ? status : crease_fail_at(err, status, "line %ld", p.line);
}

void crease_assertions_clear(crease_assertions *assertions)
{
    drop_conditions(assertions, 0);
    flint_free(assertions->conditions);
}

slong crease_condition_bound(fmpq *value, const crease_condition *condition, slong inputs)
{
    const crease_form *form = &condition->form;
    if (form->length != 1 || form->signal[0] >= inputs)
        return -1;
    if (value) {
        fmpq_div(value, form->bias, form->weight);
        fmpq_neg(value, value);
    }
    return 2 * form->signal[0] + (fmpq_sgn(form->weight) < 0);
}
