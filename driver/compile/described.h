// The Compiler that a recipe describes. Runs in a slot.
#pragma once

#include "compile/recipe.h"

// A recipe with nothing in it but its name.
Recipe described_new(const char *name);
// The values of `language:`, and the language with one of them, or NULL.
Words described_language_names(Arena *arena);
const SourceLanguage *described_language(const char *name);

// All of the compilers must be described ones.
void described_put(Buf *body, Compilers compilers);
Compilers described_take(Arena *arena, Message *message);
