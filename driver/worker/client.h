// The client of a worker: asks it questions, and collects what it prints meanwhile.
#pragma once

#include "model/verdict.h"
#include "os/process.h"
#include "worker/questions.h"
#include "worker/serve.h"

typedef struct Client {
    int socket;
    int streams[2]; // the worker's standard output and error
    int inlets[2];  // the other ends of those pipes
    int error;      // the errno that keeps it from being asked
    Buf out;        // never shortened, since it may be piped to FileCheck
    bool overflowed;
    bool lingers;   // stays awake for a moment after each question; see os/linger.h
    Server *server; // used instead of the socket and streams if there is no worker
    Buf answer;     // the server's last answer
} Client;

typedef struct Answer {
    Ending ending;
    const char *reason;
    bool answered;         // if false, the worker is still busy, or for ENDED_FAILED it died
    const char *fault;     // why a worker that answered cannot be used again, or NULL
    double device_seconds; // of copies and kernels
    Str err;               // what it printed on standard error
    Message rest;          // what the question gives
} Answer;

// A client that has no worker yet.
Client client_new(void);
// From now on it asks this worker. What an earlier one printed is kept.
void client_attach(Client *client, int socket);
Client client_of_worker(int socket);
Client client_of_server(Server *server);
// Sends a message, and releases `body`. A copy of `fd` is sent with it, unless that is -1.
void client_send(Client *client, WorkerMessage type, Buf *body, int fd);
// Waits until the deadline, or until `interrupt` (or -1) is readable. The worker's own messages go
// to the Diag.
Answer client_await(Arena *arena, Client *client, double deadline, int interrupt, Diag *diag);
// Gives what the worker printed on standard output. The socket stays open.
Str client_finish(Arena *arena, Client *client);
// "timed out", "was ended by signal 11 (Segmentation fault)": why there was no answer. `exit` is
// how a worker that died has ended.
const char *client_silence(Arena *arena, const Answer *answer, Exit exit);
