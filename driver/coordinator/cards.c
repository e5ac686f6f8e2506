#include "coordinator/cards.h"

#include <errno.h>

typedef enum Health {
    TRUSTED,
    CHECKING,
    VACATING,   // it failed the check, and recovery waits for its other tests to leave
    RECOVERING, // the recovery command runs, and then a second check
    ASIDE,
} Health;

static const char *const deeds[] = {
    [SUSPECT_FAILURE] = "failed",       [SUSPECT_FAULT] = "faulted",
    [SUSPECT_LOSS] = "lost the device", [SUSPECT_TIMEOUT] = "timed out",
    [SUSPECT_CRASH] = "crashed",        [SUSPECT_HANG] = "hung",
};

// The reason for a check: what a job did, and on which of the card's devices.
typedef struct Incident {
    int suspect; // a job
    const Device *device;
    Suspicion suspicion;
} Incident;

typedef struct CardState {
    Health health;
    const Test *last_user, *previous_user;
    // These apply while the card is not trusted:
    Incident incident;
    Incident later;    // one that came during the check, and so needs another check
    const char *fault; // what the check found
    Numbers witnesses; // the jobs that held the card at the incident, the suspect among them
} CardState;

struct Cards {
    Arena *arena;
    Status *status;
    Scheduler *scheduler;
    Ledger *ledger;
    Slots *slots;
    Admission *admission;
    CardState *states; // by Device.card
    int count;
    Numbers aside;
};

static int count_cards(const Run *run) {
    int count = 0;
    VEC_EACH (device, &run->devices)
        if ((*device)->card >= count)
            count = (*device)->card + 1;
    return count;
}

static int count_seats(const Run *run, int card) {
    VEC_EACH (device, &run->devices)
        if ((*device)->card == card && (*device)->takes_one_process)
            return 1;
    if (run->options->seats)
        return run->options->seats;
    VEC_EACH (device, &run->devices)
        if ((*device)->card == card && strcmp((*device)->type, "cpu") != 0)
            return 1;
    return run->options->jobs;
}

void cards_add_to_scheduler(Arena *arena, const Run *run, Numbers aside, Scheduler *scheduler) {
    for (int card = 0, count = count_cards(run); card < count; card++)
        scheduler_add_card(scheduler, count_seats(run, card));
    VEC_EACH (lane, &run->lanes) {
        Numbers cards = {0};
        VEC_EACH (device, &lane->devices)
            VEC_PUSH(arena, &cards, (*device)->card);
        scheduler_add_lane(scheduler, cards);
    }
    VEC_EACH (card, &aside)
        scheduler_set_card(scheduler, *card, CARD_DROPPED);
}

Cards *cards_new(Arena *arena, Status *status, Scheduler *scheduler, Ledger *ledger, Slots *slots,
                 Admission *admission) {
    Cards *cards = ARENA_NEW(arena, Cards);
    *cards = (Cards){arena, status, scheduler, ledger, slots, admission};
    cards->count = count_cards(status->run);
    cards->states = ARENA_ARRAY(arena, CardState, (size_t)cards->count);
    return cards;
}

Numbers cards_set_aside(const Cards *cards) {
    return cards->aside;
}

static const Test *test_of(const Cards *cards, int job) {
    return ledger_jobs(cards->ledger).items[job]->plan->test;
}

Devices cards_granted(const Cards *cards, Arena *arena, int job) {
    Devices granted = {0};
    Numbers numbers = scheduler_cards(cards->scheduler, job);
    int lane = ledger_jobs(cards->ledger).items[job]->lane;
    VEC_EACH (card, &numbers)
        VEC_EACH (device, &cards->status->run->lanes.items[lane].devices)
            if ((*device)->card == *card)
                VEC_PUSH(arena, &granted, *device);
    return granted;
}

// A launch's first card is skipped here. It is cleared when the launch takes its worker, which may
// be the one already on the card.
void cards_hand_over(Cards *cards, const Slot *slot, Devices devices) {
    for (size_t i = slot->wants_worker; i < devices.count; i++)
        if (devices.items[i]->takes_one_process)
            worker_pool_vacate(cards->slots->workers, devices.items[i]->card);
}

// Whether the slot holds the card or has a worker there. A launch may keep its worker after it
// releases the card.
static bool holds(const Cards *cards, const Slot *slot, int card) {
    if (slot->card == NONE && slot_has_worker_on(cards->slots, slot, card))
        return true;
    if (!slot->holding)
        return false;
    Numbers numbers = scheduler_cards(cards->scheduler, slot->job);
    VEC_EACH (held, &numbers)
        if (*held == card)
            return true;
    return false;
}

// A check takes no CPU job from the scheduler, since the tests that hold all the CPU jobs may be
// waiting for the check.
static void order_check(Cards *cards, int card, Health health) {
    CardState *state = &cards->states[card];
    state->health = health;
    Slot *slot = slots_find_idle(cards->slots);
    if (!slot) {
        cards_checked(cards, card,
                      str_printf(cards->arena, "no process could check it: %s", strerror(errno)));
        return;
    }
    Check check = health == RECOVERING                           ? CHECK_AFTER_RECOVERY
                  : state->incident.suspicion == SUSPECT_FAILURE ? CHECK_IF_POSSIBLE
                                                                 : CHECK_STRICTLY;
    slot_order_check(cards->slots, slot, state->incident.suspect, state->incident.device, check);
}

static void add_witness(Cards *cards, CardState *state, int job) {
    VEC_PUSH(cards->arena, &state->witnesses, job);
    ledger_await_check(cards->ledger, job);
}

// Pauses the card, and holds back the results of all the jobs that are on it.
static void open_incident(Cards *cards, Incident incident) {
    int card = incident.device->card;
    CardState *state = &cards->states[card];
    state->incident = incident;
    state->later = (Incident){0};
    state->fault = NULL;
    scheduler_set_card(cards->scheduler, card, CARD_PAUSED);
    admission_reserve(cards->admission, card, true);
    add_witness(cards, state, incident.suspect);
    VEC_EACH (slot, &cards->slots->all)
        if ((*slot)->job != incident.suspect && holds(cards, *slot, card))
            add_witness(cards, state, (*slot)->job);
}

static void close_incident(Cards *cards, int card, Health health) {
    CardState *state = &cards->states[card];
    state->health = health;
    scheduler_set_card(cards->scheduler, card, health == ASIDE ? CARD_DROPPED : CARD_OPEN);
    admission_reserve(cards->admission, card, false);
    VEC_EACH (witness, &state->witnesses)
        ledger_end_check(cards->ledger, *witness);
    state->witnesses.count = 0;
}

// Blames the suspect. The other tests on the card are interrupted, or they would hang until their
// timeouts.
static void condemn(Cards *cards, int card, const char *fault) {
    CardState *state = &cards->states[card];
    state->fault = str_dup(cards->arena, str_of(fault));
    Incident incident = state->incident;
    ledger_blame(cards->ledger, incident.suspect, state->witnesses,
                 str_printf(cards->arena, "%s was unusable after this test %s", incident.device->id,
                            deeds[incident.suspicion]));
    VEC_EACH (slot, &cards->slots->all)
        if ((*slot)->job != incident.suspect && holds(cards, *slot, card))
            slot_interrupt(*slot, cards->scheduler);
}

static const char *tell_story(const Cards *cards, const CardState *state, const char *outcome) {
    Arena *arena = cards->arena;
    Incident incident = state->incident;
    const Test *culprit = test_of(cards, incident.suspect);
    const Test *before = state->last_user == culprit ? state->previous_user : state->last_user;
    Buf story = {0};
    buf_printf(&story, "%s (%s) %s: '%s' %s, and then the card failed its check: %s",
               incident.device->id, incident.device->name, outcome, test_name(arena, culprit),
               deeds[incident.suspicion], state->fault);
    if (before)
        buf_printf(&story, "\n  the test before it on this card was '%s'",
                   test_name(arena, before));
    VEC_EACH (witness, &state->witnesses)
        if (*witness != incident.suspect)
            buf_printf(&story, "\n  '%s' shared the card, and may be the cause instead",
                       test_name(arena, test_of(cards, *witness)));
    return buf_finish(&story, arena).ptr;
}

static void set_aside(Cards *cards, int card) {
    worker_pool_retire(cards->slots->workers, card);
    reporter_incomplete(cards->status->reporter,
                        tell_story(cards, &cards->states[card], "is set aside"));
    VEC_PUSH(cards->arena, &cards->aside, card);
    close_incident(cards, card, ASIDE);
}

// The recovery command waits for tests and workers to leave: a reset fails while a card is open.
static void recover_once_vacated(Cards *cards, int card) {
    cards->states[card].health = VACATING;
    VEC_EACH (slot, &cards->slots->all)
        if (holds(cards, *slot, card))
            return;
    worker_pool_retire(cards->slots->workers, card);
    if (cards->status->stopped)
        close_incident(cards, card, TRUSTED);
    else
        order_check(cards, card, RECOVERING);
}

void cards_checked(Cards *cards, int card, const char *fault) {
    CardState *state = &cards->states[card];
    bool stopped = cards->status->stopped;
    if (state->health != CHECKING && state->health != RECOVERING)
        return;
    if (!fault && state->health == RECOVERING)
        reporter_notice(cards->status->reporter,
                        tell_story(cards, state, "was brought back by the recovery command"));
    if (!fault && state->health == CHECKING && state->later.suspicion && !stopped) {
        state->incident = state->later;
        state->later = (Incident){0};
        order_check(cards, card, CHECKING);
        return;
    }
    // Stopping the run interrupts the check, so its failure then says nothing about the card.
    if (!fault || stopped) {
        close_incident(cards, card, TRUSTED);
        return;
    }
    if (state->health == RECOVERING) {
        state->fault = str_printf(cards->arena, "%s\n  on recovery: %s", state->fault, fault);
        set_aside(cards, card);
        return;
    }
    condemn(cards, card, fault);
    if (test_of(cards, state->incident.suspect)->config->recover.text.len)
        recover_once_vacated(cards, card);
    else
        set_aside(cards, card);
}

void cards_released(Cards *cards, int job, Suspicion suspicion) {
    Arena arena = {0};
    Devices devices = cards_granted(cards, &arena, job);
    const Test *test = test_of(cards, job);
    VEC_EACH (device, &devices) {
        int card = (*device)->card;
        CardState *state = &cards->states[card];
        if (state->health == CHECKING && !state->later.suspicion)
            state->later = (Incident){job, *device, suspicion};
        if (state->health != TRUSTED) {
            if (state->health == VACATING)
                recover_once_vacated(cards, card);
            continue;
        }
        if (state->last_user != test)
            state->previous_user = state->last_user;
        state->last_user = test;
        if (suspicion && !cards->status->stopped) {
            open_incident(cards, (Incident){job, *device, suspicion});
            order_check(cards, card, CHECKING);
        }
    }
    arena_release(&arena);
}

void cards_slot_left(Cards *cards) {
    for (int card = 0; card < cards->count; card++)
        if (cards->states[card].health == VACATING)
            recover_once_vacated(cards, card);
}

void cards_stuck(Cards *cards, int job) {
    Devices devices = cards_granted(cards, cards->arena, job);
    VEC_EACH (device, &devices) {
        int card = (*device)->card;
        if (cards->states[card].health == ASIDE)
            continue;
        if (cards->states[card].health == TRUSTED)
            open_incident(cards, (Incident){job, *device, SUSPECT_HANG});
        condemn(cards, card, "a process that used it outlived KILL");
        set_aside(cards, card);
    }
}
