// Guesses what was meant by an unknown name in an expression. It suggests only what the suite can
// have.
#pragma once

#include "model/config.h"
#include "script/compare.h"
#include "script/expr.h"

// The caller sets the first three fields.
typedef struct NearFeatures {
    Arena *arena;
    const Config *config;
    const Vocabulary *vocabulary; // of devices
    bool listed;
    Words features, values; // that the suite can have; listed when first needed
} NearFeatures;

// Whether lit.yml names it, as a feature, a value or under `known_features`.
bool near_is_suites_own(const NearFeatures *near, const char *name);
// An expression to write in place of the name or of the comparison, or NULL.
const char *near_name(NearFeatures *near, const char *name);
const char *near_comparison(NearFeatures *near, const Comparison *comparison);
// The names that the suite can compare.
Words near_values(NearFeatures *near);
