// Waiting for an answer that is likely to come sooner than a sleeping process can be woken.
#pragma once

#include <poll.h>

// Looks at the descriptors for up to half a millisecond, and gives way to any other process that
// can run. The caller then polls as usual.
void linger_on(struct pollfd *watched, nfds_t count);
