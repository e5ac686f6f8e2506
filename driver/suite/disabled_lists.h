// The key `disabled_lists`. hip-tests' programs skip the cases that their JSON files name under
// "DisabledTests", but only when the case's name is their one argument. Which file applies is the
// program's choice, so the files only tell which cases to try that way before asking for a report.
#pragma once

#include "model/config.h"

// Whether any list names the case. The lists are looked for in `folder`, the program's, and above.
bool disabled_lists_name(const Config *config, const char *folder, const char *name);
