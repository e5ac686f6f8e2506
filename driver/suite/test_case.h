// One case of a program, as its framework lists it.
#pragma once

#include "model/test.h"

typedef struct CaseSource CaseSource;

struct TestCase {
    const char *name; // NULL for a prebuilt program whose cases are not known
    Words tags;
    bool is_off;              // hidden, or DISABLED_
    bool is_older;            // its program has the framework's older version: Catch2 2
    const CaseSource *source; // for a case that was found by building; see slot/cases.c
    bool prebuilt;
    bool wanted; // the test is still the whole source, and only this case is to run
    const struct CtestEntry *entry; // for a test that ctest lists
    Str trouble;                    // why a prebuilt program gave no list
};
typedef VEC(TestCase) TestCases;

// NULL unless ctest lists the test.
static inline const struct CtestEntry *test_entry(const Test *test) {
    return test->test_case ? test->test_case->entry : NULL;
}
