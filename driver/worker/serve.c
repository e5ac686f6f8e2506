#include "worker/serve.h"

#include "backend/registry.h"
#include "backend/session.h"
#include "os/clock.h"
#include "os/file.h"
#include "os/signals.h"
#include "worker/questions.h"

#include <fcntl.h>
#include <unistd.h>

typedef struct Reply {
    Ending ending;
    const char *reason;
    Diag diag;
    Buf given; // what the question gives
} Reply;

// The asker is not this process's parent, and would not otherwise learn how it ended.
static int crash_socket;
static struct sigaction crash_actions[NSIG];

static void report_crash(int number) {
    int64_t body = number;
    message_send(crash_socket, ANSWER_CRASHED, (Str){(const char *)&body, sizeof(body)}, -1);
    sigaction(number, &crash_actions[number], NULL);
    raise(number);
}

static void watch_for_crashes(int socket) {
    static const int crashes[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT, SIGTRAP};
    crash_socket = socket;
    for (size_t i = 0; i < COUNT_OF(crashes); i++)
        sigaction(crashes[i], &(struct sigaction){.sa_handler = report_crash},
                  &crash_actions[crashes[i]]);
}

static void answer_probe(Session *session, Arena *arena, Message *question, Reply *reply) {
    Devices devices = {0};
    probe_backend(arena, message_take_name(question), &devices, &reply->diag);
    libraries_update(&session->libraries);
    message_put_int(&reply->given, (int64_t)devices.count);
    VEC_EACH (device, &devices)
        protocol_put_device(&reply->given, *device);
}

static bool begin_task(Session *session, Arena *arena, Message *question, Reply *reply) {
    Task *task = ARENA_NEW(arena, Task);
    *task = task_take(arena, question);
    // The asker has planned the task too, and has its warnings already.
    Diag planning = {0};
    reply->ending = task_plan(arena, task, &reply->reason, &planning);
    if (reply->ending != ENDED_PASSED) {
        reply->diag = planning;
        return false;
    }
    diag_release(&planning);
    reply->ending = session_begin(session, arena, task, &reply->diag);
    return reply->ending == ENDED_PASSED;
}

static void answer_compile(Session *session, Arena *arena, Message *question, Reply *reply) {
    if (!begin_task(session, arena, question, reply))
        return;
    size_t index = (size_t)message_take_int(question);
    BUG_UNLESS(index < session->task->builds.count);
    Program program = {0};
    reply->ending = session_compile(session, &session->task->builds.items[index], &program);
    reply->reason = session->reason;
    program_put(&reply->given, &program);
}

static void answer_run(Session *session, Arena *arena, Message *question, Reply *reply) {
    if (!begin_task(session, arena, question, reply))
        return;
    size_t count = session->task->builds.count;
    Program *programs = ARENA_ARRAY(arena, Program, count);
    for (size_t i = 0; i < count; i++)
        programs[i] = program_take(arena, question);
    reply->ending = session_run(session, programs);
    reply->reason = session->reason;
    message_put_int(&reply->given, session->started);
    for (size_t i = 0; i < count; i++)
        program_put(&reply->given, programs[i].inputs.count ? &programs[i] : &(Program){0});
}

static void answer(Session *session, Arena *arena, int socket, Message *question) {
    Reply reply = {ENDED_PASSED};
    if (question->type == ASK_PROBE)
        answer_probe(session, arena, question, &reply);
    else if (question->type == ASK_COMPILE)
        answer_compile(session, arena, question, &reply);
    else
        answer_run(session, arena, question, &reply);
    fflush(NULL);
    Buf body = {0};
    message_put_int(&body, reply.ending);
    message_put_name(&body, reply.reason);
    message_put_int(&body, session->faulted);
    protocol_put_diag(&body, &reply.diag);
    buf_add(&body, buf_str(&reply.given));
    message_send(socket, ANSWER_DONE, buf_str(&body), -1);
    buf_release(&body);
    buf_release(&reply.given);
    diag_release(&reply.diag);
}

void worker_serve(Arena *arena, int socket) {
    Session session = {.libraries = {arena}, .long_lived = true};
    fcntl(socket, F_SETFD, FD_CLOEXEC);
    // Between questions nobody reads what a driver's threads may print.
    signals_set(SIGPIPE, SIG_IGN);
    watch_for_crashes(socket);
    Arena scratch = {0};
    for (Message question; message_receive(&scratch, socket, NO_DEADLINE, &question) == RECEIVED;) {
        dup2(question.fd, question.type == ASK_OUTPUT ? STDOUT_FILENO : STDERR_FILENO);
        file_close(&question.fd);
        if (question.type == ASK_OUTPUT)
            continue;
        answer(&session, &scratch, socket, &question);
        // After a fault, kernels may still be at work on the task's memory.
        if (session.faulted)
            _exit(0);
        session_end(&session);
        arena_release(&scratch);
    }
    arena_release(&scratch);
}
