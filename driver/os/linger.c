#include "os/linger.h"

#include "os/clock.h"

#include <sched.h>

void linger_on(struct pollfd *watched, nfds_t count) {
    for (double end = clock_now() + 0.0005; poll(watched, count, 0) == 0 && clock_now() < end;)
        sched_yield();
}
