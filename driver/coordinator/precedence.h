// Decides which tests of a batch wait for others, by their ties. If A comes before B and B before
// C, then A comes before C even when B is not in the batch. Like the scheduler, this uses no clock,
// process or file.
#pragma once

#include "model/ties.h"

typedef struct Precedence Precedence;

Precedence *precedence_new(Arena *arena);
// Whether a test must not start until precedence_next gives it.
bool precedence_holds(const Test *test);
// Adds a test of the batch, under a number that the caller chooses. Add them all before
// precedence_next.
void precedence_add(Precedence *precedence, const Test *test, int number);
// Call it when the test's last job is closed.
void precedence_end(Precedence *precedence, const Test *test, bool has_failed);
// Gives the number of a held test that may now start, or returns false. `*lack` is the test's
// set-up that failed, or NULL.
bool precedence_next(Precedence *precedence, int *number, const Test **lack);
