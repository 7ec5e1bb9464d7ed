/* crease-check: the checker of docs/certificate-format.md and docs/property-certificate-format.md.
 * It uses GMP and the C library, and shares no source with libcrease. The order to read in:
 * certificate.c, words.c, network.c, property.c, path.c, walk.c, evidence.c, report.c, main.c.
 * rough.c, sure.c and waist.c are a shortcut in doubles, which --exact turns off. kernel.c needs no
 * audit, since all of its answers are checked.
 *
 * A function that reads gives false once the certificate is rejected, with the reason in the
 * reader. */
#ifndef CHECKER_H
#define CHECKER_H

#include "check.h"

#include <stddef.h>
#include <string.h>

#include <gmp.h>

enum {
    MAX_INPUTS = 1024,
    MAX_NEURONS = 100000,
    MAX_INPUTS_TIMES_NEURONS = 1 << 22,
    MAX_CONDITIONS = 4096,
    MAX_WORD = 20000,
};
#define MAX_COUNT UINTMAX_C(999999999999999999)
#define NOWHERE SIZE_MAX

struct reader {
    FILE *file;
    char *word;       /* The first word not yet taken; empty at the end of a line. */
    uintmax_t number; /* Its value if it is a count, and otherwise more than any count. */
    int ahead;        /* The byte after it. */
    struct check_rejection at;
};

/* Signal 0 is the constant 1 here, so a signal's number is one more than in the file. A neuron's
 * output is its preactivation times the slope or times 1, so a term has two factors: [1] applies
 * to the preactivation of a positive neuron or to any other signal, and [0] otherwise. */
struct term {
    size_t signal;
    mpq_t weight;
    mpz_t factor[2]; /* See clear_denominators. */
};

struct rough_term {
    size_t signal;
    double factor[2];
};

/* A linear function of signals: a neuron, an output, a wall or a condition. */
struct function {
    size_t first_term, end_term;
    mpq_t slope;
    mpz_t scale;    /* Its form in integers is this positive number times the true one. */
    bool is_strict; /* For a condition. */
};

/* The neurons are the first functions, and the outputs follow. */
struct network {
    size_t inputs, layer_count, neuron_count, output_count, function_count, term_count;
    size_t layer_room, function_room, term_room, rough_room;
    size_t *widths;
    struct function *functions;
    struct term *terms;
    struct rough_term *rough_terms;
};

/* A run of functions. */
struct span {
    size_t first, end;
};

/* A domain, and the cases that are to be refuted on it. A certificate of counts has one, with no
 * cases. */
struct part {
    mpq_t *bounds; /* The low and the high end for each input, or NULL. */
    struct span walls, *cases;
    size_t bound_count, case_count, case_room;
};

struct checker {
    struct reader in;
    struct check_options options;
    bool stopped;
    bool is_closed; /* Version 2. */
    struct network net;
    struct part *parts;
    size_t part_count, part_room, min_dim;
    uintmax_t *cells; /* By dimension. Each leaf is a line of the file, so none overflows. */
};

enum condition { FREE, POSITIVE, VANISHING }; /* In a closed cell, POSITIVE allows zero. */

/* `side`, which is 1 or -1, times the form at a place on the path. */
struct row {
    size_t place;
    int side;
    enum condition condition;
};

struct entry {
    const struct function *function; /* NULL for the constant and the inputs. */
    int sign;
    bool is_split; /* Splits own the last rows of the cell, in the order of the path. */
};

/* What is decided at a node, in order, and its cell: the set of x at which each row meets its
 * condition. Each entry has a form of `size` numbers: form[0] + form[1] x_0 + form[2] x_1 + ... in
 * the inputs that are not fixed. It depends only on the entries before it. */
struct path {
    const struct network *net;
    size_t size, length, row_count, room;
    struct entry *entries;
    size_t *places; /* By signal, or NOWHERE while it is undecided. */
    size_t settled; /* Every signal before this one is decided. */
    struct row *rows;
    mpz_ptr forms;
    size_t exact_length; /* The forms in integers are up to date before this place. */
    bool is_exact;
    double *rough_forms, gamma; /* See rough.c. Spare forms follow the `room` places. */
    uintmax_t clock, *made_at;  /* By place, when its rough form was written. */
    struct basis *bases;        /* See sure.c. */
    bool *is_waist;             /* By layer; see waist.c. */
};

/* The rows that a step names, and room to compute with them. */
struct evidence {
    size_t *names, name_count;
    mpz_ptr matrix, solution;
    mpz_t sum;
};

/* certificate.c */
void checker_init(struct checker *checker, FILE *file, const struct check_options *options);
void checker_clear(struct checker *checker);
bool check_certificate(struct checker *checker);

/* memory.c: a new array is all zeros. */
void *new_array(size_t count, size_t size);
void *reserve(void *array, size_t *room, size_t needed, size_t size);
mpz_ptr new_integers(size_t count);
void free_integers(mpz_ptr integers, size_t count);

/* words.c */
bool reject(struct reader *in, const char *format, ...) __attribute__((format(printf, 2, 3)));
bool first_line(struct reader *in);
bool next_line(struct reader *in);
bool last_line(struct reader *in);
bool next_word(struct reader *in);
bool take_keyword(struct reader *in, const char *keyword);
bool take_count(uintmax_t *value, struct reader *in, uintmax_t low, uintmax_t high,
                const char *what);
bool take_size(size_t *value, struct reader *in, size_t low, size_t high, const char *what);
bool take_rational(mpq_t value, struct reader *in);
bool take_term(size_t *signal, mpq_t weight, struct reader *in);

static inline bool looking_at(const struct reader *in, const char *word)
{
    return memcmp(in->word, word, strlen(word) + 1) == 0;
}

/* network.c */
bool read_network(struct network *net, struct reader *in);
bool read_condition(struct network *net, struct reader *in, bool is_strict);
void add_wall(struct network *net, size_t input, mpq_srcptr bound, int side);
void network_clear(struct network *net);

/* property.c */
bool read_domain(struct checker *checker);
bool read_property(struct checker *checker);
void part_clear(struct part *part);

/* path.c */
void path_init(struct path *path, const struct checker *checker);
void path_clear(struct path *path);
void path_start(struct path *path, const struct part *part, bool is_closed);
bool path_push(struct path *path, size_t function);
void path_pop(struct path *path);
void path_add_row(struct path *path, int side, enum condition condition);
mpz_srcptr path_form(struct path *path, size_t place);

/* walk.c */
bool check_trees(struct checker *checker);

/* evidence.c */
bool proves_sign(struct evidence *evidence, struct path *path, size_t place, int sign,
                 bool is_closed);
bool proves_reach(struct evidence *evidence, struct path *path, size_t place, int sign);

/* rough.c */
double rough_number(mpq_srcptr value);
void rough_start(struct path *path);
void rough_derive(struct path *path, size_t place);

/* waist.c */
bool *find_waists(const struct network *net);
bool spans_a_waist(const struct evidence *evidence, const struct path *path, size_t place);

/* sure.c: if one of the last two is true, so is its counterpart in evidence.c. */
struct basis *new_bases(void);
bool surely_proves_sign(const struct evidence *evidence, const struct path *path, size_t place,
                        int sign);
bool surely_proves_reach(const struct evidence *evidence, const struct path *path, size_t place,
                         int sign);

/* kernel.c */
bool find_kernel(mpz_ptr solution, mpz_ptr matrix, size_t rows, size_t columns);
void guess_inverse(double *inverse, const double *matrix, size_t size);

/* report.c */
void report_acceptance(FILE *out, const struct checker *checker);
void report_rejection(FILE *out, const struct checker *checker);

/* The code in doubles is compiled for each small size, so that its loops become straight code. */
enum { MAX_ROUGH_SIZE = 16 };
#define SIZED static inline __attribute__((always_inline))
#ifdef __clang__ /* It unrolls those anyway, and with the pragma takes minutes over the others. */
#define EACH(i, size) for (size_t(i) = 0; (i) < (size); (i)++)
#else
#define EACH(i, size) _Pragma("GCC unroll 6") for (size_t(i) = 0; (i) < (size); (i)++)
#endif
#define BY_SIZE(size, function, ...)                                                               \
    ((size) == 4   ? function(__VA_ARGS__, 4)                                                      \
     : (size) == 5 ? function(__VA_ARGS__, 5)                                                      \
     : (size) == 6 ? function(__VA_ARGS__, 6)                                                      \
                   : function(__VA_ARGS__, size))

#define UP (1 + 0x1p-30)
#define NORM(form) ((form)[size])
#define ERROR(form) ((form)[size + 1])

static inline bool uses_doubles(const struct path *path)
{
    return !path->is_exact && path->size <= MAX_ROUGH_SIZE;
}

SIZED double *form_at(const struct path *path, size_t place, size_t size)
{
    return path->rough_forms + place * (size + 2);
}

#endif
