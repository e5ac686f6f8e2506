// The copy of the tests that a bundle carries, so that it runs where there is no checkout.
#pragma once

#include "base/diag.h"
#include "model/test.h"

bool bundle_is_named_after_folder(const Suite *suite);
// Copies the tests. From their folders and those above, it also copies `Inputs` and the files that
// are not tests. A suite whose lit.yml is not in its source root is left out.
bool bundle_sources_store(const char *bundle, Tests tests, Diag *diag);
// The folders of the suites that it carries.
bool bundle_sources_list(Arena *arena, const char *bundle, Words *paths, Diag *diag);
