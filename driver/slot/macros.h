// A launch's FOR names, which are defined as macros in its source.
#pragma once

#include "slot/launch.h"

// Searches the code of the launch's builds for clashes. Returns the FOR names that it does not find
// there.
Words macros_survey(Launch *launch);
// Returns `ending`, or ENDED_MALFORMED after a diagnostic if a FOR macro replaces a name that the
// code uses for something else. Some clashes show only in a compiler's messages.
Ending macros_check(Launch *launch, const LaunchScript *script, Ending ending);
