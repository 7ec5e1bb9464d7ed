/* What the parts of the ONNX reader share. */
#ifndef CREASE_FORMATS_ONNX_READER_H
#define CREASE_FORMATS_ONNX_READER_H

#include <jansson.h>

#include "base/fail.h"
#include "base/memory.h"
#include "formats/dtype.h"
#include "formats/lower/entries.h"
#include "formats/onnx/onnx.h"
#include "formats/onnx/schema.pb-c.h"

#define ONNX_ML_DOMAIN "ai.onnx.ml"
#define ONNX_RUNTIME_DOMAIN "com.microsoft"

typedef CreaseOnnx__Attribute onnx_attribute;
typedef CreaseOnnx__Node onnx_node;
typedef CreaseOnnx__Tensor onnx_tensor;

typedef struct {
    const CreaseOnnx__Graph *graph;
    const char *path;
    int64_t opset; /* 0 if the file does not say */
    bool imports_ml;
} onnx_model;

/* A named tensor of the graph. Nodes are referred to by index, with -1 for none. */
typedef struct onnx_wire {
    const char *name;
    slong producer;
    slong readers;             /* the needed nodes and the outputs that have yet to read it */
    const onnx_tensor *stored; /* a constant that is not decoded yet */
    crease_value value;
    crease_dtype type;
    int packed_bits;          /* of a narrow type, which `type` holds widened; else 0 */
    slong weighted_by;        /* the last matrix product or convolution since a crease */
    struct onnx_wire *logits; /* in a dropped tail, which has no value: what entered the tail */
    slong tail_start;         /* and the node by which it entered */
} onnx_wire;

/* wiring.c */

typedef struct {
    json_t *index; /* from names to places in `wires` */
    onnx_wire *wires;
    slong wire_count;
    slong *order; /* the nodes that the outputs need, each after those that it reads */
    slong needed;
} onnx_wiring;

/* Checks that each name is defined once and that there is no cycle. Clear wiring either way. */
crease_status crease_onnx_wiring_init(onnx_wiring *wiring, const CreaseOnnx__Graph *graph,
                                      crease_error *err);
void crease_onnx_wiring_clear(onnx_wiring *wiring);

/* NULL for an unknown name, such as the empty one of an input that is left out. */
onnx_wire *crease_onnx_wire(const onnx_wiring *wiring, const char *name);

typedef struct {
    char text[320];
} onnx_label;

/* How a node is named to the user: `Relu "/1/Relu"`, or `Relu node 3` if it has no name. */
onnx_label crease_onnx_label(const CreaseOnnx__Graph *graph, slong node);

/* One pass over the graph. */
typedef struct {
    const onnx_model *model;
    onnx_wiring wiring;
    crease_builder builder;
    slong rows; /* the samples that the one being lowered stands for: see batch.c. Else 1 */
    bool named_first_axis; /* by the node being lowered */
    char followers[512];   /* the operators dropped after the start of a tail, each as ", Name" */
} onnx_reader;

/* ports.c */

/* The size that the first axis of every input is fixed at, or 1. */
slong crease_onnx_batch_size(const onnx_reader *reader);

/* The inputs and the outputs of the network are those of the graph end to end, sample by sample. */
crease_status crease_onnx_lower_inputs(onnx_reader *reader, crease_error *err);
crease_status crease_onnx_lower_outputs(crease_net *net, onnx_reader *reader, crease_error *err);

/* tensor.c */

/* Finds an element type by ONNX's code for it. */
crease_status crease_onnx_type(crease_dtype *type, int64_t code, crease_error *err);
bool crease_onnx_is_float(crease_dtype type);

/* The same for the type and the packed bits of wire, where a stored tensor or a quantisation may
 * also have a narrow type. That is widened. */
crease_status crease_onnx_stored_type(onnx_wire *wire, int64_t code, crease_error *err);

/* Sets the value and the type of wire. If `infinite` is not NULL, the tensor may be one infinity,
 * which sets *infinite to its sign and reads as 0. */
crease_status crease_onnx_decode(onnx_wire *wire, int *infinite, onnx_reader *reader,
                                 const onnx_tensor *tensor, crease_error *err);

/* external.c: the `size` bytes of a tensor that lies beside the model, to be freed with
 * flint_free. */
crease_status crease_onnx_external(unsigned char **bytes, size_t size, const onnx_tensor *tensor,
                                   const char *model_path, crease_error *err);

/* step.c */

typedef struct onnx_step onnx_step;

enum {
    ONNX_WEIGHTS = 1,      /* named as the source of the next layer */
    ONNX_CREASE = 2,       /* makes neurons */
    ONNX_ML = 4,           /* belongs to ONNX_ML_DOMAIN */
    ONNX_LAZY = 8,         /* decodes its inputs after the first for itself */
    ONNX_ALL_OUTPUTS = 16, /* computes more than the first output */
    ONNX_CONSTANTS = 32,   /* is refused unless all its inputs are constant */
    ONNX_RUNTIME = 64      /* is known in ONNX_RUNTIME_DOMAIN too */
};

#define ONNX_MANY INT32_MAX

/* `attributes` lists all that the operator knows, each as "name:T ", where T is f for a float, i
 * an integer, s a string, t a tensor, F floats and I integers. Any other is refused. Tables end
 * with {0}. */
typedef struct {
    const char *name;
    crease_status (*lower)(onnx_step *step);
    slong variant; /* tells apart the operators that share `lower` */
    int least_inputs, most_inputs;
    const char *attributes;
    unsigned flags;
} onnx_operator;

extern const onnx_operator crease_onnx_affine_operators[], crease_onnx_constant_operators[],
    crease_onnx_crease_operators[], crease_onnx_index_operators[], crease_onnx_shape_operators[],
    crease_onnx_window_operators[], crease_onnx_einsum_operators[], crease_onnx_exact_operators[],
    crease_onnx_pick_operators[], crease_onnx_quantised_operators[], crease_onnx_reduce_operators[],
    crease_onnx_resize_operators[], crease_onnx_smooth_operators[];

/* One node being lowered. */
struct onnx_step {
    onnx_reader *reader;
    crease_builder *builder;
    const onnx_node *node;
    const onnx_operator *op;
    const crease_value *x; /* the first input */
    onnx_wire *out;        /* the first output, which starts with the type of the first input */
    crease_value *result;  /* its value */
    const char *label, *origin;
    int64_t *lists[4]; /* integers taken from inputs, freed after the step */
    int list_count;
    bool rounded; /* some constant, which the step will note */
    int curve;    /* being applied: see op_smooth.c */
    crease_error *err;
};

crease_status crease_onnx_lower_node(onnx_reader *reader, slong index, crease_error *err);

/* Starts the result as a copy of the first input. */
crease_status crease_onnx_pass(onnx_step *step);

/* tail.c */

/* Whether the node starts or continues a closing activation or classifier, and if so, drops it or
 * refuses it. */
bool crease_onnx_in_tail(const onnx_reader *reader, const onnx_node *node);
crease_status crease_onnx_drop(onnx_reader *reader, slong index, crease_error *err);

/* batch.c */

/* The shape of x in the file's model, where a variable has the rows of all the samples. */
crease_dims crease_onnx_whole_dims(const onnx_step *step, const crease_value *x);

/* Turns the shape that Reshape gives the whole batch into that of one sample. */
crease_status crease_onnx_sample_dims(crease_dims *dims, const onnx_step *step);

/* Fails unless the node just lowered treats the samples alike and apart. */
crease_status crease_onnx_check_rows(const onnx_step *step);

/* folding.c */

/* Rounds x to the nearest number of a type of floats, ties to even, or towards zero for integers.
 * Returns false on overflow. */
bool crease_onnx_nearest(fmpq_t result, const fmpq_t x, crease_dtype type);

/* The nearest integer, ties to even. */
void crease_onnx_nearest_integer(fmpq_t result, const fmpq_t x);

/* crease_onnx_nearest in place, to the type of the result. The step then notes any rounding of a
 * float. */
crease_status crease_onnx_round(fmpq_t x, onnx_step *step);

/* An entry of input `index` as a runtime holds it, for an operator that jumps: exact arithmetic on
 * constants may end just short of the integer that a float reaches. */
crease_status crease_onnx_held(fmpq_t result, const fmpq_t x, const onnx_step *step, size_t index);

/* The bits in the significand of a type of floats. */
slong crease_onnx_precision(crease_dtype type);

/* An entry of a result from those of two constants. result starts as 0. */
typedef crease_status onnx_function(fmpq_t result, const fmpq_t a, const fmpq_t b, onnx_step *step);

/* Entry by entry, broadcasting. A NULL b is 0. Each call of the function counts as `cost` steps. */
crease_status crease_onnx_map(crease_value *result, onnx_step *step, onnx_function *function,
                              slong cost, const crease_value *a, const crease_value *b);

/* Replaces the result, a constant, by its crease_onnx_round. */
crease_status crease_onnx_round_result(onnx_step *step);

/* op_smooth.c: a function such as mpfr_exp of each entry of a constant, rounded. */
typedef enum { ONNX_SQRT, ONNX_EXP, ONNX_LOG } onnx_curve;
crease_status crease_onnx_curve(crease_value *result, onnx_step *step, onnx_curve curve,
                                const crease_value *x);

/* operands.c */

crease_status crease_onnx_check_attributes(const onnx_step *step);

/* Each is NULL where the node has no such thing. */
const onnx_attribute *crease_onnx_attribute(const onnx_step *step, const char *name);
onnx_wire *crease_onnx_input(const onnx_step *step, size_t index);
const crease_value *crease_onnx_operand(const onnx_step *step, size_t index);

int64_t crease_onnx_integer(const onnx_step *step, const char *name, int64_t fallback);
crease_status crease_onnx_number(fmpq_t value, const onnx_step *step, const char *name,
                                 float fallback);

/* An attribute of one or more floats as a constant vector. */
crease_status crease_onnx_vector(crease_value *result, const onnx_step *step,
                                 const onnx_attribute *attribute);

/* The place of a string attribute in `choices`, which ends with NULL. The default is the first. */
crease_status crease_onnx_choice(int *index, const onnx_step *step, const char *name,
                                 const char *const *choices);

crease_status crease_onnx_check_constant(const onnx_step *step, size_t index);

/* Fails if the file does not give its opset, for a node whose meaning changed in `version`. */
crease_status crease_onnx_opset_before(bool *before, const onnx_step *step, int64_t version);

/* A constant input of one entry. Leaves value alone if the input is left out. */
crease_status crease_onnx_scalar(fmpq_t value, const onnx_step *step, size_t index);

typedef struct {
    bool given;
    slong count;
    const int64_t *at;
} onnx_list;

/* The integers that are the attribute `name` in some opsets and input `index` in others. Index 0
 * stands for no input unless name is NULL. */
crease_status crease_onnx_list(onnx_list *list, onnx_step *step, const char *name, size_t index);

/* A list as a shape, whose sizes are not checked. */
crease_status crease_onnx_dims(crease_dims *dims, onnx_list list, crease_error *err);

/* An input as a shape, likewise. */
crease_status crease_onnx_shape(crease_dims *dims, onnx_step *step, size_t index);

/* An axis of a tensor of the given rank, counted from the end if negative. */
crease_status crease_onnx_axis(int *axis, const onnx_step *step, int64_t given, int rank);

/* Different axes, one for each entry of list, or all `rank` of them if it is not given. */
crease_status crease_onnx_axes(crease_dims *axes, const onnx_step *step, onnx_list list, int rank);

#endif
