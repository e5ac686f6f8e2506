// An attempt under --sanitize. A tool may make only one of its checks at a time, so the test's
// commands run once for each of the tool's passes.
#pragma once

#include "slot/attempt.h"

typedef ShellResult AttemptMaker(void *context, Attempt *attempt);

// Calls `make` for each pass, on a copy of `attempt` as it is now, and leaves there the pass that
// decides. Without --sanitize that is one call. Findings fail the attempt whatever its commands
// made of them, and are in its launches' details.
ShellResult sanitizing_run(Attempt *attempt, AttemptMaker *make, void *context);
// For a test that is expected to fail: whether it has a finding that its XFAIL does not speak of,
// as `XFAIL: sanitize-init` does not of a race.
bool sanitizing_is_surprise(const Attempt *attempt);
