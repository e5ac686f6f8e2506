// What may stand in front of a command: `env`, NAME=value, `not`, `not --crash` and `!`.
#pragma once

#include "base/env.h"

typedef enum Negation { NEGATION_BANG, NEGATION_NOT, NEGATION_CRASH } Negation;
typedef VEC(Negation) Negations; // outermost first

typedef enum Prefix { PREFIX_NONE, PREFIX_ENV, PREFIX_ASSIGNMENT, PREFIX_NEGATION } Prefix;

// Takes one from the front of the arguments, `env` with all that belongs to it, and applies it.
Prefix prefix_take(Arena *arena, Words *argv, Env *env, Negations *negations);
// Whether the word is NAME=value.
bool is_assignment(const char *word);

bool negation_expects_crash(Negations negations);
// Turns off LLVM's crash report for a program that is expected to crash, as LLVM's `not` does.
void negation_quiet_crash(Arena *arena, Env *env);
// The status after the negations, given the command's own status or minus its signal.
int negation_apply(Negations negations, int status);
