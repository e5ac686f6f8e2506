// Spins briefly for an answer that is likely to come sooner than a sleeping process can be woken.
#pragma once

#include <poll.h>

// Polls the descriptors for up to half a millisecond, yielding to any other process that can run.
// The caller then polls as usual.
void linger_on(struct pollfd *watched, nfds_t count);
