#include "worker/serve.h"

#include "backend/registry.h"
#include "cache/evidence.h"
#include "os/addresses.h"
#include "os/clock.h"
#include "os/file.h"
#include "os/linger.h"
#include "os/signals.h"
#include "worker/calls.h"
#include "worker/questions.h"

#include <fcntl.h>
#include <malloc.h>
#include <unistd.h>

struct Server {
    Session session;
    Callee callee;
    Arena task_arena; // with the question that brought the task
    Diag diag;        // for the next answer
};

typedef struct Reply {
    Ending ending;
    const char *reason;
    double device_seconds;
    Buf given; // what the question gives
} Reply;

static void answer_probe(Server *server, Arena *arena, Message *question, Reply *reply) {
    Devices devices = {0};
    backend_find(message_take_name(question))->probe(arena, &devices, &server->diag);
    libraries_update(&server->session.libraries);
    message_put_int(&reply->given, (int64_t)devices.count);
    VEC_EACH (device, &devices)
        protocol_put_device(&reply->given, *device);
}

static void forget_task(void *context) {
    Server *server = context;
    // After a fault, kernels may still be using the task's memory, so it is never freed.
    if (server->session.fault) {
        static volatile Arena abandoned[2];
        abandoned[0] = server->callee.arena;
        abandoned[1] = server->task_arena;
        (void)abandoned;
        return;
    }
    session_end(&server->session);
    arena_release(&server->callee.arena);
    arena_release(&server->task_arena);
    server->session.task = NULL;
}

// The task outlasts its question, so the server keeps that arena.
static Ending begin_task(Server *server, Arena *arena, Message *question) {
    forget_task(server);
    server->task_arena = *arena;
    *arena = (Arena){0};
    arena = &server->task_arena;
    const Device *device = protocol_take_device(arena, question);
    Task *task = ARENA_NEW(arena, Task);
    *task = task_take(arena, question);
    task->device = device;
    server->callee = (Callee){&server->session};
    return session_begin(&server->session, backend_find(device->backend), arena, task,
                         &server->diag);
}

// If that fails, the first task opens the device afresh and reports what it finds.
static void open_early(Server *server, Arena *arena, Message *question) {
    Session *session = &server->session;
    Task task = {.path = "", .cwd = "/", .device = protocol_take_device(arena, question)};
    Diag unheard = {0};
    Ending ending =
        session_begin(session, backend_find(task.device->backend), arena, &task, &unheard);
    if (ending != ENDED_PASSED || session_load(session, NULL) != ENDED_PASSED) {
        session->state = NULL;
        session->fault = NULL;
    }
    session->task = NULL;
    diag_release(&unheard);
    arena_release(arena);
}

// A compiler frees all its memory after each build. Returning that to the kernel, only to fault it
// in again, takes a seventh of a small build's time.
static void keep_freed_memory(void) {
    enum { MOST_KEPT = 128 << 20, LARGEST_FROM_HEAP = 32 << 20 };
    mallopt(M_TRIM_THRESHOLD, MOST_KEPT);
    mallopt(M_MMAP_THRESHOLD, LARGEST_FROM_HEAP);
}

static void answer_compile(Server *server, Arena *arena, Message *question, Reply *reply) {
    keep_freed_memory();
    Session *session = &server->session;
    Program program = {0};
    reply->ending = begin_task(server, arena, question);
    if (reply->ending == ENDED_PASSED)
        reply->ending = session_compile(session, session->task->builds.items, &program);
    reply->reason = session->reason;
    program_put(&reply->given, &program);
}

// See take_loaded in worker/tenancy.c.
static void put_loaded(Buf *given, const Session *session) {
    size_t count = session->task->builds.count;
    bool has_news = false, has_compiled = false;
    for (size_t i = 0; i < count; i++) {
        has_news |= session->programs[i].inputs.count > 0;
        has_compiled |= !session->programs[i].binary.len;
    }
    message_put_int(given, has_news);
    message_put_int(given, has_compiled);
    const KernelInfo *info = session->kernels.items;
    for (size_t i = 0; i < count; i++) {
        Program described = session->programs[i];
        described.binary = STR("");
        described.inputs = (Inputs){0};
        program_put(given, &described);
        for (size_t k = 0; k < session->programs[i].kernels.count; k++, info++)
            CALLS_PUT_STRUCT(given, info);
    }
}

static void answer_load(Server *server, Arena *arena, Message *question, Reply *reply) {
    Session *session = &server->session;
    reply->ending = begin_task(server, arena, question);
    if (reply->ending != ENDED_PASSED)
        return;
    Program *programs = ARENA_ARRAY(session->arena, Program, session->task->builds.count);
    for (size_t i = 0; i < session->task->builds.count; i++)
        programs[i] = program_take(session->arena, question);
    bool is_first = question->type == ASK_LOAD;
    reply->ending = (is_first ? session_load : session_load_later)(session, programs);
    reply->reason = session->reason;
    if (reply->ending == ENDED_PASSED && is_first)
        put_loaded(&reply->given, session);
}

static void answer_calls(Server *server, Message *question, Reply *reply) {
    reply->ending = calls_make(&server->callee, question, &reply->given, &reply->device_seconds);
    reply->reason = server->session.reason;
}

Server *server_new(Arena *arena) {
    Server *server = ARENA_NEW(arena, Server);
    server->session.libraries.arena = arena;
    arena_defer(arena, forget_task, server);
    return server;
}

void server_answer(Server *server, Arena *arena, Message *question, Buf *answer) {
    Reply reply = {ENDED_PASSED};
    // A server in the asker's own process adds to that one's evidence.
    bool is_apart = server->session.long_lived;
    if (is_apart)
        evidence_begin(NULL);
    if (question->type == ASK_PROBE)
        answer_probe(server, arena, question, &reply);
    else if (question->type == ASK_COMPILE)
        answer_compile(server, arena, question, &reply);
    else if (question->type == ASK_LOAD || question->type == ASK_RELOAD)
        answer_load(server, arena, question, &reply);
    else
        answer_calls(server, question, &reply);
    // Intel's CPU runtime leaves a kernel's printf in the buffer, where a later test would get it.
    fflush(NULL);
    message_put_int(answer, reply.ending);
    message_put_name(answer, reply.reason);
    message_put_name(answer, server->session.fault);
    message_put_real(answer, reply.device_seconds);
    protocol_put_diag(answer, &server->diag);
    message_put_str(answer, is_apart ? evidence_end(arena) : STR(""));
    buf_add(answer, buf_str(&reply.given));
    buf_release(&reply.given);
    diag_release(&server->diag);
    server->diag = (Diag){0};
    arena_release(arena);
}

void worker_serve(Arena *arena, int socket) {
    addresses_keep_malloc_apart();
    Server *server = server_new(arena);
    server->session.long_lived = true;
    fcntl(socket, F_SETFD, FD_CLOEXEC);
    // A driver's threads may print between questions, when nobody is reading.
    signals_set(SIGPIPE, SIG_IGN);
    Arena scratch = {0};
    for (Message question; !server->session.fault &&
                           message_receive(&scratch, socket, NO_DEADLINE, &question) == RECEIVED;) {
        Buf answer = {0};
        if (question.type == TELL_OUTPUT || question.type == TELL_ERRORS)
            dup2(question.fd, question.type == TELL_OUTPUT ? STDOUT_FILENO : STDERR_FILENO);
        else if (question.type == TELL_OPEN)
            open_early(server, &scratch, &question);
        else
            server_answer(server, &scratch, &question, &answer);
        if (question.type >= ASK_PROBE)
            message_send(socket, ANSWER_DONE, buf_str(&answer), -1);
        buf_release(&answer);
        file_close(&question.fd);
        // Stays awake, since the card is idle until the next calls arrive.
        if (server->session.task && server->session.task->lingers)
            linger_on(&(struct pollfd){socket, POLLIN, 0}, 1);
    }
    arena_release(&scratch);
}
