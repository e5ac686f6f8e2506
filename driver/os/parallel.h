// Spreads a computation over the cores that nothing else in the run is using.
#pragma once

#include <sys/types.h>

// Calls `work` once for each item from 0 up to `count`, and returns when all are done. Items start
// in order, on the caller's thread and on one more for each spare core. Cores are taken up and
// given back between items, so an item should take from 50 microseconds to some milliseconds.
// One item runs on the caller's thread alone. No thread outlives the call.
void parallel_each(size_t count, void (*work)(void *context, size_t item), void *context);

// By default, every core except the caller's is spare. The functions below change that.

// Makes the spare cores common to this process and to those that it forks from now on.
void parallel_share_cores(void);
void parallel_set_spare_cores(int count);
// Takes back the cores of a process that has ended.
void parallel_reclaim_cores(pid_t pid);
