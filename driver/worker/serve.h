// The worker's end: the process in which vendors' libraries run, so that their crashes and hangs
// cost one test.
#pragma once

#include "os/message.h"

typedef struct Server Server;

// Answers the questions of worker/questions.h until the socket closes.
void worker_serve(Arena *arena, int socket);

// The same work in the asker's own process, for a debugger or a sanitizer to watch.
Server *server_new(Arena *arena);
// The question lies in `arena`, which the server empties. The answer is an ANSWER_DONE's body.
void server_answer(Server *server, Arena *arena, Message *question, Buf *answer);
