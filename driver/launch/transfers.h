// Keeps a whole buffer's host copy in step with the device, and checks its guard bytes. Reading
// back is separate from checking, since only reading needs the card.
#pragma once

#include "launch/execution.h"

// Gives it a copy of zeros between its guards.
bool transfer_make_copy(Execution *execution, Buffer *buffer);
// Call it once the copy has the declared values. A variable that keeps the program's values is read
// from the device.
bool transfer_finish_declaring(Execution *execution, Buffer *buffer);
// Gives it memory on the device, unless it has some. That memory is not written.
bool transfer_allocate(Execution *execution, Buffer *buffer);
bool transfer_write(Execution *execution, Buffer *buffer);
// Reads it back, if a kernel has had it since it was last read. An image with several samples to a
// pixel cannot be read.
bool transfer_fetch(Execution *execution, Buffer *buffer);
// The same, and then checks its guards and notes whether it has changed.
bool transfer_refresh(Execution *execution, Buffer *buffer);
// Gives one buffer the contents of another. The next launch that takes it sends them to the device.
bool transfer_copy(Execution *execution, Buffer *from, Buffer *to);
// These two read and check the guards of all the buffers.
bool transfers_fetch_guards(Execution *execution);
bool transfers_check_guards(Execution *execution);
