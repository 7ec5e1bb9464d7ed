/* Every command that uses threads, on small jobs. CI runs this under ThreadSanitizer too. */
#include "support/support.h"

#define PLANE "data/grid/d2_w8_l2_t0.safetensors"
#define SPACE "data/grid/d3_w8_l2_t0.safetensors"

static const char *const commands[] = {
    "count data/grid/d4_w16_l2_t0.safetensors --cells",
    "count " SPACE " --engine simplex --cells",
    "count " SPACE " --checkpoint state --checkpoint-every 0",
    "count " SPACE " --with-classes --cells",
    "regions " SPACE " --box -1:1 --columns signs,vertices,map,volume",
    "graph " SPACE,
    "distance " SPACE " --from 1,2,3 --to -3,-1,-2",
    "locate " PLANE " data/examples/triangle-points.csv --label label --against all",
    "certify " SPACE " --min-dim 0",
    "range " SPACE " --box -9:9 --json",
    "range " SPACE " --json",
    "lipschitz " SPACE " --json",
    "radius " SPACE " --at 1,2,3 --json",
    "prove data/examples/triangle.json data/examples/safe.vnnlib",
    "verify " PLANE,
    "table --no-cache " PLANE " " SPACE,
    "plot regions " PLANE " --json"};

START_TEST(three_threads_print_what_one_does)
{
    const test_result *result =
        test_run("crease %s --threads 1 > one && rm -f state && crease %s --threads 3 > three && "
                 "test -s one && cmp one three",
                 commands[_i], commands[_i]);
    ck_assert_msg(result->status == 0, "%s: %s%.3000s", commands[_i], result->out, result->err);
}
END_TEST

void test_suite(TCase *tests)
{
    tcase_add_loop_test(tests, three_threads_print_what_one_does, 0, TEST_COUNT(commands));
}
