/* ONNX's operators that jump, and so are read only on constants. Their results are exact. */
#include "formats/onnx/reader.h"

/* A comparison's variant has a bit for each order in which it holds. Those from AND on follow. */
enum { BELOW = 1, SAME = 2, ABOVE = 4, AND = 8, OR, XOR, NOT, NEVER };
enum { FLOOR = NEVER + 1, CEIL, ROUND, SIGN, MOD, SHIFT, BIT_AND, BIT_OR, BIT_XOR };

static bool truth(slong variant, const fmpq_t a, const fmpq_t b)
{
    bool p = !fmpq_is_zero(a), q = !fmpq_is_zero(b);
    int order = fmpq_cmp(a, b);
    if (variant < AND)
        return variant & (order < 0 ? BELOW : order > 0 ? ABOVE : SAME);
    return variant == AND   ? p && q
           : variant == OR  ? p || q
           : variant == XOR ? p != q
                            : variant == NOT && !p;
}

/* The remainder has the sign of a under `fmod`, and else that of b. */
static crease_status remainder_of(fmpq_t result, const fmpq_t a, const fmpq_t b,
                                  const onnx_step *step)
{
    if (fmpq_is_zero(b))
        return crease_fail(step->err, CREASE_EINPUT, "it divides by zero");
    fmpq_div(result, a, b);
    (crease_onnx_integer(step, "fmod", 0) ? fmpz_tdiv_q : fmpz_fdiv_q)(
        fmpq_numref(result), fmpq_numref(result), fmpq_denref(result));
    fmpz_one(fmpq_denref(result));
    fmpq_mul(result, result, b);
    fmpq_sub(result, a, result);
    return CREASE_OK;
}

static crease_status shift(fmpq_t result, const fmpq_t a, const fmpq_t b, const onnx_step *step)
{
    static const char *const directions[] = {"LEFT", "RIGHT", NULL};
    int right;
    if (crease_onnx_choice(&right, step, "direction", directions) != CREASE_OK)
        return CREASE_EUNSUPPORTED;
    if (fmpq_sgn(b) < 0 || fmpq_cmp_si(b, 8 * (slong)crease_dtype_size(step->out->type)) >= 0)
        return crease_fail(step->err, CREASE_EINPUT, "it shifts by more than its type holds");
    (right ? fmpz_fdiv_q_2exp : fmpz_mul_2exp)(fmpq_numref(result), fmpq_numref(a),
                                               fmpz_get_ui(fmpq_numref(b)));
    return CREASE_OK;
}

static crease_status compute(fmpq_t result, const fmpq_t a, const fmpq_t b, const onnx_step *step)
{
    fmpz *whole = fmpq_numref(result);
    switch (step->op->variant) {
    case FLOOR:
    case CEIL:
        (step->op->variant == CEIL ? fmpz_cdiv_q : fmpz_fdiv_q)(whole, fmpq_numref(a),
                                                                fmpq_denref(a));
        break;
    case ROUND:
        crease_onnx_nearest_integer(result, a);
        break;
    case SIGN:
        fmpz_set_si(whole, fmpq_sgn(a));
        break;
    case MOD:
        return remainder_of(result, a, b, step);
    case SHIFT:
        return shift(result, a, b, step);
    case BIT_AND:
    case BIT_OR:
    case BIT_XOR:
        (step->op->variant == BIT_AND  ? fmpz_and
         : step->op->variant == BIT_OR ? fmpz_or
                                       : fmpz_xor)(whole, fmpq_numref(a), fmpq_numref(b));
        break;
    default:
        fmpz_set_si(whole, truth(step->op->variant, a, b));
    }
    return CREASE_OK;
}

static crease_status exact_entry(fmpq_t result, const fmpq_t a, const fmpq_t b, onnx_step *step)
{
    fmpq held[2] = {{0, 1}, {0, 1}};
    crease_status status = crease_onnx_held(held, a, step, 0);
    if (status == CREASE_OK)
        status = crease_onnx_held(held + 1, b, step, 1);
    if (status == CREASE_OK)
        status = compute(result, held, held + 1, step);
    fmpq_clear(held);
    fmpq_clear(held + 1);
    return status;
}

static crease_status lower_exact(onnx_step *step)
{
    if (step->op->variant < FLOOR)
        step->out->type = CREASE_BOOL;
    return crease_onnx_map(step->result, step, exact_entry, 8, step->x,
                           crease_onnx_operand(step, 1));
}

/* No constant that was decoded is NaN or infinite. */
const onnx_operator crease_onnx_exact_operators[] = {
    {"Less", lower_exact, BELOW, 2, 2, "", ONNX_CONSTANTS},
    {"LessOrEqual", lower_exact, BELOW | SAME, 2, 2, "", ONNX_CONSTANTS},
    {"Equal", lower_exact, SAME, 2, 2, "", ONNX_CONSTANTS},
    {"GreaterOrEqual", lower_exact, SAME | ABOVE, 2, 2, "", ONNX_CONSTANTS},
    {"Greater", lower_exact, ABOVE, 2, 2, "", ONNX_CONSTANTS},
    {"And", lower_exact, AND, 2, 2, "", ONNX_CONSTANTS},
    {"Or", lower_exact, OR, 2, 2, "", ONNX_CONSTANTS},
    {"Xor", lower_exact, XOR, 2, 2, "", ONNX_CONSTANTS},
    {"Not", lower_exact, NOT, 1, 1, "", ONNX_CONSTANTS},
    {"IsNaN", lower_exact, NEVER, 1, 1, "", ONNX_CONSTANTS},
    {"IsInf", lower_exact, NEVER, 1, 1, "detect_negative:i detect_positive:i", ONNX_CONSTANTS},
    {"Floor", lower_exact, FLOOR, 1, 1, "", ONNX_CONSTANTS},
    {"Ceil", lower_exact, CEIL, 1, 1, "", ONNX_CONSTANTS},
    {"Round", lower_exact, ROUND, 1, 1, "", ONNX_CONSTANTS},
    {"Sign", lower_exact, SIGN, 1, 1, "", ONNX_CONSTANTS},
    {"Mod", lower_exact, MOD, 2, 2, "fmod:i", ONNX_CONSTANTS},
    {"BitShift", lower_exact, SHIFT, 2, 2, "direction:s", ONNX_CONSTANTS},
    {"BitwiseAnd", lower_exact, BIT_AND, 2, 2, "", ONNX_CONSTANTS},
    {"BitwiseOr", lower_exact, BIT_OR, 2, 2, "", ONNX_CONSTANTS},
    {"BitwiseXor", lower_exact, BIT_XOR, 2, 2, "", ONNX_CONSTANTS},
    {0}};
