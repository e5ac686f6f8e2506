#include "cache/inputs.h"

#include "base/bounds.h"
#include "base/map.h"
#include "cache/checked.h"
#include "os/file.h"

#include <sys/stat.h>

// An input that was read, in a chain of those that have the same bytes.
typedef struct Double {
    const Fingerprint *then;
    Fingerprint now;
    const struct Double *earlier;
} Double;

bool inputs_add_text(Arena *arena, Inputs *inputs, const char *path, Str *text) {
    struct stat status;
    bool is_text = stat(path, &status) == 0 && S_ISREG(status.st_mode) &&
                   (size_t)status.st_size <= MAX_SOURCE_BYTES;
    unsigned uses = is_text ? USE_READ : USE_LOOK;
    VEC_PUSH(arena, inputs, (Input){path, uses, fingerprint_take(NULL, path, uses, NULL)});
    return is_text && file_read(arena, path, MAX_SOURCE_BYTES, text, NULL);
}

// `#pragma once` treats two headers with the same bytes as one: Clang if they are links to one
// file, and GCC if they were written in the same second. So whether such a pair shares an inode or
// a time must be as it was.
static bool is_as_alike_as_before(Arena *arena, Map *by_content, const Fingerprint *then,
                                  Fingerprint now) {
    Str content = {(const char *)&then->content, sizeof(Hash)};
    Double *file = ARENA_NEW(arena, Double);
    *file = (Double){then, now, map_get(by_content, content)};
    map_put(arena, by_content, content, file);
    for (const Double *other = file->earlier; other; other = other->earlier)
        if ((other->then->inode == then->inode) != (other->now.inode == now.inode) ||
            (other->then->modified == then->modified) != (other->now.modified == now.modified))
            return false;
    return true;
}

const char *inputs_find_changed(Inputs inputs, Cache *cache) {
    Arena arena = {0};
    Map by_content = {0};
    const char *changed = NULL;
    Checking checking = checked_begin(inputs.count);
    for (size_t i = 0; !changed && i < inputs.count; i++) {
        const Input *input = &inputs.items[i];
        Fingerprint now = checked_take(&checking, cache, input->path, input->uses, &input->print);
        bool was_read = (input->uses & USE_READ) && S_ISREG(now.mode);
        if (!fingerprint_eq(&now, &input->print) ||
            (was_read && !is_as_alike_as_before(&arena, &by_content, &input->print, now)))
            changed = input->path;
    }
    arena_release(&arena);
    return changed;
}

// Most inputs of a compiler are paths where it found nothing, so those are stored without the other
// fields.
static void put_print(Buf *body, const Fingerprint *print) {
    message_put_hash(body, print->shape);
    message_put_int(body, print->mode);
    if (!print->mode)
        return;
    message_put_hash(body, print->content);
    message_put_hash(body, print->times);
    message_put_hash(body, print->stamp);
    message_put_int(body, print->settled);
    message_put_int(body, (int64_t)print->inode);
    message_put_int(body, print->modified);
}

static Fingerprint take_print(Message *message) {
    Fingerprint print = {message_take_hash(message)};
    print.mode = (mode_t)message_take_int(message);
    if (!print.mode)
        return print;
    print.content = message_take_hash(message);
    print.times = message_take_hash(message);
    print.stamp = message_take_hash(message);
    print.settled = message_take_int(message);
    print.inode = (uint64_t)message_take_int(message);
    print.modified = message_take_int(message);
    return print;
}

void inputs_put(Buf *body, Inputs inputs) {
    message_put_int(body, (int64_t)inputs.count);
    VEC_EACH (input, &inputs) {
        message_put_str(body, str_of(input->path));
        message_put_int(body, input->uses);
        put_print(body, &input->print);
    }
}

Inputs inputs_take(Arena *arena, Message *message) {
    Inputs inputs = {0};
    for (int64_t left = message_take_int(message); left > 0 && !message->broken; left--) {
        Input input = {message_take_str(message).ptr};
        input.uses = (unsigned)message_take_int(message);
        input.print = take_print(message);
        VEC_PUSH(arena, &inputs, input);
    }
    return inputs;
}
