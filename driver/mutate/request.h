// What to mutate, with which operators, and how much harm a mutant may do.
#pragma once

#include "compile/includes.h"
#include "launch/model.h"

typedef enum MutationOperator {
    MUTATE_ARITHMETIC,
    MUTATE_COMPARISON,
    MUTATE_BOUND,
    MUTATE_CONSTANT,
    MUTATE_STATEMENT,
    MUTATE_BRANCH,
    MUTATE_BARRIER,
    MUTATE_FENCE,
    MUTATE_ATOMIC,
    MUTATE_INDEX,
    MUTATE_LANE_MASK,
    MUTATE_COUNT,
} MutationOperator;
// As --operators takes them.
extern const char *const mutation_operator_names[MUTATE_COUNT];

// A bit for each operator.
typedef unsigned OperatorSet;
#define OPERATOR_BIT(kind) (1U << (kind))
#define ALL_OPERATORS (OPERATOR_BIT(MUTATE_COUNT) - 1)

// The worst that a mutant can do, as far as the source tells. In doubt it is the higher one.
typedef enum MutantRisk {
    RISK_VALUE,    // only stored values change: no address, no loop and no synchronisation
    RISK_RACE,     // a barrier, a fence or an atomic is gone, and again only stored values change
    RISK_STRAY,    // an address or the length of a loop may change
    RISK_DEADLOCK, // threads may wait for each other for ever
} MutantRisk;

typedef struct MutantRequest {
    Str source;
    const char *path;    // of the source; its suffix tells the language
    KernelBuilds builds; // only their kernels, macros and options (-D, -U) are read
    // Tells which buffers each launch takes. With NULL, any store may reach any later load.
    const LaunchScript *script;
    const Includes *includes; // its headers are read, and never changed. May be NULL
    OperatorSet operators;
    MutantRisk most_risk; // no mutant above it is made
    // Then no mutant of RISK_DEADLOCK is made, whatever `most_risk` says. It also decides how a
    // loop ends that has spent its budget; see budget.h.
    bool is_gpu;
    uint32_t iterations; // the budget of one call of a function, or 0 for the default
} MutantRequest;
