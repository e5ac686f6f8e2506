// A worker that a slot has borrowed, for as many questions as one piece of work takes.
#pragma once

#include "worker/client.h"
#include "worker/log_watch.h"
#include "worker/pool.h"

// How a launch gives back its card.
typedef struct Parting {
    bool keeps_worker;
    // It goes on computing and needs a CPU job, which the card's next test may get first.
    bool computes;
} Parting;

// How a slot gets devices and workers from the coordinator. No wait counts against the deadline.
typedef struct Lender {
    void *context;
    // Waits for the wish's device or a twin, and stores that device in the wish. Unless `worker` is
    // NULL, it also takes a worker there. ENDED_INTERRUPTED if no card will come. NULL if no card
    // is needed.
    Ending (*take_card)(void *context, WorkerWish *wish, Worker *worker, Diag *diag);
    // NULL where the card has to be kept. False if the run is interrupted.
    bool (*give_card)(void *context, Worker *worker, Parting parting);
    // Waits for this much host memory, which replaces the previous reservation. False if the run is
    // interrupted. Optional.
    bool (*reserve)(void *context, size_t bytes);
    // The worker's socket is the lender's to close, in put_worker.
    bool (*take_worker)(void *context, const WorkerWish *wish, Worker *worker, Diag *diag);
    void (*put_worker)(void *context, Worker *worker, bool reusable);
    // Replaces put_worker for a worker that has died. Only the worker's parent can learn how it
    // ended.
    Exit (*bury_worker)(void *context, Worker *worker);
    // Idle CPU jobs beside the slot's own; see scheduler_lend_jobs. Never waits.
    int (*borrow_jobs)(void *context, int using, int wanted);
} Lender;

// Set the first five fields, and then call loan_begin or loan_prepare.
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
    bool served_others; // its worker has served other loans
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
// Whether the loan has a card that may go to another test. After a fault, the card needs a check
// first.
bool loan_may_give_card(const Loan *loan);
// False if the run is interrupted.
bool loan_give_card(Loan *loan, Parting parting);
// Asks a question, and releases `body`. The answer is allocated in `arena`.
Answer loan_ask(Loan *loan, Arena *arena, WorkerMessage type, Buf *body, int fd);
// Waits for the answer to a question sent with loan_tell. This lets several workers be busy at
// once.
Answer loan_await(Loan *loan, Arena *arena, WorkerMessage type);
// For a message whose answer, if any, is not awaited yet.
void loan_tell(Loan *loan, WorkerMessage type, Buf *body);
// Whether the worker crashed or faulted after serving other loans, one of which may have damaged
// it.
bool loan_deserves_fresh_worker(const Loan *loan);
// Gives back the worker, if it has one. Gives what its workers printed on standard output.
Str loan_end(Loan *loan, bool reusable);
