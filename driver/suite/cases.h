// The cases of Catch2 and GoogleTest programs, each of which is a test. A prebuilt program is
// listed when it is found. A source is a test that builds and lists, and its cases follow it.
#pragma once

#include "script/directives.h"
#include "suite/test_case.h"

// In a RUN line: the arguments that list the program's cases, or that run one.
#define CASE_KEY "%{case}"

// Lists a prebuilt program, and gives one test for each case. If its folder is disabled or it gives
// no list, there is one test for the whole program.
Tests cases_of_program(Arena *arena, const Test *program);
// The source's test, narrowed to one of the cases that it will turn out to have.
Test cases_one_of_source(Arena *arena, Test source, const char *name);
// The test of one case of `parent`.
Test *cases_make_test(Arena *arena, const Test *parent, TestCase test_case);

// Whether one of the `cases` rules is for this case.
RegexFound cases_rule_fits(const CaseRule *rule, const TestCase *test_case, Diag *diag);
// Reads the script of any test. A case's script includes what the `cases` rules add. A prebuilt
// program has no text, so its script is generated.
bool cases_load_script(Arena *arena, const Test *test, Str *text, Script *script, Diag *diag);
// Whether this test is a source that will list cases once it has been built.
bool cases_are_pending(const Test *test, const Script *script);
// Guesses from a source's text the names that its cases may have. Other tests have none. False if
// only the build can tell, as with templates and parameters.
bool cases_guess_names(Arena *arena, const Test *test, Words *names);
