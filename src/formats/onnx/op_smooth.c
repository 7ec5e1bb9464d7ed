/* ONNX's curved functions, which are read only on constants. Each is evaluated with PRECISION bits
 * and rounded to the type of its result. */
#include "formats/onnx/reader.h"

#include <string.h>

enum { PRECISION = 192, COST = 256 };

/* These continue onnx_curve. */
enum {
    SIN = ONNX_LOG + 1,
    COS,
    TAN,
    ASIN,
    ACOS,
    ATAN,
    SINH,
    COSH,
    TANH,
    ASINH,
    ACOSH,
    ATANH,
    ERF,
    SIGMOID,
    SOFTPLUS,
    SOFTSIGN,
    SWISH,
    HARDSWISH,
    MISH,
    GELU,
    ELU,
    SELU,
    CELU,
    POW
};

static int (*const plain[])(mpfr_ptr, mpfr_srcptr, mpfr_rnd_t) = {
    [ONNX_SQRT] = mpfr_sqrt, [ONNX_EXP] = mpfr_exp, [ONNX_LOG] = mpfr_log, [SIN] = mpfr_sin,
    [COS] = mpfr_cos,        [TAN] = mpfr_tan,      [ASIN] = mpfr_asin,    [ACOS] = mpfr_acos,
    [ATAN] = mpfr_atan,      [SINH] = mpfr_sinh,    [COSH] = mpfr_cosh,    [TANH] = mpfr_tanh,
    [ASINH] = mpfr_asinh,    [ACOSH] = mpfr_acosh,  [ATANH] = mpfr_atanh,  [ERF] = mpfr_erf};

static double setting(const onnx_step *step, const char *name, float fallback)
{
    const onnx_attribute *attribute = crease_onnx_attribute(step, name);
    return attribute ? attribute->f : fallback;
}

/* 1 / (1 + exp(-rate x)) */
static void sigmoid(mpfr_t y, const mpfr_t x, double rate)
{
    mpfr_mul_d(y, x, -rate, MPFR_RNDN);
    mpfr_exp(y, y, MPFR_RNDN);
    mpfr_add_ui(y, y, 1, MPFR_RNDN);
    mpfr_ui_div(y, 1, y, MPFR_RNDN);
}

static void softplus(mpfr_t y, const mpfr_t x)
{
    mpfr_exp(y, x, MPFR_RNDN);
    mpfr_log1p(y, y, MPFR_RNDN);
}

/* gain x for x > 0, and else gain alpha (exp(x / width) - 1). */
static void exponential_unit(mpfr_t y, const mpfr_t x, double alpha, double width, double gain)
{
    mpfr_div_d(y, x, width, MPFR_RNDN);
    mpfr_expm1(y, y, MPFR_RNDN);
    mpfr_mul_d(y, y, alpha, MPFR_RNDN);
    mpfr_mul_d(y, mpfr_sgn(x) > 0 ? x : y, gain, MPFR_RNDN);
}

/* The normal distribution function, or its approximation by tanh. */
static void gauss(mpfr_t y, const mpfr_t x, const onnx_step *step)
{
    const onnx_attribute *kind = crease_onnx_attribute(step, "approximate");
    if (kind && strcmp(kind->s, "tanh") == 0) {
        mpfr_pow_ui(y, x, 3, MPFR_RNDN);
        mpfr_mul_d(y, y, 0.044715, MPFR_RNDN);
        mpfr_add(y, y, x, MPFR_RNDN);
        sigmoid(y, y, 1.5957691216057308); /* sqrt(8 / pi) */
        return;
    }
    mpfr_sqrt_ui(y, 2, MPFR_RNDN);
    mpfr_div(y, x, y, MPFR_RNDN);
    mpfr_neg(y, y, MPFR_RNDN);
    mpfr_erfc(y, y, MPFR_RNDN);
    mpfr_div_ui(y, y, 2, MPFR_RNDN);
}

/* The activations that are x times something. */
static void gate(mpfr_t y, const mpfr_t x, const onnx_step *step)
{
    if (step->curve == SWISH) {
        sigmoid(y, x, setting(step, "alpha", 1));
    } else if (step->curve == GELU) {
        gauss(y, x, step);
    } else if (step->curve == MISH) {
        softplus(y, x);
        mpfr_tanh(y, y, MPFR_RNDN);
    } else if (step->curve == SOFTSIGN) {
        mpfr_abs(y, x, MPFR_RNDN);
        mpfr_add_ui(y, y, 1, MPFR_RNDN);
        mpfr_ui_div(y, 1, y, MPFR_RNDN);
    } else {
        mpfr_add_ui(y, x, 3, MPFR_RNDN);
        mpfr_div_ui(y, y, 6, MPFR_RNDN);
        if (mpfr_cmp_si(x, -3) < 0 || mpfr_cmp_si(x, 3) > 0)
            mpfr_set_ui(y, mpfr_sgn(x) > 0, MPFR_RNDN);
    }
    mpfr_mul(y, y, x, MPFR_RNDN);
}

/* y holds the second operand at first. */
static void evaluate(mpfr_t y, const mpfr_t x, const onnx_step *step)
{
    double alpha = setting(step, "alpha", step->curve == SELU ? 1.67326319F : 1);
    if (step->curve <= ERF)
        plain[step->curve](y, x, MPFR_RNDN);
    else if (step->curve == POW)
        mpfr_pow(y, x, y, MPFR_RNDN);
    else if (step->curve == SIGMOID)
        sigmoid(y, x, 1);
    else if (step->curve == SOFTPLUS)
        softplus(y, x);
    else if (step->curve < ELU)
        gate(y, x, step);
    else
        exponential_unit(y, x, alpha, step->curve == CELU ? alpha : 1,
                         step->curve == SELU ? setting(step, "gamma", 1.05070102F) : 1);
}

/* A small whole power is exact, as the product that it stands for would be. */
static bool whole_power(fmpq_t result, const fmpq_t a, const fmpq_t b, const onnx_step *step)
{
    enum { MOST = 64 };
    if (step->curve != POW || !fmpz_is_one(fmpq_denref(b)) || fmpq_is_zero(a) ||
        fmpq_cmp_si(b, MOST) > 0 ||
        fmpq_cmp_si(b, crease_onnx_is_float(step->out->type) ? -MOST : 0) < 0)
        return false;
    fmpq_pow_si(result, a, fmpz_get_si(fmpq_numref(b)));
    return true;
}

static crease_status smooth_entry(fmpq_t result, const fmpq_t a, const fmpq_t b, onnx_step *step)
{
    if (whole_power(result, a, b, step))
        return CREASE_OK;
    mpfr_t x, y;
    mpfr_inits2(PRECISION, x, y, (mpfr_ptr)NULL);
    fmpq_get_mpfr(x, a, MPFR_RNDN);
    fmpq_get_mpfr(y, b, MPFR_RNDN);
    evaluate(y, x, step);
    double value = mpfr_get_d(y, MPFR_RNDN);
    bool finite = crease_number_set_double(result, value);
    step->rounded |= finite && mpfr_cmp_d(y, value) != 0;
    mpfr_clears(x, y, (mpfr_ptr)NULL);
    return finite ? crease_onnx_round(result, step)
                  : crease_fail(step->err, CREASE_EINPUT, "an entry becomes NaN or infinite");
}

crease_status crease_onnx_curve(crease_value *result, onnx_step *step, onnx_curve curve,
                                const crease_value *x)
{
    step->curve = (int)curve;
    return crease_onnx_map(result, step, smooth_entry, COST, x, NULL);
}

static crease_status lower_smooth(onnx_step *step)
{
    step->curve = (int)step->op->variant;
    return crease_onnx_map(step->result, step, smooth_entry, COST, step->x,
                           crease_onnx_operand(step, 1));
}

const onnx_operator crease_onnx_smooth_operators[] = {
    {"Exp", lower_smooth, ONNX_EXP, 1, 1, "", ONNX_CONSTANTS},
    {"Log", lower_smooth, ONNX_LOG, 1, 1, "", ONNX_CONSTANTS},
    {"Pow", lower_smooth, POW, 2, 2, "", ONNX_CONSTANTS},
    {"Sin", lower_smooth, SIN, 1, 1, "", ONNX_CONSTANTS},
    {"Cos", lower_smooth, COS, 1, 1, "", ONNX_CONSTANTS},
    {"Tan", lower_smooth, TAN, 1, 1, "", ONNX_CONSTANTS},
    {"Asin", lower_smooth, ASIN, 1, 1, "", ONNX_CONSTANTS},
    {"Acos", lower_smooth, ACOS, 1, 1, "", ONNX_CONSTANTS},
    {"Atan", lower_smooth, ATAN, 1, 1, "", ONNX_CONSTANTS},
    {"Sinh", lower_smooth, SINH, 1, 1, "", ONNX_CONSTANTS},
    {"Cosh", lower_smooth, COSH, 1, 1, "", ONNX_CONSTANTS},
    {"Tanh", lower_smooth, TANH, 1, 1, "", ONNX_CONSTANTS},
    {"Asinh", lower_smooth, ASINH, 1, 1, "", ONNX_CONSTANTS},
    {"Acosh", lower_smooth, ACOSH, 1, 1, "", ONNX_CONSTANTS},
    {"Atanh", lower_smooth, ATANH, 1, 1, "", ONNX_CONSTANTS},
    {"Erf", lower_smooth, ERF, 1, 1, "", ONNX_CONSTANTS},
    {"Sigmoid", lower_smooth, SIGMOID, 1, 1, "", ONNX_CONSTANTS},
    {"Softplus", lower_smooth, SOFTPLUS, 1, 1, "", ONNX_CONSTANTS},
    {"Softsign", lower_smooth, SOFTSIGN, 1, 1, "", ONNX_CONSTANTS},
    {"Swish", lower_smooth, SWISH, 1, 1, "alpha:f", ONNX_CONSTANTS},
    {"HardSwish", lower_smooth, HARDSWISH, 1, 1, "", ONNX_CONSTANTS},
    {"Mish", lower_smooth, MISH, 1, 1, "", ONNX_CONSTANTS},
    {"Gelu", lower_smooth, GELU, 1, 1, "approximate:s", ONNX_CONSTANTS},
    {"Elu", lower_smooth, ELU, 1, 1, "alpha:f", ONNX_CONSTANTS},
    {"Selu", lower_smooth, SELU, 1, 1, "alpha:f gamma:f", ONNX_CONSTANTS},
    {"Celu", lower_smooth, CELU, 1, 1, "alpha:f", ONNX_CONSTANTS},
    {0}};
