/* The main function of every test program. */
#include "support/support.h"

#include <errno.h>
#include <ftw.h>
#include <libgen.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/memory.h"
#include "support/trees.h"

static void link_source(const char *folder, const char *name)
{
    char *target = crease_format("%s/%s", CREASE_SOURCE, folder);
    ck_assert_int_eq(symlink(target, name), 0);
    flint_free(target);
}

static void enter_scratch_folder(void)
{
    char folder[] = "test-XXXXXX";
    ck_assert(mkdtemp(folder) && chdir(folder) == 0);
    char *cache = realpath("..", NULL), *own = crease_format("%s/cache-%s", cache, folder);
    setenv("XDG_CACHE_HOME", own, 1);
    free(cache);
    flint_free(own);
    link_source("data", "data");
    link_source("tests/fixtures", "fixtures");
}

int test_seeds(int usual)
{
    const char *effort = getenv("CREASE_TEST_EFFORT");
    return effort ? usual * (int)strtol(effort, NULL, 10) : usual;
}

bool test_available(bool available, const char *what)
{
    if (!available) {
        printf("SKIPPED for lack of %s: a test in %s\n", what, program_invocation_short_name);
        fflush(stdout);
    }
    return available;
}

bool test_has(const char *command, const char *what)
{
    return test_available(test_run("%s", command)->status == 0, what);
}

static int remove_entry(const char *path, const struct stat *about, int kind, struct FTW *place)
{
    (void)about, (void)kind, (void)place;
    return remove(path);
}

static void export_trees(void)
{
    setenv("CREASE_SOURCE", CREASE_SOURCE, 1);
    char *search = crease_format("%s/src:%s", CREASE_BUILD, getenv("PATH"));
    setenv("PATH", search, 1);
    flint_free(search);
}

int main(int argc, char **argv)
{
    (void)argc;
    export_trees();
    char scratch[] = "/tmp/crease-test-XXXXXX";
    if (!mkdtemp(scratch) || chdir(scratch) != 0)
        return EXIT_FAILURE;

    Suite *suite = suite_create(basename(argv[0]));
    TCase *tests = tcase_create("all");
    tcase_set_timeout(tests, 600);
    tcase_add_checked_fixture(tests, enter_scratch_folder, flint_cleanup);
    test_suite(tests);
    suite_add_tcase(suite, tests);
    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, CK_ENV);
    bool passed = srunner_ntests_failed(runner) == 0 && srunner_ntests_run(runner) > 0;
    srunner_free(runner);
    nftw(scratch, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
    return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
