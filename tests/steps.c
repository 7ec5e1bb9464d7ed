/* Which number in a checkpoint's name is its step. */
#include "support/support.h"

#include "report/steps.h"

static const struct {
    const char *names[2], *title;
    slong steps[2];
} cases[] = {
    {{"epoch=0-val_loss=0.6930.ckpt", "epoch=1-val_loss=0.5120.ckpt"}, "Epoch", {0, 1}},
    {{"epoch=3-step=400.ckpt", "epoch=9-step=1000.ckpt"}, "Step", {400, 1000}},
    {{"Epoch_12_acc_93.pt", "EPOCH_2_acc_71.pt"}, "Epoch", {12, 2}},
    {{"netIter500.pth", "netIter1500.pth"}, "Step", {500, 1500}},
    {{"steps=5-seed=9.pt", "steps=7-seed=3.pt"}, "Step", {5, 7}},
    {{"run1/checkpoint-500/model.safetensors", "run1/checkpoint-20/model.safetensors"},
     "Checkpoint",
     {500, 20}},
    {{"weights.03-0.69.h5", "weights.12-0.41.h5"}, "Checkpoint", {3, 12}},
    {{"ep1_lr1e-4.pt", "ep2_lr5e-5.pt"}, "Epoch", {1, 2}},
    {{"net_100_steps_w16.npz", "net_200_steps_w16.npz"}, "Checkpoint", {100, 200}},
    {{"deep3_10.h5", "deep3_20.pt"}, "Checkpoint", {10, 20}},
    {{"model.ckpt-1000", "model.ckpt-2000"}, "Checkpoint", {1000, 2000}},
    {{"epoch1_step50.pt", "epoch2_step50.pt"}, "Epoch", {1, 2}},
    {.names = {"epoch1_step90.pt", "epoch2_step10.pt"}},
    {.names = {"val_loss=0.6930.ckpt", "val_loss=0.5120.ckpt"}},
    {.names = {"acc=93.pt", "acc=95.pt"}},
    {.names = {"net_10_93.pt", "net_20_95.pt"}},
    {.names = {"100steps_93.pt", "200steps_95.pt"}},
    {.names = {"step_500.pt", "step_1k.pt"}},
    {.names = {"step_500.pt", "step_1_000.pt"}},
    {.names = {"epoch_0.5.pt", "epoch_1.pt"}},
    {.names = {"epoch9.h5", "last.h5"}},
    {.names = {"step1.pt", "step20240101120000999.pt"}},
};

START_TEST(names_give_their_steps_or_none)
{
    slong steps[2];
    const char *title = crease_read_steps(steps, cases[_i].names, (slong[]){0, 0}, 2);
    ck_assert_pstr_eq(title, cases[_i].title);
    for (int k = 0; title && k < 2; k++)
        ck_assert_int_eq(steps[k], cases[_i].steps[k]);
}
END_TEST

START_TEST(other_runs_may_repeat_a_step)
{
    const char *const names[] = {"w8_10.pt", "w8_20.pt", "w16_10.pt", "w16_20.pt"};
    slong steps[4];
    ck_assert_ptr_nonnull(crease_read_steps(steps, names, (slong[]){0, 0, 1, 1}, 4));
    ck_assert(steps[0] == 10 && steps[1] == 20 && steps[2] == 10 && steps[3] == 20);
    ck_assert_ptr_null(crease_read_steps(steps, names, (slong[]){0, 0, 0, 0}, 4));
}
END_TEST

void test_suite(TCase *tests)
{
    tcase_add_loop_test(tests, names_give_their_steps_or_none, 0, TEST_COUNT(cases));
    tcase_add_test(tests, other_runs_may_repeat_a_step);
}
