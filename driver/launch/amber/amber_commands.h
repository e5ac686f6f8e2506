// AmberScript's RUN, EXPECT, COPY and REPEAT, which become directives in the order written.
#pragma once

#include "launch/amber/amber_reader.h"

// Each comes after its keyword.
bool amber_read_run(AmberReader *reader);
bool amber_read_expect(AmberReader *reader);
bool amber_read_copy(AmberReader *reader);
bool amber_read_repeat(AmberReader *reader);
