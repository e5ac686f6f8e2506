#include "coordinator/cards.h"

#include "coordinator/ledger.h"
#include "os/clock.h"
#include "slot/job.h"

#include <errno.h>

typedef enum Stage { TRUSTED, CHECKING, VACATING, RECOVERING, ASIDE } Stage;

static const char *const deeds[] = {
    [SUSPECT_FAILURE] = "failed",       [SUSPECT_FAULT] = "faulted",
    [SUSPECT_LOSS] = "lost the device", [SUSPECT_TIMEOUT] = "timed out",
    [SUSPECT_CRASH] = "crashed",        [SUSPECT_HANG] = "hung",
};

typedef struct Doubt {
    int suspect; // a job
    const Device *device;
    Suspicion suspicion;
} Doubt;

typedef struct CardWatch {
    Stage stage;
    const Test *last_user, *previous_user;
    // While it is in doubt:
    Doubt doubt;
    Doubt later; // arose during the check, whose kernel may have run before it
    const char *fault;
    Numbers witnesses; // the jobs that held it then, the suspect among them
} CardWatch;

static int card_slots(const Run *run, int card) {
    if (run->options->slots)
        return run->options->slots;
    VEC_EACH (device, &run->devices)
        if ((*device)->card == card && strcmp((*device)->type, "cpu") != 0)
            return 1;
    return run->options->jobs;
}

void cards_prepare(Round *round) {
    const Run *run = round->run;
    int count = 0;
    VEC_EACH (device, &run->devices)
        if ((*device)->card >= count)
            count = (*device)->card + 1;
    round->cards = ARENA_ARRAY(&round->arena, CardWatch, (size_t)count);
    for (int card = 0; card < count; card++)
        scheduler_add_card(round->scheduler, card_slots(run, card));
    VEC_EACH (lane, &run->lanes) {
        Numbers cards = {0};
        VEC_EACH (device, &lane->devices)
            VEC_PUSH(&round->arena, &cards, (*device)->card);
        scheduler_add_lane(round->scheduler, cards);
    }
    for (int card = 0; card < count; card++) {
        if (run->card_aside[card]) {
            round->cards[card].stage = ASIDE;
            scheduler_set_card(round->scheduler, card, CARD_DROPPED);
        }
    }
}

Devices cards_granted(Round *round, Arena *arena, int job) {
    Devices granted = {0};
    Numbers cards = scheduler_cards(round->scheduler, job);
    VEC_EACH (card, &cards)
        VEC_EACH (device, &round->run->lanes.items[round->jobs.items[job]->lane].devices)
            if ((*device)->card == *card)
                VEC_PUSH(arena, &granted, *device);
    return granted;
}

static bool holds(const Round *round, const Slot *slot, int card) {
    if (!slot->holding)
        return false;
    Numbers cards = scheduler_cards(round->scheduler, slot->job);
    VEC_EACH (held, &cards)
        if (*held == card)
            return true;
    return false;
}

// The check runs outside the scheduler's count of jobs, since others may be waiting on it.
static void order_check(Round *round, int card, Stage stage) {
    CardWatch *watch = &round->cards[card];
    watch->stage = stage;
    Slot *slot = round_idle_slot(round);
    if (!slot) {
        cards_checked(round, card,
                      str_printf(&round->arena, "no process could check it: %s", strerror(errno)));
        return;
    }
    slot->job = watch->doubt.suspect;
    slot->card = card;
    slot_allow(slot, round->run->options->check_timeout +
                         (stage == RECOVERING ? JOB_RECOVERY_SECONDS : 0));
    Buf body = {0};
    message_put_int(&body, watch->doubt.suspect);
    message_put_int(&body, watch->doubt.device->index);
    message_put_int(&body, stage == RECOVERING                         ? CHECK_AFTER_RECOVERY
                           : watch->doubt.suspicion == SUSPECT_FAILURE ? CHECK_IF_POSSIBLE
                                                                       : CHECK_STRICTLY);
    slot_tell(slot, SAY_CHECK, &body);
}

static void add_witness(Round *round, CardWatch *watch, int job) {
    VEC_PUSH(&round->arena, &watch->witnesses, job);
    round->jobs.items[job]->progress->doubts++;
}

static void open_doubt(Round *round, Doubt doubt) {
    int card = doubt.device->card;
    CardWatch *watch = &round->cards[card];
    watch->doubt = doubt;
    watch->later = (Doubt){0};
    watch->fault = NULL;
    scheduler_set_card(round->scheduler, card, CARD_PAUSED);
    add_witness(round, watch, doubt.suspect);
    VEC_EACH (slot, &round->slots)
        if ((*slot)->job != doubt.suspect && holds(round, *slot, card))
            add_witness(round, watch, (*slot)->job);
}

static void close_doubt(Round *round, int card, Stage stage) {
    CardWatch *watch = &round->cards[card];
    watch->stage = stage;
    round->run->card_aside[card] = stage == ASIDE;
    scheduler_set_card(round->scheduler, card, stage == ASIDE ? CARD_DROPPED : CARD_OPEN);
    VEC_EACH (witness, &watch->witnesses) {
        round->jobs.items[*witness]->progress->doubts--;
        ledger_settle(round, *witness);
    }
    watch->witnesses.count = 0;
}

// Those who shared the card would only wait out their timeouts.
static void condemn(Round *round, int card, const char *fault) {
    CardWatch *watch = &round->cards[card];
    watch->fault = str_dup(&round->arena, str_of(fault));
    Doubt doubt = watch->doubt;
    ledger_condemn(round, doubt.suspect, watch->witnesses,
                   str_printf(&round->arena, "%s was unusable after this test %s", doubt.device->id,
                              deeds[doubt.suspicion]));
    VEC_EACH (slot, &round->slots)
        if ((*slot)->job != doubt.suspect && holds(round, *slot, card))
            round_interrupt(round, *slot);
}

static const char *tell_story(Round *round, const CardWatch *watch, const char *outcome) {
    Arena *arena = &round->arena;
    Doubt doubt = watch->doubt;
    const Test *culprit = round->jobs.items[doubt.suspect]->plan->test;
    const Test *before = watch->last_user == culprit ? watch->previous_user : watch->last_user;
    Buf story = {0};
    buf_printf(&story, "%s (%s) %s: '%s' %s, and then the card failed its check: %s",
               doubt.device->id, doubt.device->name, outcome, test_name(arena, culprit),
               deeds[doubt.suspicion], watch->fault);
    if (before)
        buf_printf(&story, "\n  the test before it on this card was '%s'",
                   test_name(arena, before));
    VEC_EACH (witness, &watch->witnesses)
        if (*witness != doubt.suspect)
            buf_printf(&story, "\n  '%s' shared the card, and may be the cause instead",
                       test_name(arena, round->jobs.items[*witness]->plan->test));
    return buf_finish(&story, arena).ptr;
}

static void set_aside(Round *round, int card) {
    worker_pool_retire(round->run->workers, card);
    reporter_incomplete(round->run->reporter,
                        tell_story(round, &round->cards[card], "is set aside"));
    close_doubt(round, card, ASIDE);
}

// A reset fails while any process has the card open.
static void recover_once_vacated(Round *round, int card) {
    round->cards[card].stage = VACATING;
    VEC_EACH (slot, &round->slots)
        if (holds(round, *slot, card))
            return;
    worker_pool_retire(round->run->workers, card);
    if (round->run->stopped)
        close_doubt(round, card, TRUSTED);
    else
        order_check(round, card, RECOVERING);
}

void cards_checked(Round *round, int card, const char *fault) {
    CardWatch *watch = &round->cards[card];
    if (watch->stage != CHECKING && watch->stage != RECOVERING)
        return;
    if (!fault && watch->stage == RECOVERING)
        reporter_notice(round->run->reporter,
                        tell_story(round, watch, "was brought back by the recovery command"));
    if (!fault && watch->stage == CHECKING && watch->later.suspicion && !round->run->stopped) {
        watch->doubt = watch->later;
        watch->later = (Doubt){0};
        order_check(round, card, CHECKING);
        return;
    }
    if (!fault || round->run->stopped) {
        close_doubt(round, card, TRUSTED);
        return;
    }
    if (watch->stage == RECOVERING) {
        watch->fault = str_printf(&round->arena, "%s\n  on recovery: %s", watch->fault, fault);
        set_aside(round, card);
        return;
    }
    condemn(round, card, fault);
    if (round->jobs.items[watch->doubt.suspect]->plan->test->config->recover.text.len)
        recover_once_vacated(round, card);
    else
        set_aside(round, card);
}

void cards_released(Round *round, int job, Suspicion suspicion) {
    Arena arena = {0};
    Devices devices = cards_granted(round, &arena, job);
    const Test *test = round->jobs.items[job]->plan->test;
    round->jobs.items[job]->progress->suspicious |= suspicion != SUSPECT_NOTHING;
    VEC_EACH (device, &devices) {
        CardWatch *watch = &round->cards[(*device)->card];
        if (watch->stage == CHECKING && !watch->later.suspicion)
            watch->later = (Doubt){job, *device, suspicion};
        if (watch->stage != TRUSTED) {
            if (watch->stage == VACATING)
                recover_once_vacated(round, (*device)->card);
            continue;
        }
        if (watch->last_user != test)
            watch->previous_user = watch->last_user;
        watch->last_user = test;
        if (suspicion && !round->run->stopped) {
            open_doubt(round, (Doubt){job, *device, suspicion});
            order_check(round, (*device)->card, CHECKING);
        }
    }
    arena_release(&arena);
}

void cards_stuck(Round *round, int job) {
    Devices devices = cards_granted(round, &round->arena, job);
    VEC_EACH (device, &devices) {
        int card = (*device)->card;
        if (round->cards[card].stage == ASIDE)
            continue;
        if (round->cards[card].stage == TRUSTED)
            open_doubt(round, (Doubt){job, *device, SUSPECT_HANG});
        condemn(round, card, "a process that used it outlived KILL");
        set_aside(round, card);
    }
}
