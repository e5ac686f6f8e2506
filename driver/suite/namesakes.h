// Renames suites that share a name. Results, journals, baselines, shards and bundles all know a
// test by its name, so each such suite becomes NAME@PLACE. PLACE is its folder, relative to the
// folder that holds them all.
#pragma once

#include "suite/discovery.h"

// Renames those of the discovered suites, with a warning.
void namesakes_tell_apart(Arena *arena, Discovery *discovery, Diag *diag);
// Leaves a note in a bundle's copy of a renamed suite, so that --run-only gives it the same name.
bool namesakes_mark_copy(const Suite *suite, const char *folder, Diag *diag);
