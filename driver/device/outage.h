// What can be told of the devices that a failed probe has left out.
#pragma once

#include "backend/backend.h"

Outage outage_of_backend(Arena *arena, const Backend *backend);
// Whether a --device selector could have named one of them. One that names a single device or a
// kind could not: it has either found what it names, or is an error of its own.
bool outage_may_match(Arena *arena, const Outage *outage, const char *selector);
// Whether a --device-has condition could hold on one of them.
bool outage_may_satisfy(Arena *arena, const Outage *outage, const char *condition);
