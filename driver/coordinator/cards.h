// Cards in doubt. Nobody gets one until a real kernel has run on it in a fresh worker, if need be
// after the suite's recovery command; failing that it is set aside. gpulit itself resets nothing.
#pragma once

#include "coordinator/loop.h"

// Tells the scheduler of the run's cards and lanes.
void cards_prepare(Round *round);
// The devices of the job's last grant.
Devices cards_granted(Round *round, Arena *arena, int job);
// The job has had these devices, and left them well, or in doubt for the reason given.
void cards_released(Round *round, int job, Suspicion suspicion);
// A check has ended. `fault` is what it found, or NULL.
void cards_checked(Round *round, int card, const char *fault);
// A process of the job's outlived KILL, so no check could be trusted to end.
void cards_stuck(Round *round, int job);
