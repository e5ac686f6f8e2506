// What `gpulit mutate` adds to a run. Its first batch runs each test unchanged, and surveys the
// mutants of those that pass. Its second has a job for each mutant of each test.
#pragma once

#include "base/hash.h"
#include "base/numbers.h"
#include "mutate/request.h"
#include "os/message.h"

typedef struct MutationOptions {
    OperatorSet operators;
    MutantRisk most_on_gpu;
    bool is_risk_given; // by --max-risk
    int seed;
    int max_mutants;    // 0: all
    bool allows_none;   // it is no fault if no mutant counts
    const char *folder; // the run's own, for every %t and for the references
} MutationOptions;

// One mutant, in a form that a launch can find among its own.
typedef struct Change {
    Hash source; // of all that is compiled
    size_t offset;
    Str from, to;
} Change;

// What one launch is to do.
typedef struct LaunchMutation {
    bool is_on;
    bool is_survey;  // it makes no change, and lists its candidates
    bool wants_code; // it is to tell whether the change made a difference to the code
    MutationOptions options;
    uint32_t iterations;
    Change change;
    const char *mirrors; // a folder for slot/mirror.h
} LaunchMutation;

typedef struct Candidate {
    Change change;
    MutationOperator kind;
    size_t file; // its place among the survey's files
    int line, column;
} Candidate;

typedef struct CandidateFile {
    const char *path; // absolute
    Str text;
} CandidateFile;

// A mutant that is too risky for the device.
typedef struct WithheldChange {
    Change change;
    MutantRisk risk;
} WithheldChange;

// A file that the mutants rest on: the test, a source or a header.
typedef struct MutantInput {
    const char *path;
    Hash text;
} MutantInput;

// What a test, or one of its launches, has shown of its kernel with no change but the loops'
// budgets.
typedef struct MutantSurvey {
    VEC(Candidate) candidates;
    VEC(CandidateFile) files;
    VEC(MutantInput) inputs;
    VEC(WithheldChange) withheld;
    const char *reason; // why it has no candidate
    bool is_faulty;     // that reason makes the run incomplete
    // A hash of the compiled code of each launch, or zero where it is not known.
    VEC(Hash) codes;
    Numbers launches;    // the places of those that have candidates
    Words first_build;   // its FOR values as --with takes them, if there are other builds
    uint32_t iterations; // the budget with which it passed; see MutantRequest
    double seconds;      // that the test took
} MutantSurvey;

// A job of the second batch.
typedef struct MutantTrial {
    const MutantSurvey *survey;
    const Candidate *candidate;
    size_t number; // the coordinator's
} MutantTrial;

void change_put(Buf *body, const Change *change);
bool change_equals(const Change *a, const Change *b);

void launch_mutation_put(Buf *body, const LaunchMutation *mutation);
LaunchMutation launch_mutation_take(Message *message);

// The file as it is now.
MutantInput mutant_input_read(const char *path);

void mutant_survey_put(Buf *body, const MutantSurvey *survey);
// Its text stays in the message.
MutantSurvey mutant_survey_take(Arena *arena, Message *message);
