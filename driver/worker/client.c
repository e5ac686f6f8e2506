#include "worker/client.h"

#include "base/bounds.h"
#include "base/capture.h"
#include "cache/evidence.h"
#include "os/clock.h"
#include "os/file.h"
#include "os/linger.h"
#include "os/process.h"
#include "os/signals.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

// A message that has begun to arrive may finish, even past the deadline.
static const double ARRIVAL_SECONDS = 10;

enum { OUT, ERR, SOCKET, INTERRUPT, WATCHED };

Client client_new(void) {
    Client client = {-1, {-1, -1}, {-1, -1}};
    for (int stream = OUT; stream <= ERR && !client.error; stream++) {
        int ends[2] = {-1, -1};
        if (pipe2(ends, O_CLOEXEC) != 0)
            client.error = errno;
        client.streams[stream] = ends[0];
        client.inlets[stream] = ends[1];
    }
    return client;
}

void client_attach(Client *client, int socket) {
    static const WorkerMessage tellings[] = {[OUT] = TELL_OUTPUT, [ERR] = TELL_ERRORS};
    client->socket = socket;
    for (int stream = OUT; stream <= ERR && !client->error; stream++)
        message_send(socket, tellings[stream], STR(""), client->inlets[stream]);
}

Client client_of_worker(int socket) {
    Client client = client_new();
    client_attach(&client, socket);
    return client;
}

Client client_of_server(Server *server) {
    return (Client){-1, {-1, -1}, {-1, -1}, .server = server};
}

// A send to a dead worker is not an error here. client_await finds that out.
void client_send(Client *client, WorkerMessage type, Buf *body, int fd) {
    if (client->server) {
        Arena arena = {0};
        Message question = {type, buf_finish(body, &arena), fd};
        buf_release(&client->answer);
        server_answer(client->server, &arena, &question, &client->answer);
    } else if (!client->error) {
        message_send(client->socket, type, buf_str(body), fd);
    }
    buf_release(body);
}

static void read_stream(Client *client, int stream, Capture *err) {
    char bytes[65536];
    ssize_t got = read(client->streams[stream], bytes, sizeof(bytes));
    if (got > 0 && stream == ERR)
        capture_add(err, (Str){bytes, (size_t)got});
    else if (got > 0 && client->out.len < MAX_SOURCE_BYTES)
        buf_add(&client->out, (Str){bytes, (size_t)got});
    else
        client->overflowed |= got > 0;
}

// The worker prints before it answers, so the streams are drained before the answer is read.
static Ending wait_for_socket(Client *client, double deadline, int interrupt, Capture *err) {
    struct pollfd watched[WATCHED] = {{client->streams[OUT], POLLIN, 0},
                                      {client->streams[ERR], POLLIN, 0},
                                      {client->socket, POLLIN, 0},
                                      {interrupt, POLLIN, 0}};
    if (client->lingers)
        linger_on(watched, WATCHED);
    for (bool arrived = false;;) {
        int ready = poll(watched, WATCHED, arrived ? 0 : clock_poll_timeout(deadline));
        if (signals_interrupt())
            return ENDED_INTERRUPTED;
        if (ready < 0)
            continue;
        bool quiet = !watched[OUT].revents && !watched[ERR].revents;
        for (int stream = OUT; stream <= ERR; stream++)
            if (watched[stream].revents)
                read_stream(client, stream, err);
        bool late = clock_now() >= deadline;
        if (arrived && (quiet || late))
            return ENDED_PASSED;
        arrived = watched[SOCKET].revents;
        if (!arrived && late)
            return ENDED_TIMED_OUT;
    }
}

static void read_answer(Answer *answer, Diag *diag) {
    Message *message = &answer->rest;
    answer->ending = ENDED_FAILED;
    if (message->type != ANSWER_DONE)
        return;
    uint64_t ending = (uint64_t)message_take_int(message);
    answer->reason = message_take_name(message);
    answer->fault = message_take_name(message);
    answer->device_seconds = message_take_real(message);
    Diag reported = protocol_take_diag(message);
    diag_append(diag, &reported);
    evidence_add(message_take_str(message));
    answer->answered = !message->broken && ending <= ENDED_INTERRUPTED;
    if (answer->answered)
        answer->ending = (Ending)ending;
}

Answer client_await(Arena *arena, Client *client, double deadline, int interrupt, Diag *diag) {
    Answer answer = {.ending = ENDED_MALFORMED};
    Capture err = {0};
    if (client->server) {
        answer.rest = (Message){ANSWER_DONE, buf_finish(&client->answer, arena), -1};
        read_answer(&answer, diag);
        return answer;
    }
    if (client->error)
        answer.reason = str_printf(arena, "cannot be reached: %s", strerror(client->error));
    else
        answer.ending = wait_for_socket(client, deadline, interrupt, &err);
    if (answer.ending == ENDED_PASSED) {
        answer.ending = ENDED_FAILED;
        if (message_receive(arena, client->socket, clock_now() + ARRIVAL_SECONDS, &answer.rest) ==
            RECEIVED)
            read_answer(&answer, diag);
    }
    if (client->overflowed && answer.answered) {
        diag_report_error(diag, NOWHERE, "the kernels printed more than the limit (%zu MiB)",
                          MAX_SOURCE_BYTES / MIB);
        answer.ending = ENDED_MALFORMED;
        client->overflowed = false;
    }
    answer.err = capture_finish(&err, arena);
    return answer;
}

Str client_finish(Arena *arena, Client *client) {
    for (int stream = OUT; stream <= ERR; stream++) {
        file_close(&client->streams[stream]);
        file_close(&client->inlets[stream]);
    }
    buf_release(&client->answer);
    return buf_finish(&client->out, arena);
}

const char *client_silence(Arena *arena, const Answer *answer, Exit exit) {
    if (answer->ending == ENDED_INTERRUPTED)
        return "was interrupted";
    if (answer->ending == ENDED_MALFORMED)
        return answer->reason;
    return process_describe(arena,
                            answer->ending == ENDED_TIMED_OUT ? (Exit){.timed_out = true} : exit);
}
