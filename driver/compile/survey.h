// The user's own code in a build: its source, the headers that this may include, and its options.
#pragma once

#include "compile/includes.h"
#include "compile/tokens.h"

typedef struct SurveyedFile {
    const char *path;
    Tokens tokens;
} SurveyedFile;

typedef struct Survey {
    Arena *arena;
    VEC(SurveyedFile) files; // the source first
    Map words;               // all that occur in those, in the options, or in the FOR values
    bool is_partial;         // there may be more of the user's code
    bool has_other_headers;  // it includes some that are not the user's
    Inputs inputs;           // what it was made from, but for the source
    bool pastes;             // it has ##
} Survey;

// What it reads becomes evidence, as for includes_trace.
Survey survey_make(Arena *arena, const Task *task, const KernelBuild *build);
// Adds the words of another text.
void survey_add_text(Survey *survey, Str text);
// False only if the user's code surely does not have this word, nor can put it together.
bool survey_may_have(const Survey *survey, const char *word);
// Whether the code may turn a line's number into a value, as __LINE__ and assert do.
bool survey_may_use_lines(const Survey *survey);
