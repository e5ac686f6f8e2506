#include "os/message.h"

#include "base/bounds.h"
#include "os/clock.h"
#include "os/file.h"

#include <errno.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

typedef struct Header {
    uint64_t type, size;
} Header;

typedef union Control {
    struct cmsghdr header;
    char bytes[CMSG_SPACE(sizeof(int))];
} Control;

bool message_pair(int fds[2]) {
    return socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, fds) == 0;
}

bool message_send(int socket, uint32_t type, Str body, int passed_fd) {
    Header header = {type, body.len};
    Str head = {(const char *)&header, sizeof(header)};
    Control control = {.bytes = {0}};
    control.header.cmsg_len = CMSG_LEN(sizeof(int));
    control.header.cmsg_level = SOL_SOCKET;
    control.header.cmsg_type = SCM_RIGHTS;
    memcpy(CMSG_DATA(&control.header), &passed_fd, sizeof(int));
    while (head.len || body.len) {
        struct iovec parts[2] = {{(void *)head.ptr, head.len}, {(void *)body.ptr, body.len}};
        struct msghdr packet = {.msg_iov = parts, .msg_iovlen = 2};
        if (passed_fd >= 0 && head.len == sizeof(header)) {
            packet.msg_control = &control;
            packet.msg_controllen = sizeof(control);
        }
        ssize_t sent = TEMP_FAILURE_RETRY(sendmsg(socket, &packet, MSG_NOSIGNAL));
        if (sent < 0)
            return false;
        body = str_from(body, (size_t)sent > head.len ? (size_t)sent - head.len : 0);
        head = str_from(head, (size_t)sent);
    }
    return true;
}

static Received receive_all(int socket, struct iovec part, double deadline, int *passed_fd) {
    while (part.iov_len) {
        Control control;
        struct msghdr packet = {.msg_iov = &part,
                                .msg_iovlen = 1,
                                .msg_control = &control,
                                .msg_controllen = sizeof(control)};
        ssize_t got =
            recvmsg(socket, &packet, MSG_CMSG_CLOEXEC | (isinf(deadline) ? 0 : MSG_DONTWAIT));
        if (got < 0 && (errno == EAGAIN || errno == EINTR)) {
            if (!poll(&(struct pollfd){socket, POLLIN, 0}, 1, clock_poll_timeout(deadline)))
                return RECEIVE_TIMED_OUT;
            continue;
        }
        if (got <= 0)
            return RECEIVE_CLOSED;
        if (CMSG_FIRSTHDR(&packet))
            memcpy(passed_fd, CMSG_DATA(&control.header), sizeof(int));
        part = (struct iovec){(char *)part.iov_base + got, part.iov_len - (size_t)got};
    }
    return RECEIVED;
}

Received message_receive(Arena *arena, int socket, double deadline, Message *message) {
    Header header = {0};
    *message = (Message){.fd = -1};
    Received got =
        receive_all(socket, (struct iovec){&header, sizeof(header)}, deadline, &message->fd);
    // A vendor's driver may have corrupted the peer's memory, so the size cannot be trusted.
    if (got == RECEIVED && header.size > MAX_DATA_BYTES)
        got = RECEIVE_CLOSED;
    if (got == RECEIVED) {
        char *body = arena_alloc(arena, header.size);
        message->type = (uint32_t)header.type;
        message->rest = (Str){body, header.size};
        got = receive_all(socket, (struct iovec){body, header.size}, deadline, &message->fd);
    }
    if (got != RECEIVED)
        file_close(&message->fd);
    return got;
}

void message_put_int(Buf *body, int64_t value) {
    buf_add(body, (Str){(const char *)&value, sizeof(value)});
}

void message_put_real(Buf *body, double value) {
    buf_add(body, (Str){(const char *)&value, sizeof(value)});
}

void message_put_hash(Buf *body, Hash hash) {
    buf_add(body, (Str){(const char *)&hash, sizeof(hash)});
}

void message_put_str(Buf *body, Str text) {
    message_put_int(body, (int64_t)text.len);
    buf_add(body, text);
    buf_putc(body, '\0');
}

void message_put_name(Buf *body, const char *name) {
    message_put_int(body, name != NULL);
    if (name)
        message_put_str(body, str_of(name));
}

void message_put_words(Buf *body, Words words) {
    message_put_int(body, (int64_t)words.count);
    VEC_EACH (word, &words)
        message_put_str(body, str_of(*word));
}

static void take_bytes(Message *message, void *value, size_t size) {
    if (message->rest.len < size)
        message->broken = true;
    else
        memcpy(value, message->rest.ptr, size);
    message->rest = str_from(message->rest, size);
}

int64_t message_take_int(Message *message) {
    int64_t value = 0;
    take_bytes(message, &value, sizeof(value));
    return value;
}

double message_take_real(Message *message) {
    double value = 0;
    take_bytes(message, &value, sizeof(value));
    return value;
}

Hash message_take_hash(Message *message) {
    Hash hash = {0};
    take_bytes(message, &hash, sizeof(hash));
    return hash;
}

Str message_take_str(Message *message) {
    size_t len = (size_t)message_take_int(message);
    if (len >= message->rest.len || message->rest.ptr[len]) {
        message->broken = true;
        return STR("");
    }
    Str text = str_slice(message->rest, 0, len);
    message->rest = str_from(message->rest, len + 1);
    return text;
}

const char *message_take_name(Message *message) {
    return message_take_int(message) ? message_take_str(message).ptr : NULL;
}

Words message_take_words(Arena *arena, Message *message) {
    Words words = {0};
    for (int64_t left = message_take_int(message); left > 0 && !message->broken; left--)
        VEC_PUSH(arena, &words, message_take_str(message).ptr);
    return words;
}
