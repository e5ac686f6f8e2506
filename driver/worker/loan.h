// A worker that a slot has borrowed, for as many questions as one piece of work takes.
#pragma once

#include "worker/client.h"
#include "worker/log_watch.h"
#include "worker/pool.h"

// How a launch gives back its card.
typedef struct Parting {
    bool keeps_worker;
    bool computes; // so it needs a CPU job, which the card's next test may take first
} Parting;

// How a slot gets devices and workers from the coordinator. No wait counts against the deadline.
typedef struct Lender {
    void *context;
    // Waits for the wish's device or a twin, and puts that in the wish. Unless `worker` is NULL, it
    // takes one there too. ENDED_INTERRUPTED if no card will come. NULL where none is needed.
    Ending (*take_card)(void *context, WorkerWish *wish, Worker *worker, Diag *diag);
    // NULL where the card has to be kept. False if the run is interrupted.
    bool (*give_card)(void *context, Worker *worker, Parting parting);
    // Waits for host memory, in place of what it had. False if the run is interrupted. Optional.
    bool (*reserve)(void *context, size_t bytes);
    // The worker's socket is the lender's to close, in put_worker.
    bool (*take_worker)(void *context, const WorkerWish *wish, Worker *worker, Diag *diag);
    void (*put_worker)(void *context, Worker *worker, bool reusable);
    // In place of that, for a worker that has died. Only its parent can learn how.
    Exit (*bury_worker)(void *context, Worker *worker);
    // Idle CPU jobs beside the slot's own; see scheduler_lend_jobs. Never waits.
    int (*borrow_jobs)(void *context, int using, int wanted);
} Lender;

// Set the first five, and then call loan_begin or loan_prepare.
typedef struct Loan {
    const Lender *lender; // NULL: this process does the work itself
    WorkerWish wish;
    const double *deadline;
    const char *path; // the file that messages about the worker name
    Diag *diag;       // gets what the worker prints on standard error, and then what it reports

    Arena *arena;
    Worker worker;
    Client client;
    LogWatch watch; // of its sanitizer, if it has one
    bool has_worker, has_card;
    bool has_answered;
    bool served_others; // its worker has
    // Once a worker has faulted, crashed or stayed silent, or its sanitizer has spoken, nothing
    // more is asked of it.
    bool is_broken;
    Ending ending;     // of the question at which it broke
    const char *cause; // in words
    bool has_died;
    bool was_stopped; // by what its sanitizer said, which is in `watch`
    int signal;       // if it crashed
} Loan;

bool loan_begin(Arena *arena, Loan *loan);
// For a loan that takes its worker with the card, at loan_take_card.
void loan_prepare(Arena *arena, Loan *loan);
// Waits for the card and a worker on it, unless it has them.
Ending loan_take_card(Loan *loan);
// Whether it has a card that may go to another test. After a fault that needs a check first.
bool loan_may_give_card(const Loan *loan);
// False if the run is interrupted.
bool loan_give_card(Loan *loan, Parting parting);
// Releases the body. The answer lies in `arena`.
Answer loan_ask(Loan *loan, Arena *arena, WorkerMessage type, Buf *body, int fd);
// The answer to a question that loan_tell has put, so that several workers can be at work.
Answer loan_await(Loan *loan, Arena *arena, WorkerMessage type);
// For a message whose answer, if any, is not awaited yet.
void loan_tell(Loan *loan, WorkerMessage type, Buf *body);
// Whether it crashed or faulted after serving others, one of whom may have damaged it.
bool loan_deserves_fresh_worker(const Loan *loan);
// Gives back the worker, if it has one. Gives what its workers printed on standard output.
Str loan_end(Loan *loan, bool reusable);
