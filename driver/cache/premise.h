// A premise is one file or setting that a result depends on, as it was when the test used it.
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
// The premise for a folder of which a command may have read any file. `status` is the folder's.
Premise premise_of_folder(const char *path, const struct stat *status);
// Whether a premise about a file is still true. With `is_copy` it comes from another machine, so
// change times are not compared.
bool premise_still_holds(const Premise *premise, bool is_copy);

// Appends a premise to evidence. Two pieces of evidence may be joined by concatenation.
void premise_put(Buf *evidence, const Premise *premise);
// Takes the next premise, whose name points into the evidence. False at the end.
bool premise_next(Str *evidence, Premise *premise);
