// The Compiler that a recipe describes. Runs in a slot.
#pragma once

#include "compile/recipe.h"

// A recipe with nothing in it but its name.
Recipe described_new(const char *name);
// NULL for a compiler that is built in.
const Recipe *described_recipe(const Compiler *compiler);
// The values of `language:`, and the language with one of them, or NULL.
Words described_language_names(Arena *arena);
const SourceLanguage *described_language(const char *name);

// All of the compilers must be described ones.
void described_put(Buf *body, Compilers compilers);
Compilers described_take(Arena *arena, Message *message);

// Whether the compiler's sources are C or have its preprocessor, with the FOR values as macros.
bool compiler_reads_c(const Compiler *compiler);
// Whether its programs come with their inputs, so that they can be cached whole.
bool compiler_tells_inputs(const Compiler *compiler);
// The words of a described compiler's command and defaults, for this device. None for another.
Words compiler_own_words(Arena *arena, const Compiler *compiler, const Device *device);
