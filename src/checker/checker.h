/* crease-check: the checker of docs/certificate-format.md. It uses GMP and the C library, and
 * shares no source with libcrease. The order to read in: certificate.c, words.c, network.c, walk.c,
 * evidence.c, main.c. kernel.c needs no audit, since evidence.c checks all of its answers.
 *
 * A function that returns bool gives false once the certificate is rejected, with the reason in
 * the reader. Running out of memory aborts, here as in GMP. */
#ifndef CHECKER_H
#define CHECKER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

#include <gmp.h>

enum {
    MAX_INPUTS = 1024,
    MAX_NEURONS = 100000,
    MAX_INPUTS_TIMES_NEURONS = 1 << 22,
    MAX_WORD = 20000,
};
#define MAX_COUNT UINTMAX_C(999999999999999999)

struct reader {
    FILE *file;
    uintmax_t line;
    char *word; /* The first word not yet taken; empty at the end of a line. */
    char reason[200];
};

/* Signal 0 is the constant 1 here, so a signal's number is one more than in the file. */
struct term {
    size_t signal;
    mpq_t weight; /* An integer once the neuron has been read: see clear_denominators. */
};

struct neuron {
    size_t first_term, end_term;
    mpq_t slope;
    mpz_t scale; /* The walk holds the neuron's output times this positive number. */
};

struct network {
    size_t inputs, layer_count, neuron_count, term_count, bound_count;
    size_t layer_room, neuron_room, term_room;
    size_t *widths;
    struct neuron *neurons;
    struct term *terms;
    mpq_t *bounds; /* The low and the high end for each input, or none. */
};

enum condition { FREE, POSITIVE, VANISHING };

/* The cell is the set of x at which each row meets its condition. A row, like every form, is
 * size = inputs + 1 integers: the function form[0] + form[1] x_0 + form[2] x_1 + ... */
struct cell {
    size_t size, row_count;
    mpz_ptr rows;
    enum condition *conditions;
};

/* The rows that a step names, and room to compute with them. */
struct evidence {
    size_t *names, name_count;
    mpz_ptr matrix, solution;
    mpz_t sum;
};

struct checker {
    struct reader in;
    struct network net;
    size_t min_dim;
    uintmax_t *cells; /* By dimension. Each leaf is a line of the file, so none overflows. */
};

/* certificate.c */
void checker_init(struct checker *checker, FILE *file);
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
bool looking_at(const struct reader *in, const char *word);
bool take_keyword(struct reader *in, const char *keyword);
bool take_count(uintmax_t *value, struct reader *in, uintmax_t low, uintmax_t high,
                const char *what);
bool take_size(size_t *value, struct reader *in, size_t low, size_t high, const char *what);
bool take_rational(mpq_t value, struct reader *in);
bool take_term(size_t *signal, mpq_t weight, struct reader *in);

/* network.c */
bool read_network(struct network *net, struct reader *in);
void network_clear(struct network *net);

/* walk.c */
bool check_tree(struct checker *checker);

/* evidence.c */
bool proves_sign(struct evidence *evidence, const struct cell *cell, mpz_srcptr form, int sign);
bool proves_reach(struct evidence *evidence, const struct cell *cell, mpz_srcptr form);

/* kernel.c */
bool find_kernel(mpz_ptr solution, mpz_ptr matrix, size_t rows, size_t columns);

#endif
