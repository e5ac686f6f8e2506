#include "worker/loan.h"

#include "backend/registry.h"
#include "cache/evidence.h"
#include "os/clock.h"
#include "os/file.h"
#include "os/signals.h"

#include <signal.h>

void loan_prepare(Arena *arena, Loan *loan) {
    loan->arena = arena;
    loan->client = loan->lender ? client_new() : client_of_server(server_new(arena));
}

// `last` is the worker that this loan had before, which it may get again.
static void greet_worker(Loan *loan, Worker last) {
    const Worker *worker = &loan->worker;
    if (worker->pid != last.pid || worker->uses != last.uses + 1)
        loan->served_others = worker->uses > 0;
    loan->has_worker = true;
    if (loan->lender)
        client_attach(&loan->client, worker->socket);
    if (worker->log)
        log_watch_begin(&loan->watch, backend_sanitizer(loan->wish.device->backend), worker->log,
                        !worker->uses);
}

static bool take_worker(Loan *loan) {
    const Lender *lender = loan->lender;
    if (lender && !lender->take_worker(lender->context, &loan->wish, &loan->worker, loan->diag))
        return false;
    greet_worker(loan, (Worker){0});
    return true;
}

bool loan_begin(Arena *arena, Loan *loan) {
    loan_prepare(arena, loan);
    if (take_worker(loan))
        return true;
    loan_end(loan, false);
    return false;
}

Ending loan_take_card(Loan *loan) {
    const Lender *lender = loan->lender;
    if (!lender || !lender->take_card)
        return loan->has_worker || take_worker(loan) ? ENDED_PASSED : ENDED_MALFORMED;
    if (loan->has_card)
        return ENDED_PASSED;
    Worker last = loan->worker;
    Ending ending = lender->take_card(lender->context, &loan->wish,
                                      loan->has_worker ? NULL : &loan->worker, loan->diag);
    loan->has_card = ending == ENDED_PASSED;
    if (loan->has_card && !loan->has_worker)
        greet_worker(loan, last);
    return ending;
}

bool loan_may_give_card(const Loan *loan) {
    return loan->has_card && !loan->is_broken && loan->lender->give_card;
}

bool loan_give_card(Loan *loan, Parting parting) {
    // A worker whose sanitizer has said anything must not serve another test; loan_end ends it.
    parting.keeps_worker |= loan->watch.log.has_false_reports;
    loan->has_card = false;
    loan->has_worker = parting.keeps_worker;
    return loan->lender->give_card(loan->lender->context, &loan->worker, parting);
}

static void note_silence(Loan *loan, const Answer *answer) {
    Exit exit = {0};
    loan->has_died = answer->ending == ENDED_FAILED;
    if (loan->has_died) {
        exit = loan->lender->bury_worker(loan->lender->context, &loan->worker);
        // A library that gives up and exits counts as one that aborts.
        loan->signal = exit.status < 0 ? -exit.status : SIGABRT;
    }
    loan->cause = str_printf(loan->arena, "the %s for %s %s",
                             loan->wish.role == WORKER_COMPILER ? "compiler" : "worker",
                             loan->wish.device->id, client_silence(loan->arena, answer, exit));
    diag_report_error(loan->diag, (Loc){loan->path, 0}, "%s", loan->cause);
}

Answer loan_ask(Loan *loan, Arena *arena, WorkerMessage type, Buf *body, int fd) {
    if (loan->is_broken) {
        buf_release(body);
        return (Answer){loan->ending};
    }
    client_send(&loan->client, type, body, fd);
    return loan_await(loan, arena, type);
}

// A sanitizer can take minutes over a kernel in which every thread is wrong. Once its log is full,
// there is nothing more to wait for.
static Answer await(Loan *loan, Arena *arena, Diag *reported) {
    static const double BETWEEN_LOOKS = 0.25;
    for (;;) {
        double look = loan->watch.sanitizer ? clock_now() + BETWEEN_LOOKS : NO_DEADLINE;
        bool is_last = *loan->deadline <= look;
        Answer answer = client_await(arena, &loan->client, is_last ? *loan->deadline : look,
                                     loan->lender ? signals_watch_interrupts() : -1, reported);
        buf_add(&loan->diag->text, answer.err);
        if (is_last || answer.answered || answer.ending != ENDED_TIMED_OUT ||
            (log_watch_update(loan->arena, &loan->watch) && loan->watch.log.is_full))
            return answer;
    }
}

// A compiler may name a file from the worker's current folder, or through one of its descriptors.
static void resolve_in_worker(const Loan *loan, Loc *loc) {
    Str file = str_of(loc->file);
    bool is_relative = file.len && *file.ptr != '/';
    if (!is_relative && !str_skip(&file, STR("/proc/self/")))
        return;
    const char *real =
        file_real_path(loan->arena, str_printf(loan->arena, "/proc/%d/%s%s", (int)loan->worker.pid,
                                               is_relative ? "cwd/" : "", file.ptr));
    loc->file = real ? real : loc->file;
}

// What the sanitizer says comes before what the worker does, whose fault is then only a symptom.
static bool heed_sanitizer(Loan *loan, Answer *answer) {
    const Sanitizer *sanitizer = loan->watch.sanitizer;
    if (!sanitizer || answer->ending == ENDED_INTERRUPTED)
        return false;
    SanitizerLog *log = &loan->watch.log;
    bool has_died = !answer->answered && answer->ending == ENDED_FAILED;
    if (!log_watch_update(loan->arena, &loan->watch)) {
        // A simulator reports what a kernel does wrong, so a crash is its own.
        if (has_died && sanitizer->simulates)
            log->unsupported = "it crashed";
        else if (has_died && sanitizer->prevents_faults)
            log->refusal = "the driver crashed under it";
        else if (!has_died || loan->served_others || loan->has_answered)
            return false;
        else
            log->refusal = "it ended before the kernel was loaded";
    }
    VEC_EACH (finding, &log->findings) {
        resolve_in_worker(loan, &finding->loc);
        resolve_in_worker(loan, &finding->other);
    }
    if (log->findings.count) {
        answer->ending = ENDED_FAILED;
        loan->cause =
            str_printf(loan->arena, "%s has found a mistake in the kernel", sanitizer->name);
        diag_report_error(loan->diag, (Loc){loan->path, 0}, "%s", loan->cause);
    } else {
        answer->ending = sanitizer_gave_up(loan->arena, sanitizer, log, &loan->cause);
        answer->reason = loan->cause;
    }
    loan->is_broken = loan->was_stopped = true;
    loan->ending = answer->ending;
    return true;
}

Answer loan_await(Loan *loan, Arena *arena, WorkerMessage type) {
    Diag reported = {0};
    Answer answer = await(loan, arena, &reported);
    loan->worker.device_seconds += answer.device_seconds;
    buf_end_line(&loan->diag->text);
    if (heed_sanitizer(loan, &answer)) {
        diag_release(&reported);
        return answer;
    }
    diag_append(loan->diag, &reported);
    loan->has_answered |= answer.answered;
    if (answer.fault && answer.ending == ENDED_PASSED)
        answer.ending = ENDED_FAILED;
    if (!answer.answered && type != ASK_CALLS)
        evidence_add_unknown("a worker ended before it could say what it had read");
    if (!answer.answered)
        note_silence(loan, &answer);
    else if (answer.fault)
        loan->cause = str_dup(loan->arena, str_of(answer.fault));
    loan->is_broken = loan->cause != NULL;
    loan->ending = answer.ending;
    return answer;
}

void loan_tell(Loan *loan, WorkerMessage type, Buf *body) {
    if (!loan->is_broken)
        client_send(&loan->client, type, body, -1);
    buf_release(body);
}

bool loan_deserves_fresh_worker(const Loan *loan) {
    return loan->is_broken && loan->ending == ENDED_FAILED && loan->served_others &&
           !loan->was_stopped;
}

Str loan_end(Loan *loan, bool reusable) {
    Str out = client_finish(loan->arena, &loan->client);
    log_watch_end(&loan->watch);
    if (loan->lender && loan->has_worker && !loan->has_died)
        loan->lender->put_worker(loan->lender->context, &loan->worker,
                                 reusable && !loan->is_broken &&
                                     !loan->watch.log.has_false_reports);
    loan->has_worker = false;
    return out;
}
