// The key `disabled_lists`. hip-tests' programs skip the cases that their JSON files name under
// "DisabledTests", but only when the case's name is their only argument. The program chooses which
// file applies. So a case that any file names is first run with its name alone, to see whether it
// skips itself.
#pragma once

#include "model/config.h"

// Whether any list names the case. The lists are looked for in `folder`, the program's, and above.
bool disabled_lists_name(const Config *config, const char *folder, const char *name);
