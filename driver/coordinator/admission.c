#include "coordinator/admission.h"

#include "os/clock.h"

#include <errno.h>
#include <unistd.h>

// The kernel does not notify us when another run drops a lock, so we poll. The pause grows with the
// time already waited.
#define SHORTEST_PAUSE 0.001
#define LONGEST_PAUSE 0.05
enum { PAUSES_IN_WAIT = 16, NOTICE_SECONDS = 5 };

typedef struct Applicant {
    CardRequest request;
    bool pending;
    double since, next; // when it was first refused, and when it asks again
} Applicant;

struct Admission {
    Arena *arena;
    Status *status;
    Scheduler *scheduler;
    Jobs jobs;
    const char *file; // the lock file that the user named, or NULL
    CardLocks *locks;
    VEC(Applicant *) applicants; // by the number of their slots
    CardRequest trial;           // used to try another card of the same kind
    bool told_of_wait, told_of_nesting;
};

static const char *named_file(void) {
    const char *file = getenv(CARD_LOCKS_VARIABLE);
    return file && *file ? file : NULL;
}

bool admission_is_free(const Run *run, int card) {
    Arena arena = {0};
    CardLocks *locks = card_locks_open(&arena, run->devices, named_file());
    CardAnswer answer = card_locks_take(locks, &(CardRequest){{&card, 1}, getpid()});
    arena_release(&arena);
    return answer == CARDS_TAKEN;
}

Admission *admission_new(Arena *arena, Status *status, Scheduler *scheduler, Jobs jobs) {
    Admission *admission = ARENA_NEW(arena, Admission);
    *admission = (Admission){arena, status, scheduler, jobs, named_file()};
    admission->locks = card_locks_open(arena, status->run->devices, admission->file);
    return admission;
}

static Applicant *find_applicant(const Admission *admission, const Slot *slot) {
    size_t number = (size_t)slot->number;
    return number < admission->applicants.count ? admission->applicants.items[number] : NULL;
}

static Devices twins_of(const Admission *admission, int job) {
    return admission->status->run->lanes.items[admission->jobs.items[job]->lane].devices;
}

// Tries another card of the same kind. Otherwise two runs that each need one of several cards would
// both wait for the first.
static bool take_twin(Admission *admission, CardRequest *request, int job) {
    Devices twins = twins_of(admission, job);
    CardRequest *trial = &admission->trial;
    VEC_EACH (twin, &twins) {
        if (!scheduler_may_move(admission->scheduler, job, (*twin)->card))
            continue;
        trial->cards = (Numbers){&(*twin)->card, 1};
        trial->slot = request->slot;
        trial->exclusive = request->exclusive;
        if (card_locks_take(admission->locks, trial) != CARDS_TAKEN)
            continue;
        card_locks_leave(admission->locks, request);
        VEC_APPEND(admission->arena, &request->held, &trial->held);
        trial->held.count = 0;
        scheduler_move(admission->scheduler, job, (*twin)->card);
        return true;
    }
    return false;
}

static void tell_of_wait(Admission *admission, int job) {
    const Plan *plan = admission->jobs.items[job]->plan;
    admission->told_of_wait = true;
    reporter_notice(
        admission->status->reporter,
        str_printf(admission->arena,
                   "'%s' waits for another run to leave its card (%s), since EXCLUSIVE: holds "
                   "across the runs on a machine\n"
                   "  a run with a file of its own in " CARD_LOCKS_VARIABLE " ignores the others",
                   test_name(admission->arena, plan->test),
                   twins_of(admission, job).items[0]->kind));
}

static void tell_of_nesting(Admission *admission) {
    if (!admission->told_of_nesting)
        reporter_notice(admission->status->reporter,
                        "this run is inside a test that shares its card with others, so EXCLUSIVE: "
                        "holds only within that test\n  add EXCLUSIVE: to that test too");
    admission->told_of_nesting = true;
}

static void keep_waiting(Admission *admission, Applicant *applicant, int job) {
    double now = clock_now();
    card_locks_queue(admission->locks, &applicant->request);
    applicant->since = applicant->pending ? applicant->since : now;
    applicant->pending = true;
    double waited = now - applicant->since;
    applicant->next = now + fmin(fmax(waited / PAUSES_IN_WAIT, SHORTEST_PAUSE), LONGEST_PAUSE);
    if (waited >= NOTICE_SECONDS && !admission->told_of_wait)
        tell_of_wait(admission, job);
}

bool admission_ask(Admission *admission, const Slot *slot) {
    while (!find_applicant(admission, slot))
        VEC_PUSH(admission->arena, &admission->applicants, ARENA_NEW(admission->arena, Applicant));
    Applicant *applicant = find_applicant(admission, slot);
    CardRequest *request = &applicant->request;
    request->cards = scheduler_cards(admission->scheduler, slot->job);
    request->slot = slot->pid;
    request->exclusive = admission->jobs.items[slot->job]->plan->exclusive;
    CardAnswer answer = card_locks_take(admission->locks, request);
    // If the common file cannot be locked, no other run can have an exclusive test either, so a
    // shared test may go ahead.
    if (answer == CARDS_UNLOCKABLE && (request->exclusive || admission->file)) {
        status_stop(admission->status,
                    str_printf(admission->arena,
                               "the cards cannot be locked against other runs%s%s: %s; "
                               "set " CARD_LOCKS_VARIABLE " to a local file",
                               admission->file ? " in " : "",
                               admission->file ? admission->file : "", strerror(errno)));
        return false;
    }
    if (answer == CARDS_TAKEN_WITHIN_TEST)
        tell_of_nesting(admission);
    if (answer == CARDS_BUSY && !take_twin(admission, request, slot->job)) {
        keep_waiting(admission, applicant, slot->job);
        return false;
    }
    applicant->pending = false;
    return true;
}

bool admission_is_pending(const Admission *admission, const Slot *slot) {
    const Applicant *applicant = find_applicant(admission, slot);
    return applicant && applicant->pending;
}

void admission_leave(Admission *admission, const Slot *slot) {
    Applicant *applicant = find_applicant(admission, slot);
    if (!applicant)
        return;
    card_locks_leave(admission->locks, &applicant->request);
    applicant->pending = false;
}

double admission_deadline(const Admission *admission) {
    double deadline = NO_DEADLINE;
    VEC_EACH (applicant, &admission->applicants)
        if ((*applicant)->pending)
            deadline = fmin(deadline, (*applicant)->next);
    return deadline;
}

void admission_reserve(Admission *admission, int card, bool reserved) {
    card_locks_reserve(admission->locks, card, reserved);
}
