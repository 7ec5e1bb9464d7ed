/* crease-mpi, under mpirun on this machine. */
#include "support/support.h"

#include <string.h>

/* Open MPI keeps memory until the end, and by default declines to run as root or crowded. */
#define MPIRUN                                                                                     \
    "env OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 ASAN_OPTIONS=detect_leaks=0 "   \
    "mpirun --oversubscribe --mca btl self,vader -n 3 "

static const char *const jobs[] = {
    "data/grid/d5_w16_l2_t0.safetensors --cells --json --threads 2",
    "data/grid/d3_w16_l2_t0.safetensors --box -1/3:9 --with-output --checkpoint state",
    ("data/grid/d3_w16_l2_t0.safetensors data/grid/d3_w8_l2_t0.safetensors --box -1:1,2:2,0:5 "
     "--cells"),
    "data/cases/no-hidden-layer.json --cells", "data/cases/coxeter-b3.json --engine simplex"};

START_TEST(three_ranks_print_the_same_bytes)
{
    const test_result *result = test_run(
        MPIRUN "crease-mpi count %s > spread && rm -f state && crease count %s | cmp - spread",
        jobs[_i], jobs[_i]);
    ck_assert_msg(result->status == 0, "%s%s", result->out, result->err);
}
END_TEST

START_TEST(bad_input_is_reported_once)
{
    const test_result *result = test_run(MPIRUN "crease-mpi count absent.json");
    const char *message = strstr(result->err, "absent.json: cannot open");
    ck_assert(result->status == 2 && message && !strstr(message + 1, "absent.json: cannot open"));
}
END_TEST

/* Each rank notes its process id, and one is killed once the checkpoint has some regions. */
START_TEST(a_run_whose_rank_is_killed_resumes)
{
    const test_result *result = test_run(
        "job='count data/grid/d5_w16_l3_t0.safetensors --json'\n" MPIRUN
        "--mca odls_base_sigkill_timeout 0 sh -c 'echo $$ > rank$OMPI_COMM_WORLD_RANK; exec "
        "\"$@\"' "
        "sh crease-mpi $job --checkpoint state --checkpoint-every 0 --threads 1 > /dev/null &\n"
        "until grep -qs '^degrees .' state; do :; done\n"
        "kill -9 $(cat rank%d); wait $! && exit 1\n"
        "grep -q '^task' state && crease $job > plain &&\n"
        "%s $job --checkpoint state | cmp - plain",
        _i, _i ? MPIRUN "crease-mpi" : "crease");
    ck_assert_msg(result->status == 0, "%s%.900s", result->out, result->err);
}
END_TEST

void test_suite(TCase *tests)
{
    tcase_add_loop_test(tests, three_ranks_print_the_same_bytes, 0, TEST_COUNT(jobs));
    tcase_add_test(tests, bad_input_is_reported_once);
    tcase_add_loop_test(tests, a_run_whose_rank_is_killed_resumes, 0, 2);
}
