/* Closed forms, in big integers, for what a network of a given shape can have. A shape that is
 * not valid, or a negative size, gives 0. A NULL result is left alone. */
#ifndef CREASE_BOUNDS_H
#define CREASE_BOUNDS_H

#include <crease/number.h>

CREASE_BEGIN_DECLS

/* A dense ReLU network's inputs and hidden widths, all at least 1. widths is borrowed. */
typedef struct {
    slong dim, layers;
    const slong *widths;
} crease_architecture;

/* Whether shape is as described above. False for NULL. */
bool crease_architecture_is_valid(const crease_architecture *shape);

/* One layer of `width` neurons in general position on R^dim, which no single layer exceeds: its
 * regions, its cells of dimension k <= dim, and its average degree. Time: O(min(dim, width))
 * operations on big integers. */
void crease_shallow_regions(fmpz_t regions, slong dim, slong width);
void crease_shallow_cells(fmpz_t cells, slong dim, slong width, slong k);
void crease_shallow_average_degree(fmpq_t average, slong dim, slong width);

/* The number of weights and biases, with `outputs` affine outputs. */
void crease_parameter_count(fmpz_t parameters, const crease_architecture *shape, slong outputs);

/* Upper bounds on the regions, by Montufar (2017) and by Serra, Tjandraatmadja and Ramalingam
 * (2018). The second is never larger. Neither covers skips or non-zero slopes. Time:
 * O(min(dim, width)) operations on big integers for each layer. */
void crease_bound_montufar_2017(fmpz_t regions, const crease_architecture *shape);
void crease_bound_serra_2018(fmpz_t regions, const crease_architecture *shape);

/* A number of regions that some network of the shape reaches, by Montufar, Pascanu, Cho and
 * Bengio (2014). Returns false, changing nothing, if the shape is not valid or a layer before the
 * last is narrower than the input, which the construction needs. */
bool crease_bound_montufar_2014(fmpz_t regions, const crease_architecture *shape);

/* The product of (width + 1) over the layers, less 1: the bound on the graph's diameter. */
void crease_bound_diameter(fmpz_t diameter, const crease_architecture *shape);

/* An upper bound on the average degree: log2 of Serra's bound, rounded up to a multiple of 10^-4.
 */
void crease_bound_degree_log(fmpq_t average, const crease_architecture *shape);

/* An upper bound on the average degree of a generic network, with any widths, slopes and skips:
 * 2 dim layers - 4, or 2 dim for one layer or at most two inputs. */
void crease_bound_degree_depth(fmpz_t average, slong dim, slong layers);

CREASE_END_DECLS

#endif
