// Signal dispositions, tracked so that children can start with the defaults.
#pragma once

#include <signal.h>
#include <stdbool.h>

// Sets a handler, SIG_IGN or SIG_DFL. System calls are not restarted.
void signals_set(int number, void (*handler)(int));
// The signals whose disposition is not the default, inherited ones included.
const sigset_t *signals_changed(void);
// Turns INT, TERM and HUP into a descriptor that becomes readable. HUP stays ignored under nohup.
int signals_watch_interrupts(void);
// In a forked child: watches on a descriptor of its own.
void signals_watch_anew(void);
// The first interrupt that came since then, or 0.
int signals_interrupt(void);
// Between these two, a system call that blocks fails with EINTR at the deadline or on an interrupt.
void signals_limit_waits(double deadline);
void signals_unlimit_waits(void);
// Whether a call that failed with EINTR should be given up, because of the deadline or an
// interrupt.
bool signals_wait_is_over(void);
// Ends this process by the signal's default action.
_Noreturn void signals_die(int number);
