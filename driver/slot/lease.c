#include "slot/lease.h"

#include "os/clock.h"
#include "os/file.h"
#include "os/linger.h"
#include "os/signals.h"

// Sends a message, and releases `body`.
static bool tell(Lease *lease, Say what, Buf *body) {
    bool sent = message_send(lease->socket, what, buf_str(body), -1);
    buf_release(body);
    return sent;
}

static bool await_answer(Lease *lease, Message *answer) {
    while (message_receive(lease->arena, lease->socket, NO_DEADLINE, answer) == RECEIVED) {
        if (answer->type != SAY_SOON)
            return true;
        linger_on(&(struct pollfd){lease->socket, POLLIN, 0}, 1);
    }
    return false;
}

// The time spent waiting for the answer does not count against the test's timeout.
static bool ask(Lease *lease, Say what, Buf *body, Message *answer) {
    double start = clock_now();
    bool answered = tell(lease, what, body) && await_answer(lease, answer);
    double waited = clock_now() - start;
    lease->waited += waited;
    lease->deadline += waited;
    return answered;
}

// The coordinator answers a slot that it interrupts, so no wait outlasts the run.
static bool wait_for(Lease *lease, Say what, Buf *body, Message *answer) {
    return ask(lease, what, body, answer) && !signals_interrupt();
}

void lease_begin(Lease *lease, double timeout) {
    if (lease->deadline > 0)
        tell(lease, SAY_ATTEMPT, &(Buf){0});
    lease->deadline = timeout > 0 ? clock_now() + timeout : NO_DEADLINE;
    lease->devices = (Devices){0};
    lease->is_bound = false;
}

// With a wish, the rest of the answer is about its worker.
static bool acquire(Lease *lease, const WorkerWish *wish, Message *answer) {
    if (lease->denied)
        return false;
    Buf body = {0};
    message_put_int(&body, lease->is_bound);
    message_put_int(&body, wish != NULL);
    if (wish) {
        message_put_int(&body, wish->fresh);
        message_put_int(&body, wish->sanitize);
        message_put_words(&body, wish->env.entries);
    }
    // What was granted has to be given back, even after an interrupt.
    int64_t count = ask(lease, SAY_ACQUIRE, &body, answer) ? message_take_int(answer) : 0;
    lease->holding = count > 0;
    lease->denied = count == 0;
    lease->lacks_job = false;
    if (count)
        lease->devices = (Devices){0};
    while (count-- > 0)
        VEC_PUSH(lease->arena, &lease->devices,
                 lease->run->devices.items[message_take_int(answer)]);
    return lease->holding;
}

bool lease_acquire(Lease *lease) {
    if (!lease->holding && acquire(lease, NULL, &(Message){0}))
        lease->denied = signals_interrupt();
    lease->is_bound |= lease->holding;
    return lease->holding && !lease->denied;
}

// False if it waited for a CPU job, and the run was interrupted.
static bool release(Lease *lease, Release release) {
    release.was_for_launch = lease->is_for_launch;
    release.device_seconds = lease->device_seconds;
    lease->holding = lease->is_for_launch = false;
    lease->device_seconds = 0;
    lease->lacks_job = !release.resumes;
    Buf body = {0};
    release_put(&body, release);
    if (release.resumes)
        return wait_for(lease, SAY_RELEASE, &body, &(Message){0});
    tell(lease, SAY_RELEASE, &body);
    return true;
}

void lease_release(Lease *lease, Suspicion suspicion) {
    if (!lease->holding)
        return;
    lease->is_bound = true;
    // Mutants crash and hang by design, and that cannot harm a CPU.
    if (mutant_run_changes_any(lease->mutant_run) && device_is_cpu(lease->devices.items[0]))
        suspicion = SUSPECT_NOTHING;
    release(lease, (Release){suspicion, .worker = NONE});
}

bool lease_compute(Lease *lease) {
    if (!lease->lacks_job)
        return true;
    lease->lacks_job = false;
    Message answer;
    return wait_for(lease, SAY_RESUME, &(Buf){0}, &answer);
}

static bool read_worker(Message *answer, Worker *worker, Diag *diag) {
    const char *error = message_take_name(answer);
    if (error)
        return diag_error(diag, NOWHERE, "no worker could be started: %s", error);
    worker->id = (int)message_take_int(answer);
    worker->pid = (pid_t)message_take_int(answer);
    worker->uses = (int)message_take_int(answer);
    worker->log = message_take_name(answer);
    worker->socket = answer->fd;
    return true;
}

static bool take_worker(void *context, const WorkerWish *wish, Worker *worker, Diag *diag) {
    Buf body = {0};
    message_put_int(&body, wish->role);
    message_put_int(&body, wish->device->index);
    message_put_int(&body, wish->fresh);
    message_put_int(&body, wish->sanitize);
    message_put_words(&body, wish->env.entries);
    Message answer;
    if (!ask(context, SAY_TAKE_WORKER, &body, &answer))
        return diag_error(diag, NOWHERE, "the run has ended");
    return read_worker(&answer, worker, diag);
}

static Ending take_card(void *context, WorkerWish *wish, Worker *worker, Diag *diag) {
    Lease *lease = context;
    bool was_holding = lease->holding;
    Message answer;
    if (!was_holding && !acquire(lease, worker ? wish : NULL, &answer))
        return ENDED_INTERRUPTED;
    lease->is_for_launch = true;
    wish->device = lease->devices.items[0];
    if (!worker)
        return ENDED_PASSED;
    bool lent =
        was_holding ? take_worker(lease, wish, worker, diag) : read_worker(&answer, worker, diag);
    return lent ? ENDED_PASSED : ENDED_MALFORMED;
}

static void count_work(Lease *lease, Worker *worker) {
    lease->device_seconds += worker->device_seconds;
    worker->device_seconds = 0;
}

static bool give_card(void *context, Worker *worker, Parting parting) {
    Lease *lease = context;
    // If programs were only loaded on this twin, the test can still move to another.
    lease->is_bound |= worker->device_seconds > 0 || parting.keeps_worker;
    count_work(lease, worker);
    int id = parting.keeps_worker ? NONE : worker->id;
    if (!parting.keeps_worker)
        file_close(&worker->socket);
    return release(lease, (Release){SUSPECT_NOTHING, parting.computes, id});
}

static bool reserve(void *context, size_t bytes) {
    Lease *lease = context;
    Buf body = {0};
    message_put_int(&body, (int64_t)bytes);
    if (!bytes)
        return tell(lease, SAY_RESERVE, &body);
    return wait_for(lease, SAY_RESERVE, &body, &(Message){0});
}

static Buf part_with(Lease *lease, Worker *worker, bool reusable) {
    count_work(lease, worker);
    file_close(&worker->socket);
    Buf body = {0};
    message_put_int(&body, worker->id);
    message_put_int(&body, reusable);
    return body;
}

static void put_worker(void *context, Worker *worker, bool reusable) {
    Buf body = part_with(context, worker, reusable);
    tell(context, SAY_PUT_WORKER, &body);
}

static Exit bury_worker(void *context, Worker *worker) {
    Buf body = part_with(context, worker, false);
    Message answer;
    return (Exit){ask(context, SAY_BURY_WORKER, &body, &answer) ? (int)message_take_int(&answer)
                                                                : 0};
}

static int borrow_jobs(void *context, int using, int wanted) {
    Buf body = {0};
    message_put_int(&body, using);
    message_put_int(&body, wanted);
    Message answer;
    return ask(context, SAY_BORROW_JOBS, &body, &answer) ? (int)message_take_int(&answer) : 0;
}

Lender lease_lender(Lease *lease) {
    return (Lender){
        .context = lease,
        .take_card = take_card,
        .give_card = lease->holding ? NULL : give_card,
        .reserve = reserve,
        .take_worker = take_worker,
        .put_worker = put_worker,
        .bury_worker = bury_worker,
        .borrow_jobs = borrow_jobs,
    };
}
