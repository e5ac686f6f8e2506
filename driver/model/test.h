// A test: a file of a suite, or one case of a Catch2 or GoogleTest program.
#pragma once

#include "model/config.h"

typedef struct TestCase TestCase; // see suite/test_case.h
typedef struct Ties Ties;         // see model/ties.h

typedef struct Test {
    const Config *config;
    const char *path; // below the suite's source root; for a case, then a slash and its name
    const char *file; // the same without the case
    const TestCase *test_case; // NULL for a whole file
    Ties *ties;                // or NULL
    float last_elapsed;        // from the suite's record of times; 0 if unknown
    int spare_folder;      // the folder that holds its %t if another run has the usual one; or 0
    const char *temp_root; // a folder that holds it in place of either; or NULL
    bool last_failed;
    bool xfail, xfail_not;             // named by --xfail, --xfail-not
    bool unsupported, unsupported_not; // named by --unsupported, --unsupported-not
} Test;
typedef VEC(Test *) Tests;

// Where a test's files are. All are absolute.
typedef struct TestPaths {
    const char *source; // %s
    const char *folder; // where its commands run
    const char *temp;   // %t
} TestPaths;

// "suite :: path"
const char *test_name(Arena *arena, const Test *test);
// "suite :: file", which for a case is the name of its source.
const char *test_file_name(Arena *arena, const Test *test);
TestPaths test_paths(Arena *arena, const Test *test);
// %{case-temp}
const char *test_case_temp(Arena *arena, const Test *test, TestPaths paths);
// Whether a name in %t's folder is one of this test's %t files. It must start like %t, and not
// belong to another test whose name starts the same way: `a.tmpl.tmp` is not a file of the test
// `a`.
bool test_owns_file(Arena *arena, TestPaths paths, const char *name);
