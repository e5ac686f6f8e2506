// A compiler that is a library runs in borrowed workers. One that is a command is run by this
// process or, when several run at once, by forked copies of it, since watching a command blocks.
#include "slot/compiling.h"

#include "cache/evidence.h"
#include "compile/described.h"
#include "os/clock.h"
#include "os/file.h"
#include "os/signals.h"
#include "worker/questions.h"

#include <poll.h>
#include <unistd.h>

// How often waiting builds ask whether a CPU job has become idle.
static const double ASKING_SECONDS = 0.1;

// What is watched of one compilation: its socket, and a worker's standard output and error.
enum { WATCHED = 3 };

typedef struct Compile {
    size_t build;
    int turn; // the lowest number that no running compilation had when it began
    Loan loan;
    pid_t copy; // the forked process, or 0
    int socket; // to that process
    Diag said;
    Ending ending;
    const char *reason;
    int signal;
} Compile;

typedef struct Compiling {
    Launch *launch;
    Compile *all;
    size_t count, begun;
    VEC(Compile *) running;
    bool has_failed;
    int borrowed; // CPU jobs
} Compiling;

// Concurrent compilations need separate folders. Where only the command is cached, the folder is
// part of the cache key, so it must be the same in every run.
static const char *scratch_for(const Launch *launch, const Compile *compile) {
    size_t number =
        compiler_tells_inputs(launch->compiler) ? (size_t)compile->turn : compile->build;
    const char *scratch = launch->request->scratch;
    return number ? str_printf(launch->arena, "%s-%zu", scratch, number) : scratch;
}

static void compile_here(Launch *launch, Compile *compile) {
    const LaunchRequest *request = launch->request;
    Compilation compilation = {
        .arena = launch->arena,
        .task = &launch->task,
        .build = &launch->task.builds.items[compile->build],
        .diag = &compile->said,
        .cache = request->cache,
        .env = request->env,
        .deadline = *request->deadline,
        .scratch = scratch_for(launch, compile),
        .notes = &launch->notes,
    };
    compile->ending = compiler_run(launch->makers[compile->build]->compiler, &compilation,
                                   &launch->programs[compile->build]);
    compile->reason = compilation.reason;
    compile->signal = compilation.signal;
}

static _Noreturn void serve_as_copy(Launch *launch, Compile *compile, int socket) {
    signals_watch_anew();
    diag_release(&launch->notes);
    launch->notes = (Diag){0};
    compile_here(launch, compile);
    Buf body = {0};
    message_put_int(&body, compile->ending);
    message_put_name(&body, compile->reason);
    message_put_int(&body, compile->signal);
    protocol_put_diag(&body, &compile->said);
    protocol_put_diag(&body, &launch->notes);
    message_put_str(&body, evidence_so_far());
    program_put(&body, &launch->programs[compile->build]);
    message_send(socket, ANSWER_DONE, buf_str(&body), -1);
    _exit(0);
}

static bool begin_in_copy(Launch *launch, Compile *compile) {
    int pair[2];
    if (!message_pair(pair))
        return false;
    pid_t copy = fork();
    if (copy == 0)
        serve_as_copy(launch, compile, pair[1]);
    file_close(&pair[1]);
    if (copy < 0) {
        file_close(&pair[0]);
        return false;
    }
    compile->copy = copy;
    compile->socket = pair[0];
    return true;
}

static void end_in_copy(Launch *launch, Compile *compile) {
    Message told;
    if (signals_interrupt())
        kill(compile->copy, SIGTERM);
    bool has_told = message_receive(launch->arena, compile->socket, NO_DEADLINE, &told) == RECEIVED;
    file_close(&compile->socket);
    Exit exit = process_wait(compile->copy, NO_DEADLINE);
    if (!has_told) {
        compile->ending = signals_interrupt() ? ENDED_INTERRUPTED : ENDED_MALFORMED;
        diag_report_error(&compile->said, (Loc){launch->task.path, 0},
                          "the gpulit process that ran the compiler %s",
                          process_describe(launch->arena, exit));
        evidence_add_unknown("a compiler ended before it could say what it had read");
        return;
    }
    compile->ending = (Ending)message_take_int(&told);
    compile->reason = message_take_name(&told);
    compile->signal = (int)message_take_int(&told);
    compile->said = protocol_take_diag(&told);
    Diag notes = protocol_take_diag(&told);
    diag_append(&launch->notes, &notes);
    evidence_add(message_take_str(&told));
    launch->programs[compile->build] = program_take(launch->arena, &told);
}

static bool begin_in_worker(Launch *launch, Compile *compile, bool fresh) {
    compile->loan = launch_loan(launch, WORKER_COMPILER, fresh, &compile->said);
    compile->ending = ENDED_MALFORMED;
    if (!loan_begin(launch->arena, &compile->loan))
        return false;
    Task one = launch->task;
    one.builds = (KernelBuilds){&one.builds.items[compile->build], 1};
    Buf body = {0};
    protocol_put_device(&body, one.device);
    task_put(&body, &one);
    loan_tell(&compile->loan, ASK_COMPILE, &body);
    return true;
}

static void await_worker(Launch *launch, Compile *compile) {
    Answer answer = loan_await(&compile->loan, launch->arena, ASK_COMPILE);
    loan_end(&compile->loan, !launch->request->isolate);
    compile->ending = answer.ending;
    compile->reason = answer.answered ? answer.reason : NULL;
    if (answer.ending != ENDED_PASSED)
        return;
    Program *program = &launch->programs[compile->build];
    *program = program_take(launch->arena, &answer.rest);
    // What a compiler prints is part of its log.
    buf_add(&compile->said.text, program->log);
    program->log = buf_finish(&compile->said.text, launch->arena);
}

static void end_in_worker(Launch *launch, Compile *compile) {
    await_worker(launch, compile);
    if (loan_deserves_fresh_worker(&compile->loan)) {
        Diag first = compile->said;
        compile->said = (Diag){0};
        if (begin_in_worker(launch, compile, true))
            await_worker(launch, compile);
        if (compile->ending == ENDED_PASSED)
            launch_note_retry(launch, &first);
        diag_release(&first);
    }
    // The compiler lost the one card that it had open, but the test may still get a working twin.
    if (compile->ending == ENDED_DEVICE_LOST) {
        diag_release(&compile->said);
        *compile = (Compile){compile->build, .ending = ENDED_PASSED};
    }
}

static void keep(Compiling *compiling, const Compile *compile) {
    Program *program = &compiling->launch->programs[compile->build];
    if (compile->ending == ENDED_PASSED)
        program_cache_store(&compiling->launch->makers[compile->build]->cache, compile->build,
                            program);
    else
        *program = (Program){0};
    program->inputs = (Inputs){0};
    compiling->has_failed |= compile->ending != ENDED_PASSED;
}

static bool has_turn(const Compiling *compiling, int turn) {
    VEC_EACH (compile, &compiling->running)
        if ((*compile)->turn == turn)
            return true;
    return false;
}

// Starts the next compilation. False if it has already ended.
static bool begin_next(Compiling *compiling) {
    Launch *launch = compiling->launch;
    Compile *compile = &compiling->all[compiling->begun++];
    while (has_turn(compiling, compile->turn))
        compile->turn++;
    bool is_in_slot = launch->compiler->place == COMPILES_IN_SLOT;
    bool runs = is_in_slot ? compiling->borrowed && begin_in_copy(launch, compile)
                           : begin_in_worker(launch, compile, false);
    if (runs) {
        VEC_PUSH(launch->arena, &compiling->running, compile);
        return true;
    }
    if (is_in_slot)
        compile_here(launch, compile);
    keep(compiling, compile);
    return false;
}

static size_t count_waiting(const Compiling *compiling) {
    return compiling->has_failed ? 0 : compiling->count - compiling->begun;
}

// Borrows a CPU job for each compilation that is running or waiting, beyond the slot's own job.
static void borrow_jobs(Compiling *compiling) {
    const Launch *launch = compiling->launch;
    int running = (int)compiling->running.count, all = running + (int)count_waiting(compiling);
    int wanted = all ? all - 1 : 0;
    if (launch->lender && !launch->compiler->takes_prebuilt && (wanted || compiling->borrowed))
        compiling->borrowed =
            launch->lender->borrow_jobs(launch->lender->context, running ? running - 1 : 0, wanted);
}

// The index of a running compilation that has something to read or has run out of time. -1 if it is
// time to ask for CPU jobs again.
static int find_ready(const Compiling *compiling) {
    size_t count = compiling->running.count;
    if (count == 1 && !count_waiting(compiling))
        return 0;
    Arena arena = {0};
    struct pollfd *polled = ARENA_ARRAY(&arena, struct pollfd, count * WATCHED);
    for (size_t i = 0; i < count; i++) {
        const Compile *compile = compiling->running.items[i];
        const Client *client = &compile->loan.client;
        int fds[WATCHED] = {client->socket, client->streams[0], client->streams[1]};
        for (int k = 0; k < WATCHED; k++)
            polled[i * WATCHED + k] = (struct pollfd){!compile->copy ? fds[k]
                                                      : k            ? -1
                                                                     : compile->socket,
                                                      POLLIN};
    }
    poll(polled, count * WATCHED, clock_poll_timeout(clock_now() + ASKING_SECONDS));
    int ready =
        signals_interrupt() || clock_now() >= *compiling->launch->request->deadline ? 0 : -1;
    for (size_t i = 0; i < count * WATCHED; i++)
        if (polled[i].revents)
            ready = (int)(i / WATCHED);
    arena_release(&arena);
    return ready;
}

static void end_one(Compiling *compiling) {
    int ready = find_ready(compiling);
    if (ready < 0)
        return;
    Compile *compile = compiling->running.items[ready];
    compiling->running.items[ready] = compiling->running.items[--compiling->running.count];
    (compile->copy ? end_in_copy : end_in_worker)(compiling->launch, compile);
    keep(compiling, compile);
}

static Ending report(const Compiling *compiling) {
    Launch *launch = compiling->launch;
    Ending ending = ENDED_PASSED;
    for (Compile *compile = compiling->all; compile < compiling->all + compiling->begun;
         compile++) {
        if (ending == ENDED_PASSED) {
            ending = compile->ending;
            launch->report.reason = compile->reason;
            launch->report.signal = compile->signal;
            launch_note_breakage(launch, &compile->loan);
            diag_append(&launch->diag, &compile->said);
        }
        diag_release(&compile->said);
    }
    return ending;
}

Ending compiling_run(Launch *launch, Numbers builds) {
    Compiling compiling = {launch, ARENA_ARRAY(launch->arena, Compile, builds.count), builds.count};
    for (size_t i = 0; i < builds.count; i++)
        compiling.all[i].build = (size_t)builds.items[i];
    for (;;) {
        borrow_jobs(&compiling);
        if (!count_waiting(&compiling) && !compiling.running.count)
            return report(&compiling);
        while (count_waiting(&compiling) && (int)compiling.running.count <= compiling.borrowed &&
               begin_next(&compiling))
            continue;
        if (compiling.running.count)
            end_one(&compiling);
    }
}
