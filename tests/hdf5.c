/* Keras files are read through a process of their own, which alone loads the HDF5 library. */
#include "support/support.h"

#include <pthread.h>
#include <signal.h>
#include <string.h>
#include <sys/wait.h>

#include "formats/keras/keras.h"
#include "formats/tensors/readers.h"

#define MODEL "fixtures/tensors/written/k2.h5"

static crease_status read_bytes(const crease_source *source, crease_error *err)
{
    crease_net net;
    crease_net_init(&net, 0);
    crease_status status = crease_read_source(&net, source, &(crease_read_options){0}, err);
    crease_net_clear(&net);
    return status;
}

/* A global heap holds the architecture. With a false size before that text, HDF5 1.10 copies far
 * past the end of its buffers. */
START_TEST(a_file_that_crashes_the_library_is_refused)
{
    crease_source model;
    ASSERT_OK(crease_source_read(&model, MODEL, 1 << 20, &err));
    unsigned char *text = memmem(model.bytes, model.size, "{\"class_name", strlen("{\"class_name"));
    text[3 - (int)sizeof(uint64_t)] = 0x10;
    crease_error err;
    ck_assert_int_eq(read_bytes(&model, &err), CREASE_EINPUT);
    ck_assert_msg(strstr(err.message, "damaged"), "%s", err.message);
    crease_source_clear(&model);
}
END_TEST

START_TEST(damage_anywhere_gives_a_network_or_a_message)
{
    crease_source model;
    ASSERT_OK(crease_source_read(&model, MODEL, 1 << 20, &err));
    crease_rng rng = crease_rng_seeded(1);
    int refused = 0;
    for (int trial = 0; trial < test_seeds(40); trial++) {
        unsigned char *byte = NULL;
        while (!*(byte = model.bytes + crease_rng_between(&rng, 8, (slong)model.size - 1)))
            continue;
        *byte ^= 0xFF;
        crease_error err = {{0}};
        crease_status status = read_bytes(&model, &err);
        ck_assert_msg(status != CREASE_EIO && (status == CREASE_OK) == !err.message[0], "%s",
                      err.message);
        refused += status != CREASE_OK;
        *byte ^= 0xFF;
    }
    ck_assert_int_gt(refused, 0);
    crease_source_clear(&model);
}
END_TEST

/* That is what remains if the process dies. */
START_TEST(a_listing_cut_short_is_refused)
{
    ck_assert_int_eq(test_run("crease-hdf5 <" MODEL " >listing")->status, 0);
    crease_source listing;
    ASSERT_OK(crease_source_read(&listing, "listing", 1 << 20, &err));
    for (size_t size = 0; size <= listing.size; size++) {
        crease_hdf5 file = {0};
        if ((crease_hdf5_parse(&file, listing.bytes, size, NULL) == CREASE_OK) !=
            (size == listing.size))
            ck_abort_msg("%zu of %zu bytes", size, listing.size);
        crease_state_clear(&file.stored);
    }
    crease_source_clear(&listing);
}
END_TEST

static void *read_thrice(void *source)
{
    bool all = true;
    for (int k = 0; k < 3; k++)
        all &= read_bytes(source, NULL) == CREASE_OK;
    flint_cleanup();
    return all ? source : NULL;
}

/* The second time, the host has its children reaped for it. */
START_TEST(threads_read_at_once_and_leave_nothing_behind)
{
    if (_i == 1)
        signal(SIGCHLD, SIG_IGN);
    crease_source model;
    ASSERT_OK(crease_source_read(&model, MODEL, 1 << 20, &err));
    pthread_t threads[4];
    for (int k = 0; k < TEST_COUNT(threads); k++)
        ck_assert_int_eq(pthread_create(threads + k, NULL, read_thrice, &model), 0);
    for (int k = 0; k < TEST_COUNT(threads); k++) {
        void *result = NULL;
        ck_assert(pthread_join(threads[k], &result) == 0 && result);
    }
    ck_assert_int_eq(waitpid(-1, NULL, WNOHANG), -1);
    crease_source_clear(&model);
}
END_TEST

START_TEST(only_the_helper_loads_the_library)
{
    const char *loads = "LD_DEBUG=libs %s </dev/null 2>&1 | grep -q libhdf5";
    ck_assert_int_eq(test_run(loads, "crease-hdf5")->status, 0);
    ck_assert_int_eq(test_run(loads, "crease info fixtures/tensors/st_f32.json")->status, 1);
}
END_TEST

void test_suite(TCase *tests)
{
    tcase_add_test(tests, a_file_that_crashes_the_library_is_refused);
    tcase_add_test(tests, damage_anywhere_gives_a_network_or_a_message);
    tcase_add_test(tests, a_listing_cut_short_is_refused);
    tcase_add_loop_test(tests, threads_read_at_once_and_leave_nothing_behind, 0, 2);
    tcase_add_test(tests, only_the_helper_loads_the_library);
}
