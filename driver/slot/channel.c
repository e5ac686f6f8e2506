#include "slot/channel.h"

#include "base/bounds.h"
#include "os/file.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

// The file is a row of frames, each one text field of os/message.h. One write adds a whole frame,
// so that those of several processes do not mix. Releases the body, and closes the descriptor.
static bool write_frame(int fd, const char *path, Buf *body, Diag *diag) {
    Buf frame = {0};
    if (fd >= 0)
        message_put_str(&frame, buf_str(body));
    bool written = fd >= 0 && file_write_fd(fd, buf_str(&frame));
    if (!written)
        diag_report_error(diag, (Loc){path, 0}, "cannot write the channel of %%{launch}: %s",
                          strerror(errno));
    file_close(&fd);
    buf_release(&frame);
    buf_release(body);
    return written;
}

// False at the end, and at a frame that is still being written.
static bool take_frame(Str *rest, Message *frame) {
    Message file = {.rest = *rest, .fd = -1};
    *frame = (Message){.rest = message_take_str(&file), .fd = -1};
    *rest = file.broken ? *rest : file.rest;
    return !file.broken;
}

static void remove_file(void *path) {
    unlink(path);
}

bool channel_open(Arena *arena, const char *folder, const ChannelOrder *order,
                  LaunchChannel *channel, Diag *diag) {
    Buf body = {0};
    launcher_put_request(&body, &order->request);
    message_put_int(&body, order->is_wrapped);
    message_put_words(&body, order->options);
    message_put_words(&body, order->built.folders);
    message_put_int(&body, order->built.failed);
    launch_report_put(&body, &order->built.report);
    char *path = str_printf(arena, "%s/.launch-XXXXXX", folder);
    int fd = mkostemp(path, O_CLOEXEC);
    if (fd >= 0)
        arena_defer(arena, remove_file, path);
    *channel = (LaunchChannel){path};
    return write_frame(fd, path, &body, diag);
}

bool channel_read_order(Arena *arena, const char *path, ChannelOrder *order, Diag *diag) {
    Str file;
    Message body;
    if (!file_read(arena, path, MAX_DATA_BYTES, &file, diag))
        return false;
    if (!take_frame(&file, &body))
        return diag_error(diag, (Loc){path, 0}, "this is not the channel of a %%{launch}");
    *order = (ChannelOrder){launcher_take_request(arena, &body)};
    order->is_wrapped = message_take_int(&body);
    order->options = message_take_words(arena, &body);
    order->built.folders = message_take_words(arena, &body);
    order->built.failed = message_take_int(&body);
    order->built.report = launch_report_take(arena, &body);
    return !body.broken || diag_error(diag, (Loc){path, 0}, "the channel is damaged");
}

bool channel_add_note(const char *path, const ChannelNote *note, Diag *diag) {
    Buf body = {0};
    message_put_int(&body, note->ended);
    if (note->ended) {
        launch_report_put(&body, &note->report);
        message_put_str(&body, note->evidence);
    } else {
        message_put_words(&body, note->call.options);
        message_put_words(&body, note->call.env.entries);
        message_put_name(&body, note->call.cwd);
    }
    return write_frame(open(path, O_WRONLY | O_APPEND | O_CLOEXEC), path, &body, diag);
}

static ChannelNote take_note(Arena *arena, Message *body) {
    ChannelNote note = {message_take_int(body)};
    if (note.ended) {
        note.report = launch_report_take(arena, body);
        note.evidence = message_take_str(body);
    } else {
        note.call.options = message_take_words(arena, body);
        note.call.env.entries = message_take_words(arena, body);
        note.call.cwd = message_take_name(body);
    }
    return note;
}

bool channel_take_notes(Arena *arena, LaunchChannel *channel, ChannelNotes *notes, Diag *diag) {
    Str file;
    if (!file_read(arena, channel->path, MAX_DATA_BYTES, &file, diag))
        return false;
    Str rest = str_from(file, channel->taken);
    Message body;
    if (!channel->taken)
        take_frame(&rest, &body); // the order
    while (take_frame(&rest, &body))
        VEC_PUSH(arena, notes, take_note(arena, &body));
    channel->taken = file.len - rest.len;
    return true;
}
