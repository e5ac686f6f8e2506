// An outage is a failed probe. This works out what is known of the devices that it may have hidden.
#pragma once

#include "backend/backend.h"

Outage outage_of_backend(Arena *arena, const Backend *backend);
// Whether a --device selector could have matched a hidden device. False for a selector that names
// one device or one kind: that has either found its device, or is reported as an error anyway.
bool outage_may_match(Arena *arena, const Outage *outage, const char *selector);
// Whether a --device-has condition could hold on one of them.
bool outage_may_satisfy(Arena *arena, const Outage *outage, const char *condition);
