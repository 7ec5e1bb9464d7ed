/* Point files as pandas, NumPy, R and spreadsheets save them. */
#include "support/support.h"

#include <string.h>

#include <crease/points.h>

#define ARRAYS "fixtures/points/"

/* The three points that every good file here holds, and their labels if `labels` lists them. */
static void assert_points(const char *path, crease_points_options options, const char *labels)
{
    static const double sample[] = {0.5, -2, 3, 0.25, -1.5, 4};
    crease_points *points;
    ASSERT_OK(crease_points_read(&points, path, &options, &err));
    ck_assert_int_eq(crease_points_count(points), 3);
    ck_assert_int_eq(crease_points_dim(points), 2);
    for (int k = 0; k < 6; k++)
        ck_assert(crease_number_get_double(crease_points_at(points, k / 2) + k % 2) == sample[k]);
    char got[200] = "none";
    if (crease_points_label(points, 0))
        snprintf(got, sizeof got, "%s,%s,%s", crease_points_label(points, 0),
                 crease_points_label(points, 1), crease_points_label(points, 2));
    ck_assert_str_eq(got, labels ? labels : "none");
    crease_points_free(points);
}

static void assert_sample(const char *path, const char *label, crease_header header)
{
    assert_points(path, (crease_points_options){.label = label, .header = header},
                  label ? "1,0,1" : NULL);
}

static void assert_fails(const char *path, crease_points_options options, const char *cause)
{
    crease_points *points;
    crease_error err;
    ck_assert_int_ne(crease_points_read(&points, path, &options, &err), CREASE_OK);
    ck_assert_msg(strstr(err.message, options.labels ? options.labels : path) &&
                      strstr(err.message, cause),
                  "%s", err.message);
    ck_assert_ptr_null(points);
}

static void assert_refused(const char *path, const char *label, const char *cause)
{
    assert_fails(path, (crease_points_options){.label = label}, cause);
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
    {"5e\u22121,\u22122\n3,0.25\n\u22121.5,4\n", NULL},
    {"\u03B81,\u03B82\n0.5,-2\n3,0.25\n-1.5,4\n", NULL},
    {"k,x,y\n# in metres\n1,0.5,-2\n0,3,0.25\n1,-1.5,4\n", "k"},
    {"#run 3\n0.5 -2\n3 0.25\n# 7 7\n-1.5 4\n", NULL},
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
    {"0,1\n0.5,-2.0\n3.0,0.25\n", NULL, "`header=yes`"},
    {"\u20131,\u20131\n3,4\n", NULL, "row 1, column 1"},
    {"\u00A01,2\u00A0\n3,4\n", NULL, "row 1, column 1"},
    {"$1,$2\n3,4\n", NULL, "row 1, column 1"},
    {"[[1,2]\n3,4\n", NULL, "row 1, column 1"},
    {"1.5f\n3\n4\n", NULL, "row 1, column 1"},
    {"#1,2\n3,4\n", NULL, "row 1, column 1"},
    {"red,1\nblue,1,2\nred,3,4\n", "1", "row 2, column 3"},
    {"k,x,y\n# 1,1,2\nred,3,4\n", "k", "row 2 may be a comment"},
    {"k,x,y\n#a,1,2\n#b,?,?\n", "k", "row 3, column 2"},
    {"k,site,x\nred,north,1\n", "k", "choose the columns with `coordinates`"},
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
    crease_points *points;
    crease_points_options options = {.header = CREASE_HEADER_NO};
    ASSERT_OK(crease_points_read(&points, "p.csv", &options, &err));
    ck_assert_int_eq(crease_points_count(points), 4);
    crease_points_free(points);
}
END_TEST

START_TEST(reads_arrays)
{
    assert_sample(ARRAYS "doubles.npy", NULL, CREASE_HEADER_AUTO);
    assert_sample(ARRAYS "fortran-f4.npy", NULL, CREASE_HEADER_AUTO);
    assert_sample(ARRAYS "images.npy", NULL, CREASE_HEADER_AUTO);
    assert_sample(ARRAYS "labelled.npy", "last", CREASE_HEADER_AUTO);
    assert_refused(ARRAYS "labelled.npy", "label", "the columns have no names");
    assert_refused(ARRAYS "nan.npy", NULL, "row 2, column 2");
}
END_TEST

static const struct {
    const char *text, *label, *coordinates, *labels;
} choices[] = {
    {"label,x,y\n#f00,0.5,-2\n#0f0,3,0.25\n#,-1.5,4\n", "label", NULL, "#f00,#0f0,#"},
    {"#1,0.5,-2\n# a note\n2,3,0.25\n#3,-1.5,4\n", "1", NULL, "#1,2,#3"},
    {"#a 0.5 -2\n#b 3 0.25\nc -1.5 4\n", "1", NULL, "#a,#b,c"},
    {"k,site,v,u\na,n,-2,0.5\nb,s,0.25,3\nc,,4,-1.5\n", "k", "U, v", "a,b,c"},
    {"id,x-1,k,x-2,memo\n7,0.5,a,-2,\n8,3,b,0.25,ok\n9,-1.5,c,4\n", "k", "x-1-x-2", "a,b,c"},
    {"#a,0.5,-2\n#b,3,0.25\n#c,-1.5,4\n", NULL, "2-last", NULL}};

START_TEST(takes_the_columns_named)
{
    test_write_file("p.csv", choices[_i].text);
    crease_points_options options = {.label = choices[_i].label,
                                     .coordinates = choices[_i].coordinates};
    assert_points("p.csv", options, choices[_i].labels);
    options.coordinates = "2,nothing";
    assert_fails("p.csv", options, "no column \"nothing\"");
    options.coordinates = "3-2";
    assert_fails("p.csv", options, "backwards");
}
END_TEST

static const struct {
    const char *file;
    crease_points_options options;
    const char *labels, *cause;
} archives[] = {
    {ARRAYS "arrays.npz", {0}, NULL, NULL},
    {ARRAYS "arrays.npz", {.label = "label"}, "1,0,1", NULL},
    {ARRAYS "arrays.npz", {.label = "name"}, "caf\u00E9,b,", NULL},
    {ARRAYS "arrays.npz", {.label = "code"}, "ab,c,d", NULL},
    {ARRAYS "arrays.npz", {.label = "y"}, NULL, "no array \"y\" for `label`; it holds x, label"},
    {ARRAYS "arrays.npz", {.array = "name"}, NULL, "no array of numbers"},
    {ARRAYS "arrays.npz", {.one_input = true}, NULL, "choose one with `array`"},
    {ARRAYS "splits.npz", {0}, NULL, "train, test, hot, short; choose one with `array`"},
    {ARRAYS "splits.npz", {.array = "test", .label = "last"}, "1,0,1", NULL},
    {ARRAYS "splits.npz", {.array = "test", .coordinates = "1-2"}, NULL, NULL},
    {ARRAYS "splits.npz", {.array = "train", .label = "hot"}, NULL, "one-hot"},
    {ARRAYS "splits.npz", {.array = "train", .label = "short"}, NULL, "2 labels for 3 points"},
    {ARRAYS "tensor.pt", {0}, NULL, NULL},
    {ARRAYS "dict.pt", {.label = "label"}, "1,0,1", NULL},
    {ARRAYS "pair-old.pt", {.label = "1"}, "1,0,1", NULL},
    {ARRAYS "dataset.pt", {.label = "tensors.1"}, "1,0,1", NULL},
    {ARRAYS "subset.pt", {0}, NULL, "a subset"},
    {ARRAYS "doubles.npy", {.labels = ARRAYS "arrays.npz", .label = "label"}, "1,0,1", NULL},
    {ARRAYS "doubles.npy", {.labels = ARRAYS "arrays.npz"}, NULL, "choose one with `label`"},
    {ARRAYS "doubles.npy", {.array = "x"}, NULL, "its one array has no name"}};

START_TEST(finds_the_array_or_names_the_cause)
{
    if (archives[_i].cause)
        assert_fails(archives[_i].file, archives[_i].options, archives[_i].cause);
    else
        assert_points(archives[_i].file, archives[_i].options, archives[_i].labels);
}
END_TEST

static const struct {
    const char *text, *label, *labels, *cause;
} label_files[] = {{"1\n0\n1\n", NULL, "1,0,1", NULL},
                   {"kind\r\nclass 1\r\nclass 2\r\n#3\r\n", NULL, "class 1,class 2,#3", NULL},
                   {"a\nb\nc\n", NULL, "a,b,c", NULL},
                   {",0\n0,a\n1,b\n2,a\n", NULL, "a,b,a", NULL},
                   {"id;kind\n7;a\n8;b\n9;a\n", "Kind", "a,b,a", NULL},
                   {"2 a\n8 b\n9 a\n", "2", "a,b,a", NULL},
                   {"id;kind\n7;a\n8;b\n9;a\n", NULL, NULL, "it has 2 columns"},
                   {"kind\n1\n0\n", NULL, NULL, "2 labels for 3 points"},
                   {"a\nb\na\nb\n", NULL, NULL, "4 labels for 3 points"},
                   {"2\n1\n0\n1\n", NULL, NULL, "4 labels for 3 points"},
                   {"", NULL, NULL, "0 labels for 3 points"}};

START_TEST(labels_come_from_a_second_file)
{
    test_write_file("labels.txt", label_files[_i].text);
    test_run("gzip < " ARRAYS "doubles.npy > p.npy.gz");
    crease_points_options options = {.label = label_files[_i].label, .labels = "labels.txt"};
    if (label_files[_i].cause)
        assert_fails("p.npy.gz", options, label_files[_i].cause);
    else
        assert_points("p.npy.gz", options, label_files[_i].labels);
}
END_TEST

START_TEST(moved_points_keep_their_rows_and_labels)
{
    const fmpq numbers[] = {{1, 2}, {3, 1}};
    crease_points *read, *moved;
    test_write_file("p.csv", "x,y,k\n\n1,2,a\n3,4,b\n");
    ASSERT_OK(crease_points_read(&read, "p.csv", &(crease_points_options){.label = "k"}, &err));
    ASSERT_OK(crease_points_moved(&moved, read, numbers, 1, &err));
    crease_points_free(read);
    ck_assert(fmpq_equal(crease_points_at(moved, 1), numbers + 1));
    ck_assert_int_eq(crease_points_row(moved, 1), 4);
    ck_assert_str_eq(crease_points_label(moved, 1), "b");
    ck_assert_ptr_null(crease_points_at(moved, 2));
    crease_points_free(moved);
    ck_assert_int_eq(crease_points_new(&moved, numbers, 0, 1, NULL, NULL), CREASE_ESHAPE);
}
END_TEST

START_TEST(commands_take_the_options_that_messages_name)
{
    const char *locate = "crease locate data/examples/triangle.json";
    test_run_refused("choose one with --array", "%s " ARRAYS "splits.npz", locate);
    test_write_file("labels.txt", "ant\nbee\nant\n");
    const char *out =
        test_run("%s " ARRAYS "splits.npz --array test --coordinates 1,2 --labels labels.txt",
                 locate)
            ->out;
    ck_assert_ptr_nonnull(strstr(out, "label bee"));
}
END_TEST

void test_suite(TCase *tests)
{
    tcase_add_test(tests, commands_take_the_options_that_messages_name);
    tcase_add_loop_test(tests, takes_the_columns_named, 0, TEST_COUNT(choices));
    tcase_add_loop_test(tests, finds_the_array_or_names_the_cause, 0, TEST_COUNT(archives));
    tcase_add_loop_test(tests, labels_come_from_a_second_file, 0, TEST_COUNT(label_files));
    tcase_add_test(tests, moved_points_keep_their_rows_and_labels);
    tcase_add_loop_test(tests, reads_each_spelling, 0, TEST_COUNT(spellings));
    tcase_add_loop_test(tests, names_each_fault, 0, TEST_COUNT(faults));
    tcase_add_test(tests, an_option_settles_a_header_of_numbers);
    tcase_add_test(tests, reads_arrays);
}
