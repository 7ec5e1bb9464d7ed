/* Point files as pandas, NumPy, R and spreadsheets save them. */
#include "support/support.h"

#include <string.h>

#include "formats/points.h"

static void assert_sample(const char *path, const char *label, crease_header header)
{
    static const double sample[] = {0.5, -2, 3, 0.25, -1.5, 4};
    crease_points points;
    crease_points_options options = {.label = label, .header = header};
    ASSERT_OK(crease_points_load(&points, path, &options, &err));
    ck_assert_int_eq(points.count, 3);
    ck_assert_int_eq(points.dim, 2);
    for (int k = 0; k < 6; k++)
        ck_assert(crease_number_get_double(points.coordinates + k) == sample[k]);
    for (int k = 0; label && k < 3; k++)
        ck_assert_str_eq(points.labels[k], k == 1 ? "0" : "1");
    crease_points_clear(&points);
}

static void assert_refused(const char *path, const char *label, const char *cause)
{
    crease_points points;
    crease_error err;
    crease_points_options options = {.label = label};
    ck_assert_int_ne(crease_points_load(&points, path, &options, &err), CREASE_OK);
    ck_assert_msg(strstr(err.message, path) && strstr(err.message, cause), "%s", err.message);
    crease_points_clear(&points);
}

static const struct {
    const char *text, *label;
} spellings[] = {
    {"0.5,-2\n3,0.25\n-1.5,4", NULL},
    {"x,y\r\n1/2, -2\r\n\r\n3, .25\r\n-1.5, +4\r\n,\r\n", NULL},
    {"\xEF\xBB\xBF\"x\",\"y\"\r\"0.5\",\"-2\"\r\"3\",\"0.25\"\r\"-1.5\",\"4\"\r", NULL},
    {"sep=;\nx;y\n0,5;-2\n3;0,25\n-1,5;4\n", NULL},
    {"x\ty\t\n0.5\t-2\t\n3\t0.25\t\n-1.5\t4\t\n", NULL},
    {"# x y\n5.0e-01 -2.0e+00\n3.0e+00  2.5e-01\n -1.5e+00 4.0e+00\n# done\n", NULL},
    {"Points of 2024,,\n\n,x,y\n,0.5,-2\n,3,0.25\n,-1.5,4\n", NULL},
    {"2024 survey\nx,y\n0.5,-2\n3,0.25\n-1.5,4\n", NULL},
    {",0,1\n0,0.5,-2.0\n1,3.0,0.25\n2,-1.5,4.0\n", NULL},
    {"\"\",\"x\",\"y\"\n\"a\",0.5,-2\n\"b\",3,0.25\n\"c\",-1.5,4\n", NULL},
    {"Unnamed: 0,x,y,Label\n7,0.5,-2,1\n8,3,0.25,0\n9,-1.5,4,1\n", "label"},
    {"0,1,label\n0.5,-2,1\n3,0.25,0\n-1.5,4,1\n", "label"},
    {"class,0,1\n1,0.5,-2\n0,3,0.25\n1,-1.5,4\n", "class"},
    {"0,1,target\n0.5,-2,1\n3,0.25,0\n-1.5,4,1\n", "target"},
    {"# kind,x,y\n1,0.5,-2\n0,3,0.25\n1,-1.5,4\n", "kind"},
    {"0.5,1,-2\n3,0,0.25\n-1.5,1,4\n", "2"},
};

START_TEST(reads_each_spelling)
{
    test_write_file("p.csv", spellings[_i].text);
    assert_sample("p.csv", spellings[_i].label, CREASE_HEADER_AUTO);
}
END_TEST

static const struct {
    const char *text, *label, *cause;
} faults[] = {
    {"", NULL, "no row of numbers"},
    {"x,y\n", NULL, "no row of numbers"},
    {"x,y\n1,2\n\n3,abc\n", NULL, "row 4, column 2"},
    {"x,y\nabc,def\n1,2\n3,4\n", NULL, "row 2, column 1"},
    {"oops,2\n3,4\n5,6\n", NULL, "row 1, column 1"},
    {"nan,nan\n3,4\n", NULL, "row 1, column 1"},
    {"x,y\n#DIV/0!,2\n3,4\n", NULL, "row 2, column 1"},
    {"1,2\n#N/A,#N/A\n3,4\n", NULL, "row 2, column 1"},
    {"1,2\n1/0,4\n", NULL, "row 2, column 1"},
    {"x,y\n1,2\n,4\n", NULL, "row 3, column 1: the cell is empty"},
    {"x,y\n1,2\n3\n5,6\n", NULL, "row 3, column 2: a cell is missing"},
    {"1,2\n3,4,5\n6,7\n", NULL, "row 2, column 3: too many cells"},
    {"x;y\n1,234;2\n3;4\n", NULL, "decimals or thousands"},
    {"x;y\n1,5;2\n3;1.234\n", NULL, "row 3, column 2"},
    {"0,1\n0.5,-2.0\n3.0,0.25\n", NULL, "--header yes"},
    {"x,y\n1,\"2\n3,4\n", NULL, "quote"},
    {"x,y\n1,2\n", "kind", "no column \"kind\""},
    {"a,a,x\n1,2,3\n", "a", "both named"},
};

START_TEST(names_each_fault)
{
    test_write_file("p.csv", faults[_i].text);
    assert_refused("p.csv", faults[_i].label, faults[_i].cause);
}
END_TEST

START_TEST(an_option_settles_a_header_of_numbers)
{
    test_write_file("p.csv", "0,1\n0.5,-2.0\n3.0,0.25\n-1.5,4.0\n");
    assert_sample("p.csv", NULL, CREASE_HEADER_YES);
    crease_points points;
    crease_points_options options = {.header = CREASE_HEADER_NO};
    ASSERT_OK(crease_points_load(&points, "p.csv", &options, &err));
    ck_assert_int_eq(points.count, 4);
    crease_points_clear(&points);
}
END_TEST

START_TEST(reads_arrays)
{
    assert_sample("fixtures/points/doubles.npy", NULL, CREASE_HEADER_AUTO);
    assert_sample("fixtures/points/fortran-f4.npy", NULL, CREASE_HEADER_AUTO);
    assert_sample("fixtures/points/images.npy", NULL, CREASE_HEADER_AUTO);
    assert_sample("fixtures/points/labelled.npy", "last", CREASE_HEADER_AUTO);
    assert_refused("fixtures/points/labelled.npy", "label", "an array has no names");
    assert_refused("fixtures/points/nan.npy", NULL, "row 2, column 2");
}
END_TEST

void test_suite(TCase *tests)
{
    tcase_add_loop_test(tests, reads_each_spelling, 0, TEST_COUNT(spellings));
    tcase_add_loop_test(tests, names_each_fault, 0, TEST_COUNT(faults));
    tcase_add_test(tests, an_option_settles_a_header_of_numbers);
    tcase_add_test(tests, reads_arrays);
}
