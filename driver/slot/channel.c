#include "slot/channel.h"

#include "base/bounds.h"
#include "os/file.h"
#include "os/frames.h"

#include <errno.h>

static bool cannot_write(const char *path, Diag *diag) {
    return diag_error(diag, (Loc){path, 0}, "cannot write the channel of %%{launch}: %s",
                      strerror(errno));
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
    *channel = (LaunchChannel){path};
    return frame_write(frames_create(arena, path), &body) || cannot_write(path, diag);
}

bool channel_read_order(Arena *arena, const char *path, ChannelOrder *order, Diag *diag) {
    Str file;
    Message body;
    if (!file_read(arena, path, MAX_DATA_BYTES, &file, diag))
        return false;
    if (!frame_take(&file, &body))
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
    return frame_append(path, &body) || cannot_write(path, diag);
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
        frame_take(&rest, &body); // the order
    while (frame_take(&rest, &body))
        VEC_PUSH(arena, notes, take_note(arena, &body));
    channel->taken = file.len - rest.len;
    return true;
}
