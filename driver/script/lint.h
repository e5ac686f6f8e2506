// Likely mistakes in annotations. Each is reported with diag_doubt.
#pragma once

#include "script/directives.h"
#include "script/expr.h"

// Names and comparisons that look like slips for known ones. Every run checks this.
// The vocabulary has every feature that some device or machine may have.
void lint_features(Arena *arena, const Script *script, const Config *config,
                   const Vocabulary *vocabulary, Diag *diag);
// The same for --device-has, which chooses among these devices.
void lint_device_conditions(Arena *arena, Words conditions, Devices devices,
                            const Vocabulary *vocabulary, Diag *diag);
// Misspelt directives, check prefixes that nothing uses. For `gpulit lint` and --strict.
// `commands` holds the expansions for every device, and `launches` is whether any has %{launch}.
void lint_text(Arena *arena, const char *file, Str text, const Config *config, Clauses commands,
               bool launches, Diag *diag);
