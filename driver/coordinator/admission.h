// The last check before a job gets the cards that the scheduler chose: no test of another run may
// conflict with it. While the job waits for that, it keeps its seats and its slot stays blocked.
#pragma once

#include "coordinator/card_locks.h"
#include "coordinator/slots.h"
#include "coordinator/status.h"

typedef struct Admission Admission;

// Whether no EXCLUSIVE test of another run has the card or waits for it.
bool admission_is_free(const Run *run, int card);

// Call it before the first slot is forked.
Admission *admission_new(Arena *arena, Status *status, Scheduler *scheduler, Jobs jobs);
// True if the slot's job may have its cards now. The job may have been moved to another card of the
// same kind. If false, ask again at admission_deadline. Stops the run if a card that must be locked
// cannot be.
bool admission_ask(Admission *admission, const Slot *slot);
// Whether admission_ask refused the slot, and admission_leave has not been called since.
bool admission_is_pending(const Admission *admission, const Slot *slot);
// The slot's job no longer has or wants its cards.
void admission_leave(Admission *admission, const Slot *slot);
// When to ask again for the pending slots, or NO_DEADLINE.
double admission_deadline(const Admission *admission);
// While a card is being checked, other runs treat it as in use.
void admission_reserve(Admission *admission, int card, bool reserved);
