#include "coordinator/opening.h"

#include "coordinator/admission.h"
#include "os/clock.h"
#include "os/file.h"

// A card that takes longer may be hung. The first launch's own timeout reports that.
static const double LONGEST_OPENING = 1;

Opening opening_make(void) {
    return (Opening){.fd = -1, .deadline = NO_DEADLINE};
}

static bool uses_shared_workers(const RunOptions *options, const Plan *plan) {
    return (options->mode == MODE_FULL || options->mode == MODE_RUN_ONLY) && !options->no_execute &&
           !options->isolate && plan->opens_with_launch && !plan->test->config->shell &&
           !plan->test->config->suite->sanitize;
}

void opening_consider(Opening *opening, const Run *run, const Plan *plan, WorkerPool *workers,
                      Scheduler *scheduler) {
    if (!uses_shared_workers(run->options, plan)) {
        // An exclusive program that comes first may want all of the card's memory.
        opening->is_decided |= plan->exclusive && plan->job_count;
        return;
    }
    for (int i = 0; !opening->is_decided && i < plan->job_count; i++) {
        int lane = plan->jobs[i].lane;
        const Device *device = lane == NONE ? NULL : run->lanes.items[lane].devices.items[0];
        if (!device || !device->takes_many_contexts)
            continue;
        opening->is_decided = true;
        opening->card = device->card;
        if (admission_is_free(run, device->card))
            opening->fd = worker_pool_warm(
                workers, &(WorkerWish){WORKER_DEVICE, device, plan->test->config->env});
        if (opening->fd < 0)
            return;
        opening->deadline = clock_now() + LONGEST_OPENING;
        scheduler_set_card(scheduler, device->card, CARD_PAUSED);
    }
}

void opening_end(Opening *opening, Scheduler *scheduler) {
    if (opening->fd >= 0)
        scheduler_set_card(scheduler, opening->card, CARD_OPEN);
    file_close(&opening->fd);
    opening->deadline = NO_DEADLINE;
}
