/* What the shared library and the public headers show to other programs. */
#include "support/support.h"

#include <string.h>
#include <unistd.h>

#include "support/trees.h"

#define LIBRARY CREASE_BUILD "/src/.libs/libcrease.so"
#define HEADERS CREASE_SOURCE "/include/crease"
#define INCLUDES " -I" CREASE_SOURCE "/include " CREASE_CPPFLAGS " "

static void assert_silent(const test_result *result)
{
    ck_assert_msg(result->status == 0 && !*result->out && !*result->err, "%.2000s%.1000s",
                  result->out, result->err);
}

static bool is_shared(void)
{
    return test_available(access(LIBRARY, F_OK) == 0, "a shared library");
}

/* The functions that the headers declare, one to a line. Inline ones have no symbol. */
#define LIST_DECLARED                                                                              \
    "cat " HEADERS "/*.h > all.c && cc -E -P" INCLUDES "all.c > all.i &&\n"                        \
    "grep -oE '\\<crease_[a-z0-9_]+\\(' all.i | tr -d '(' | sort -u > declared"

START_TEST(the_library_exports_just_what_the_headers_declare)
{
    if (is_shared())
        assert_silent(test_run(LIST_DECLARED " && grep -qx crease_count declared &&\n"
                                             "nm -D --defined-only " LIBRARY
                                             " | cut -d' ' -f3 | sort | diff declared -"));
}
END_TEST

START_TEST(each_header_stands_alone_in_c_and_cpp)
{
    const char *compiler = _i ? "c++ -x c++ -std=c++11" : "cc -x c -std=c11";
    if (_i == 0 || test_has("command -v c++", "a C++ compiler"))
        assert_silent(test_run("%s -fsyntax-only -Wall -Wextra" INCLUDES HEADERS "/*.h", compiler));
}
END_TEST

/* Taking every function's address shows that none has a C++ name. */
START_TEST(a_cpp_program_links_and_stops_a_count)
{
    if (!test_has("command -v c++", "a C++ compiler") || !is_shared())
        return;
    test_write_file("main.cc", "int main() {\n"
                               "    std::atomic<int> stop(1);\n"
                               "    crease_run run = {1, &stop, nullptr, nullptr};\n"
                               "    return !crease_run_stopped(&run);\n"
                               "}\n");
    assert_silent(test_run(LIST_DECLARED " && sed 's/.*/auto address_& = \\&&;/' declared |\n"
                                         "cat all.c - main.cc > whole.cc &&\n"
                                         "c++ -o whole whole.cc" INCLUDES LIBRARY
                                         " -Wl,--allow-shlib-undefined &&\n"
                                         "LD_LIBRARY_PATH=" CREASE_BUILD "/src/.libs ./whole"));
}
END_TEST

START_TEST(one_exported_name_means_one_type)
{
    assert_silent(
        test_run("types() { find $CREASE_SOURCE/$1 -name '*.[ch]' -exec sed -nE"
                 " -e 's/^(typedef .*[ *]|\\} )(crease_[a-z0-9_]+);.*/\\2/p'"
                 " -e 's/^typedef .*\\(\\*(crease_[a-z0-9_]+)\\).*/\\1/p' {} + | sort -u; }\n"
                 "types include > public && types src > private && grep -qx crease_net public "
                 "&&\n" LIST_DECLARED " && sort public private declared | uniq -d"));
}
END_TEST

START_TEST(the_library_names_no_flag)
{
    assert_silent(
        test_run("cd $CREASE_SOURCE/src && ! grep -rnE --include='*.[ch]' --exclude-dir=cli "
                 "--exclude-dir=mpi --exclude-dir=python --exclude-dir=checker "
                 "'^[^\"]*(\"[^\"]*\"[^\"]*)*\"([^\"]*[ (])?--[a-z][a-z-]*[^a-z\"-]' ."));
}
END_TEST

START_TEST(large_libraries_wait_until_they_are_needed)
{
    const test_result *result = test_run("LD_DEBUG=files crease count data/examples/triangle.json "
                                         "2>&1 | grep -o 'file=[^ ]*'; ldd " LIBRARY);
    ck_assert(strstr(result->out, "file=libflint"));
    ck_assert_msg(!strstr(result->out, "hdf5") && !strstr(result->out, "cairo") &&
                      !strstr(result->out, "libzip"),
                  "%.2000s", result->out);
}
END_TEST

void test_suite(TCase *tests)
{
    tcase_add_test(tests, the_library_exports_just_what_the_headers_declare);
    tcase_add_loop_test(tests, each_header_stands_alone_in_c_and_cpp, 0, 2);
    tcase_add_test(tests, a_cpp_program_links_and_stops_a_count);
    tcase_add_test(tests, one_exported_name_means_one_type);
    tcase_add_test(tests, the_library_names_no_flag);
    tcase_add_test(tests, large_libraries_wait_until_they_are_needed);
}
