// One thing that a result rests on, as it was when the test used it.
#pragma once

#include "cache/inputs.h"

#include <sys/stat.h>

typedef enum PremiseKind {
    PREMISE_FILE,    // the name is its path
    PREMISE_SETTING, // the name is one of model/settings.h
    PREMISE_UNKNOWN, // the name says why some of the test's inputs could not be found out
} PremiseKind;

typedef struct Premise {
    PremiseKind kind;
    const char *name;
    unsigned uses; // a set of Use
    Hash state;    // the same on any machine that has a copy
    Hash times;    // as in Fingerprint
} Premise;

Premise premise_of_input(const Input *input);
// That a command may have read all below a folder, whose status is given.
Premise premise_of_folder(const char *path, const struct stat *status);
// For a file. With `is_copy`, the premise comes from another machine.
bool premise_still_holds(const Premise *premise, bool is_copy);

// Evidence is a row of premises in this form. Two rows joined are a row.
void premise_put(Buf *evidence, const Premise *premise);
// Takes the first of a row, whose bytes then hold its name. False at the end.
bool premise_next(Str *evidence, Premise *premise);
