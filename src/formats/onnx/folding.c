/* Computing with constants: entry by entry, and in the precision of their type. */
#include "formats/onnx/reader.h"

/* Numbers of `precision` bits below 2^most, which are multiples of 2^least. */
typedef struct {
    slong precision, least, most;
} float_format;

static float_format format_of(crease_dtype type)
{
    return type == CREASE_F16    ? (float_format){11, -24, 16}
           : type == CREASE_BF16 ? (float_format){8, -133, 128}
           : type == CREASE_F32  ? (float_format){24, -149, 128}
                                 : (float_format){53, -1074, 1024};
}

/* Rounds x to the nearest number of the format, ties to even. Returns false on overflow. */
static bool round_to(fmpq_t result, const fmpq_t x, float_format format)
{
    mpfr_t rounded;
    mpfr_init2(rounded, format.precision);
    int direction = fmpq_get_mpfr(rounded, x, MPFR_RNDN);
    mpfr_exp_t emin = mpfr_get_emin(), emax = mpfr_get_emax();
    mpfr_set_emin(format.least + 1);
    mpfr_set_emax(format.most);
    mpfr_subnormalize(rounded, mpfr_check_range(rounded, direction, MPFR_RNDN), MPFR_RNDN);
    mpfr_set_emin(emin);
    mpfr_set_emax(emax);
    bool finite = crease_number_set_double(result, mpfr_get_d(rounded, MPFR_RNDN));
    mpfr_clear(rounded);
    return finite;
}

slong crease_onnx_precision(crease_dtype type)
{
    return format_of(type).precision;
}

bool crease_onnx_nearest(fmpq_t result, const fmpq_t x, crease_dtype type)
{
    if (crease_onnx_is_float(type))
        return round_to(result, x, format_of(type));
    fmpz_tdiv_q(fmpq_numref(result), fmpq_numref(x), fmpq_denref(x));
    fmpz_one(fmpq_denref(result));
    return true;
}

void crease_onnx_nearest_integer(fmpq_t result, const fmpq_t x)
{
    fmpq_add(result, x, &(const fmpq){1, 2});
    bool tie = fmpz_is_one(fmpq_denref(result));
    fmpz *whole = fmpq_numref(result);
    fmpz_fdiv_q(whole, whole, fmpq_denref(result));
    fmpz_sub_ui(whole, whole, tie && fmpz_is_odd(whole));
    fmpz_one(fmpq_denref(result));
}

static crease_status overflows(const onnx_step *step)
{
    return crease_fail(step->err, CREASE_EINPUT, "an entry becomes infinite");
}

crease_status crease_onnx_round(fmpq_t x, onnx_step *step)
{
    fmpq_t rounded;
    fmpq_init(rounded);
    bool finite = crease_onnx_nearest(rounded, x, step->out->type);
    step->rounded |= crease_onnx_is_float(step->out->type) && !fmpq_equal(rounded, x);
    fmpq_swap(x, rounded);
    fmpq_clear(rounded);
    return finite ? CREASE_OK : overflows(step);
}

crease_status crease_onnx_held(fmpq_t result, const fmpq_t x, const onnx_step *step, size_t index)
{
    const onnx_wire *wire = crease_onnx_input(step, index);
    return !wire || crease_onnx_nearest(result, x, wire->type) ? CREASE_OK : overflows(step);
}

crease_status crease_onnx_map(crease_value *result, onnx_step *step, onnx_function *function,
                              slong cost, const crease_value *a, const crease_value *b)
{
    crease_form zero = {.bias = {{0, 1}}};
    const crease_value none = {.size = 1, .at = &zero}, *second = b ? b : &none;
    crease_dims dims;
    crease_value made = {0};
    crease_status status = crease_dims_broadcast(&dims, a->dims, second->dims, step->err);
    if (status == CREASE_OK)
        status = crease_lower_constant(&made, step->builder, dims, NULL, step->err);
    if (status == CREASE_OK)
        status = crease_builder_spend(step->builder, 0, cost * made.size, step->err);
    for (slong i = 0; status == CREASE_OK && i < made.size; i++) {
        status = function(made.at[i].bias, a->at[crease_dims_source(a->dims, dims, i)].bias,
                          second->at[crease_dims_source(second->dims, dims, i)].bias, step);
        if (status == CREASE_OK)
            status = crease_entry_pay(step->builder, made.at + i, 1, step->err);
    }
    return crease_value_deliver(result, step->builder, &made, status);
}

static crease_status rounded_entry(fmpq_t result, const fmpq_t x, const fmpq_t unused,
                                   onnx_step *step)
{
    (void)unused;
    fmpq_set(result, x);
    return crease_onnx_round(result, step);
}

crease_status crease_onnx_round_result(onnx_step *step)
{
    return crease_onnx_map(step->result, step, rounded_entry, 1, step->result, NULL);
}
