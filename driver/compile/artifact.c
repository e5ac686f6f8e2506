#include "compile/artifact.h"

#include "base/bounds.h"
#include "base/path.h"
#include "compile/includes.h"
#include "os/file.h"

// The file is this line, the hash of the rest in hex, and then fields as os/message.h writes them.
#define ARTIFACT_HEADER "gpulit kernels 1\n"
_Static_assert(PROGRAM_FORMAT == 1, "a new format of programs is a new format of artifacts");

static void collect_headers(Arena *arena, const Task *task, const KernelBuild *build, Map *headers,
                            Diag *diag) {
    Includes includes = includes_trace(arena, task, build, (Words){0});
    if (includes.obstacle)
        diag_warning(diag, (Loc){build->path, 0}, "the bundle may lack some of its headers: %s",
                     includes.obstacle);
    VEC_EACH (header, &includes.headers)
        map_put(arena, headers, str_of(path_clean(arena, header->path)), header);
}

bool artifact_write(Arena *arena, const char *path, const Task *task, const Program *programs,
                    Diag *diag) {
    Buf body = {0};
    Map headers = {0};
    message_put_words(&body, task->options);
    message_put_str(&body, str_of(task->cwd));
    message_put_str(&body, str_of(task->builds.count ? task_folder(arena, task, task->builds.items)
                                                     : task->cwd));
    message_put_int(&body, (int64_t)task->builds.count);
    for (size_t i = 0; i < task->builds.count; i++) {
        Program program = programs[i];
        program.inputs = (Inputs){0};
        message_put_str(&body,
                        str_of(hash_hex(program_variant(task, &task->builds.items[i])).text));
        program_put(&body, &program);
        if (!program.binary.len)
            collect_headers(arena, task, &task->builds.items[i], &headers, diag);
    }
    message_put_int(&body, (int64_t)headers.entries.count);
    VEC_EACH (entry, &headers.entries) {
        message_put_str(&body, entry->key);
        message_put_str(&body, ((const Header *)entry->value)->text);
    }
    Buf file = {0};
    buf_printf(&file, ARTIFACT_HEADER "%s", hash_hex(hash_of(buf_str(&body))).text);
    buf_add(&file, buf_str(&body));
    buf_release(&body);
    return file_publish(path, buf_finish(&file, arena), diag);
}

// Programs by their variant. A profile and its real device may differ in their FOR values.
static bool take_programs(Arena *arena, Message *body, const Task *task, Program *programs) {
    Map built = {0};
    bool any_binary = false;
    for (int64_t left = message_take_int(body); left > 0 && !body->broken; left--) {
        Str variant = message_take_str(body);
        Program *program = ARENA_NEW(arena, Program);
        *program = program_take(arena, body);
        program->inputs = (Inputs){0};
        any_binary |= program->binary.len > 0;
        map_put(arena, &built, variant, program);
    }
    for (size_t i = 0; i < task->builds.count; i++) {
        HashHex variant = hash_hex(program_variant(task, &task->builds.items[i]));
        const Program *program = map_get(&built, str_of(variant.text));
        if (program)
            programs[i] = *program;
        else if (any_binary)
            return false;
    }
    return true;
}

// A path is made absolute and clean before it is put under the root, so it cannot lead out.
static const char *under(Arena *arena, const char *root, const char *path) {
    return str_printf(arena, "%s%s", root, path_clean(arena, path_join(arena, "/", path)));
}

static bool unpack_headers(Arena *arena, Message *body, const char *root, int64_t count,
                           Diag *diag) {
    for (; count > 0 && !body->broken; count--) {
        const char *path = under(arena, root, message_take_str(body).ptr);
        if (!file_publish(path, message_take_str(body), diag))
            return false;
    }
    return true;
}

static bool open_artifact(Arena *arena, const char *path, Message *body, Diag *diag) {
    Str file;
    if (!file_read(arena, path, MAX_DATA_BYTES, &file, diag))
        return false;
    if (!str_skip(&file, STR(ARTIFACT_HEADER)))
        return diag_error(diag, (Loc){path, 0}, "not kernels that this version of gpulit can read");
    *body = (Message){.rest = str_from(file, sizeof(HashHex) - 1), .fd = -1};
    return str_starts(file, str_of(hash_hex(hash_of(body->rest)).text)) ||
           diag_error(diag, (Loc){path, 0}, "the bundle is damaged");
}

bool artifact_read(Arena *arena, const char *path, const char *scratch, Task *task,
                   Program *programs, Diag *diag) {
    Message body;
    if (!open_artifact(arena, path, &body, diag))
        return false;
    Words options = message_take_words(arena, &body);
    const char *cwd = under(arena, scratch, message_take_str(&body).ptr);
    const char *folder = under(arena, scratch, message_take_str(&body).ptr);
    if (!take_programs(arena, &body, task, programs)) {
        diag_report_error(diag, (Loc){task->path, 0},
                          "the bundle has no build of this file as it is now for %s",
                          task->device->kind);
        diag_hint(diag, "build it again with --build-only");
        return false;
    }
    int64_t count = message_take_int(&body);
    if (!unpack_headers(arena, &body, scratch, count, diag))
        return false;
    if (body.broken)
        return diag_error(diag, (Loc){path, 0}, "the bundle is damaged");
    if (count <= 0)
        return true;
    task->options = includes_move_options(arena, options, scratch);
    task->cwd = cwd;
    task->folder = folder;
    task->caching = false;
    return folder_make(cwd, diag) && folder_make(folder, diag);
}
