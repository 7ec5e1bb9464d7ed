/* The builder's windows and roots against plain loops and the C library. */
#include "support/support.h"

#include <math.h>

#include "base/memory.h"
#include "formats/lower/lower.h"

enum { ROOM = 512, CONVOLUTION = -1 };

/* A random image [1, channels, height, width] of small integers, with ties, under a window. */
typedef struct {
    crease_dims dims, kernel_dims;
    slong groups;
    crease_window window;
    fmpq pixels[ROOM], kernel[ROOM];
} scene;

static void scene_init(scene *s, crease_rng *rng)
{
    s->groups = crease_rng_between(rng, 1, 2);
    s->kernel_dims = (crease_dims){
        4, {s->groups * crease_rng_between(rng, 1, 2), crease_rng_between(rng, 1, 2)}};
    s->dims = (crease_dims){4, {1, s->groups * s->kernel_dims.axis[1]}};
    s->window = crease_window_unit();
    for (int k = 2; k < 4; k++) {
        slong size = s->kernel_dims.axis[k] = s->window.axis[k].size =
            crease_rng_between(rng, 1, 3);
        s->window.axis[k].stride = crease_rng_between(rng, 1, 3);
        s->window.axis[k].dilation = crease_rng_between(rng, 1, 2);
        s->window.axis[k].before = crease_rng_between(rng, 0, size - 1);
        s->window.axis[k].after = crease_rng_between(rng, 0, size - 1);
        s->dims.axis[k] = (size - 1) * s->window.axis[k].dilation + crease_rng_between(rng, 1, 3);
    }
    for (int i = 0; i < ROOM; i++) {
        s->pixels[i] = (fmpq){crease_rng_between(rng, -3, 3), 1};
        s->kernel[i] = (fmpq){crease_rng_between(rng, -2, 2), 1};
    }
}

static slong last_start(const scene *s, int k)
{
    return s->dims.axis[k] + s->window.axis[k].after - 1 -
           (s->window.axis[k].size - 1) * s->window.axis[k].dilation;
}

/* The result for output channel c of the window whose first cell is at (top, left). */
static void reference(fmpq_t result, const scene *s, int kind, slong c, slong top, slong left)
{
    const slong *size = s->kernel_dims.axis, height = s->dims.axis[2], width = s->dims.axis[3];
    slong depth = kind == CONVOLUTION ? size[1] : 1;
    slong first = kind == CONVOLUTION ? c / (size[0] / s->groups) * depth : c;
    slong sum = 0, seen = 0, most = WORD_MIN, least = WORD_MAX;
    for (slong d = 0; d < depth; d++)
        for (slong i = 0; i < size[2]; i++)
            for (slong j = 0; j < size[3]; j++) {
                slong y = top + i * s->window.axis[2].dilation,
                      x = left + j * s->window.axis[3].dilation;
                if (y < 0 || y >= height || x < 0 || x >= width)
                    continue;
                slong pixel = s->pixels[((first + d) * height + y) * width + x].num;
                slong weight = s->kernel[((c * depth + d) * size[2] + i) * size[3] + j].num;
                sum += kind == CONVOLUTION ? weight * pixel : pixel;
                most = FLINT_MAX(most, pixel);
                least = FLINT_MIN(least, pixel);
                seen++;
            }
    slong divisor = kind == CREASE_POOL_MEAN          ? seen
                    : kind == CREASE_POOL_PADDED_MEAN ? size[2] * size[3]
                                                      : 1;
    fmpq_set_si(result,
                kind == CREASE_POOL_MAX   ? most
                : kind == CREASE_POOL_MIN ? least
                                          : sum,
                (ulong)divisor);
}

static void lower_scene(crease_net *net, const scene *s, int kind)
{
    crease_builder builder;
    crease_builder_init(&builder);
    crease_value x = {0}, kernel = {0};
    ASSERT_OK(crease_lower_input(&x, &builder, s->dims, &err));
    ASSERT_OK(crease_lower_constant(&kernel, &builder, s->kernel_dims, s->kernel, &err));
    if (kind == CONVOLUTION)
        ASSERT_OK(crease_lower_conv(&x, &builder, &x, &kernel, NULL, s->window, s->groups, &err));
    else
        ASSERT_OK(crease_lower_pool(&x, &builder, &x, (crease_pool)kind, s->window, NULL, &err));
    ASSERT_OK(crease_lower_finish(net, &builder, &x, NULL, &err));
    crease_value_clear(&x);
    crease_value_clear(&kernel);
    crease_builder_clear(&builder);
}

static void check_scene(const scene *s, int kind, int seed)
{
    crease_net net;
    crease_net_init(&net, 0);
    lower_scene(&net, s, kind);
    fmpq *got = crease_rationals_new(net.outputs + 1), *want = got + net.outputs;
    crease_net_eval(got, NULL, NULL, &net, s->pixels);
    slong next = 0, channels = kind == CONVOLUTION ? s->kernel_dims.axis[0] : s->dims.axis[1];
    const crease_window *w = &s->window;
    for (slong c = 0; c < channels; c++)
        for (slong y = -w->axis[2].before; y <= last_start(s, 2); y += w->axis[2].stride)
            for (slong x = -w->axis[3].before; x <= last_start(s, 3); x += w->axis[3].stride) {
                reference(want, s, kind, c, y, x);
                if (next == net.outputs || !fmpq_equal(got + next++, want))
                    ck_abort_msg("seed %d, kind %d: output %ld", seed, kind, next);
            }
    ck_assert_int_eq(next, net.outputs);
    crease_rationals_free(got, net.outputs + 1);
    crease_net_clear(&net);
}

START_TEST(windows_match_plain_loops)
{
    for (int seed = 0; seed < 100; seed++) {
        crease_rng rng = crease_rng_seeded((uint64_t)seed);
        scene s;
        scene_init(&s, &rng);
        check_scene(&s, _i, seed);
    }
}
END_TEST

/* IEEE 754 requires sqrt to be correctly rounded. Doubles next to a square have the roots that lie
 * closest to a rounding boundary. */
START_TEST(roots_are_correctly_rounded)
{
    crease_rng rng = crease_rng_seeded(1);
    crease_builder builder;
    crease_builder_init(&builder);
    crease_value root = {0};
    fmpq_t number;
    fmpq_init(number);
    for (int trial = 0; trial < 2000; trial++) {
        double x = (double)crease_rng_between(&rng, 1, trial % 2 ? 1L << 26 : 4);
        x = trial % 3 ? nextafter(x * x, trial % 3 == 1 ? 0 : INFINITY) : x;
        x = ldexp(x, (int)crease_rng_between(&rng, -1000, 900));
        crease_number_set_double(number, x);
        ASSERT_OK(crease_lower_constant(&root, &builder, (crease_dims){0}, number, &err));
        ASSERT_OK(crease_lower_sqrt(&root, &builder, &root, NULL, &err));
        crease_number_set_double(number, sqrt(x));
        ck_assert_msg(fmpq_equal(root.at->bias, number), "the root of %a", x);
    }
    fmpq_clear(number);
    crease_value_clear(&root);
    crease_builder_clear(&builder);
}
END_TEST

START_TEST(rational_roots_are_exact_and_leave_no_note)
{
    crease_builder builder;
    crease_builder_init(&builder);
    crease_value root = {0};
    ASSERT_OK(crease_lower_constant(&root, &builder, (crease_dims){0}, &(fmpq){4, 9}, &err));
    ASSERT_OK(crease_lower_sqrt(&root, &builder, &root, NULL, &err));
    ck_assert(fmpq_equal(root.at->bias, &(fmpq){2, 3}));
    ck_assert_int_eq(builder.net.note_count, 0);
    crease_value_clear(&root);
    crease_builder_clear(&builder);
}
END_TEST

void test_suite(TCase *tests)
{
    tcase_add_loop_test(tests, windows_match_plain_loops, CONVOLUTION, CREASE_POOL_MIN + 1);
    tcase_add_test(tests, roots_are_correctly_rounded);
    tcase_add_test(tests, rational_roots_are_exact_and_leave_no_note);
}
