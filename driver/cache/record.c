#include "cache/record.h"

#include "base/path.h"
#include "os/file.h"
#include "os/message.h"

#include <errno.h>
#include <sys/stat.h>

enum { RECORD_VERSION = 2, PERMISSIONS = 0777 };

// The name of the file after -o, wherever that is.
#define NAMED_OUTPUT ""

Str record_encode(Arena *arena, const Record *record) {
    Buf bytes = {0};
    message_put_int(&bytes, RECORD_VERSION);
    message_put_str(&bytes, record->out);
    message_put_str(&bytes, record->err);
    inputs_put(&bytes, record->inputs);
    message_put_int(&bytes, (int64_t)record->outputs.count);
    VEC_EACH (output, &record->outputs) {
        message_put_str(&bytes, str_of(output->name));
        message_put_int(&bytes, output->mode);
        message_put_str(&bytes, output->bytes);
    }
    return buf_finish(&bytes, arena);
}

bool record_decode(Arena *arena, Str bytes, Record *record) {
    Message fields = {.rest = bytes};
    *record = (Record){0};
    if (message_take_int(&fields) != RECORD_VERSION)
        return false;
    record->out = message_take_str(&fields);
    record->err = message_take_str(&fields);
    record->inputs = inputs_take(arena, &fields);
    for (int64_t left = message_take_int(&fields); left > 0 && !fields.broken; left--) {
        RecordOutput output = {message_take_str(&fields).ptr};
        output.mode = (mode_t)message_take_int(&fields) & PERMISSIONS;
        output.bytes = message_take_str(&fields);
        VEC_PUSH(arena, &record->outputs, output);
    }
    return !fields.broken && !fields.rest.len;
}

// The path with the links among its folders resolved, or NULL if there is no such folder.
static const char *locate(Arena *arena, const char *path) {
    const char *folder = path ? file_real_path(arena, path_folder(arena, path)) : NULL;
    return folder ? path_clean(arena, path_join(arena, folder, path_base(path))) : NULL;
}

const char *record_output_name(Arena *arena, OutputScope scope, const char *path) {
    const char *real = locate(arena, path), *named = locate(arena, scope.named);
    if (real && named && strcmp(real, named) == 0)
        return NAMED_OUTPUT;
    const char *below = real ? path_below(real, scope.folder) : NULL;
    return below && *below ? below : NULL;
}

// Where to write an output, or NULL. A stored name cannot be trusted, so it is refused unless
// record_output_name gives the same name back for the resulting path.
static const char *destination(Arena *arena, OutputScope scope, const char *name) {
    const char *path = *name ? path_join(arena, scope.folder, name) : scope.named;
    const char *again = record_output_name(arena, scope, path);
    if (!again || strcmp(again, name) != 0)
        return NULL;
    struct stat status;
    return (lstat(path, &status) == 0 ? S_ISREG(status.st_mode) : errno == ENOENT) ? path : NULL;
}

// Sets the mode before the rename, since another run may start the program at any moment.
static bool put_back(Arena *arena, const char *path, const RecordOutput *output) {
    Draft draft = draft_open(arena, path);
    draft_add(&draft, output->bytes);
    if (!draft.error && fchmod(draft.fd, output->mode) != 0)
        draft.error = errno;
    return draft_publish(&draft, NULL);
}

bool record_restore(const Record *record, Arena *arena, OutputScope scope) {
    VEC_EACH (output, &record->outputs)
        if (!destination(arena, scope, output->name))
            return false;
    VEC_EACH (output, &record->outputs) {
        const char *path = destination(arena, scope, output->name);
        if (!path || !put_back(arena, path, output))
            return false;
    }
    return true;
}
