#include "worker/client.h"

#include "base/bounds.h"
#include "base/capture.h"
#include "os/clock.h"
#include "os/file.h"
#include "os/process.h"
#include "os/signals.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

// A message that has begun to arrive may finish, even past the deadline.
static const double ARRIVAL_SECONDS = 10;

enum { OUT, ERR, SOCKET, INTERRUPT, WATCHED };

typedef struct Printed {
    Buf out; // whole, since a pipe may lead it to FileCheck
    Capture err;
    bool overflowed;
} Printed;

Question client_ask(int socket, WorkerMessage type, Buf *body) {
    int out[2] = {-1, -1}, err[2] = {-1, -1};
    int error = pipe2(out, O_CLOEXEC) || pipe2(err, O_CLOEXEC) ? errno : 0;
    // A worker that is gone shows when its answer is awaited.
    if (!error && message_send(socket, ASK_OUTPUT, STR(""), out[1]))
        message_send(socket, type, buf_str(body), err[1]);
    file_close(&out[1]);
    file_close(&err[1]);
    buf_release(body);
    return (Question){socket, {out[0], err[0]}, error};
}

static void read_stream(struct pollfd *watched, int stream, Printed *printed) {
    char bytes[65536];
    ssize_t got = read(watched[stream].fd, bytes, sizeof(bytes));
    if (got == 0)
        watched[stream].fd = -1;
    else if (got > 0 && stream == ERR)
        capture_add(&printed->err, (Str){bytes, (size_t)got});
    else if (got > 0 && printed->out.len < MAX_SOURCE_BYTES)
        buf_add(&printed->out, (Str){bytes, (size_t)got});
    else
        printed->overflowed |= got > 0;
}

// The worker prints before it answers, so the streams are emptied before the socket counts.
static Ending wait_for_socket(const Question *question, double deadline, int interrupt,
                              Printed *printed) {
    struct pollfd watched[WATCHED] = {{question->streams[OUT], POLLIN, 0},
                                      {question->streams[ERR], POLLIN, 0},
                                      {question->socket, POLLIN, 0},
                                      {interrupt, POLLIN, 0}};
    for (bool arrived = false;;) {
        int ready = poll(watched, WATCHED, arrived ? 0 : clock_poll_timeout(deadline));
        if (signals_interrupt())
            return ENDED_INTERRUPTED;
        if (ready < 0)
            continue;
        bool quiet = !watched[OUT].revents && !watched[ERR].revents;
        for (int stream = OUT; stream <= ERR; stream++)
            if (watched[stream].revents)
                read_stream(watched, stream, printed);
        bool late = clock_now() >= deadline;
        if (arrived && (quiet || late))
            return ENDED_PASSED;
        arrived = watched[SOCKET].revents;
        if (!arrived && late)
            return ENDED_TIMED_OUT;
    }
}

static void receive(Arena *arena, int socket, Answer *answer, Diag *diag) {
    Message *message = &answer->rest;
    answer->ending = ENDED_FAILED;
    if (message_receive(arena, socket, clock_now() + ARRIVAL_SECONDS, message) != RECEIVED)
        return;
    if (message->type == ANSWER_CRASHED)
        answer->signal = (int)message_take_int(message);
    if (message->type != ANSWER_DONE)
        return;
    uint64_t ending = (uint64_t)message_take_int(message);
    answer->reason = message_take_name(message);
    answer->faulted = message_take_int(message);
    Diag reported = protocol_take_diag(message);
    diag_append(diag, &reported);
    answer->answered = !message->broken && ending <= ENDED_INTERRUPTED;
    if (answer->answered)
        answer->ending = (Ending)ending;
}

Answer client_await(Arena *arena, Question *question, double deadline, int interrupt, Diag *diag) {
    Answer answer = {.ending = ENDED_MALFORMED};
    Printed printed = {0};
    if (question->error)
        answer.reason = str_printf(arena, "cannot be reached: %s", strerror(question->error));
    else
        answer.ending = wait_for_socket(question, deadline, interrupt, &printed);
    if (answer.ending == ENDED_PASSED)
        receive(arena, question->socket, &answer, diag);
    if (printed.overflowed && answer.answered) {
        diag_report_error(diag, NOWHERE, "the kernels printed more than the limit (%zu MiB)",
                          MAX_SOURCE_BYTES / MIB);
        answer.ending = ENDED_MALFORMED;
    }
    answer.faulted |= !answer.answered;
    answer.out = buf_finish(&printed.out, arena);
    answer.err = capture_finish(&printed.err, arena);
    file_close(&question->streams[OUT]);
    file_close(&question->streams[ERR]);
    return answer;
}

const char *client_silence(Arena *arena, const Answer *answer) {
    if (answer->ending == ENDED_INTERRUPTED)
        return "was interrupted";
    if (answer->signal || answer->ending == ENDED_TIMED_OUT)
        return process_describe(arena, (Exit){-answer->signal, answer->ending == ENDED_TIMED_OUT});
    return answer->reason ? answer->reason : "ended without an answer";
}
