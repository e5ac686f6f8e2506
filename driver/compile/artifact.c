#include "compile/artifact.h"

#include "base/bounds.h"
#include "base/path.h"
#include "os/file.h"

// The file is this line, the hash of the rest in hex, and then fields as os/message.h writes them.
// Its version is the format of its programs. Version 1 ends after the headers, and 2 after the
// source.
#define FIRST_LINE "gpulit kernels %d\n"

// The key of a build's program. It leaves out the kernels, since a device may need only some of
// those that its profile launched. Before version 3 the kernels were part of the key.
static Str variant_of(Arena *arena, const Task *task, const KernelBuild *build, int version) {
    Hash variant = task_variant(task, build, hash_of(build->source));
    if (version < 3)
        hash_add_words(&variant, build->kernels);
    hash_add_int(&variant, (uint64_t)build->grf);
    return str_copy(arena, str_of(hash_hex(variant).text));
}

// The user's headers of all builds, by their clean paths. Tracing them also makes them evidence.
static Map collect_headers(Arena *arena, const Task *task, bool must_travel, Diag *diag) {
    Map headers = {0};
    if (task->is_prebuilt)
        return headers;
    // The builds differ only in macros, and conditions are not evaluated.
    const KernelBuild *build = task->builds.items;
    Includes includes = includes_trace(arena, task, build, (Words){0});
    if (includes.obstacle && must_travel)
        diag_warning(diag, (Loc){build->path, 0}, "the bundle may lack some of its headers: %s",
                     includes.obstacle);
    VEC_EACH (header, &includes.headers)
        map_put(arena, &headers, str_of(path_clean(arena, header->path)), header);
    return headers;
}

// Whether any is left for the device's compiler.
static bool put_programs(Arena *arena, Buf *body, const Task *task, const Program *programs) {
    bool any_left = false;
    message_put_int(body, (int64_t)task->builds.count);
    for (size_t i = 0; i < task->builds.count; i++) {
        // A prebuilt program is stored once, as the source.
        Program program = task->is_prebuilt ? (Program){0} : programs[i];
        program.inputs = (Inputs){0};
        message_put_str(body, variant_of(arena, task, &task->builds.items[i], PROGRAM_FORMAT));
        program_put(body, &program);
        any_left |= !programs[i].binary.len;
    }
    return any_left;
}

bool artifact_write(Arena *arena, const char *path, const Task *task, bool has_source,
                    Words unseen_macros, const Program *programs, Diag *diag) {
    const KernelBuild *build = task->builds.items;
    Buf body = {0};
    message_put_words(&body, task->options);
    message_put_str(&body, str_of(task->cwd));
    message_put_str(&body, str_of(task_folder(arena, task, build)));
    bool travels = put_programs(arena, &body, task, programs);
    Map headers = collect_headers(arena, task, travels, diag);
    message_put_int(&body, travels ? (int64_t)headers.entries.count : 0);
    for (size_t i = 0; travels && i < headers.entries.count; i++) {
        message_put_str(&body, headers.entries.items[i].key);
        message_put_str(&body, ((const Header *)headers.entries.items[i].value)->text);
    }
    message_put_name(&body, has_source ? build->path : NULL);
    message_put_str(&body, has_source ? build->source : STR(""));
    message_put_words(&body, unseen_macros);
    Buf file = {0};
    buf_printf(&file, FIRST_LINE "%s", PROGRAM_FORMAT, hash_hex(hash_of(buf_str(&body))).text);
    buf_add(&file, buf_str(&body));
    buf_release(&body);
    return file_publish(path, buf_finish(&file, arena), diag);
}

static void take_fields(Arena *arena, Message *body, int version, Artifact *artifact) {
    artifact->version = version;
    artifact->options = message_take_words(arena, body);
    artifact->cwd = message_take_str(body).ptr;
    artifact->folder = message_take_str(body).ptr;
    for (int64_t left = message_take_int(body); left > 0 && !body->broken; left--) {
        Str variant = message_take_str(body);
        Program *program = ARENA_NEW(arena, Program);
        *program = program_take_format(arena, body, version);
        program->inputs = (Inputs){0};
        map_put(arena, &artifact->programs, variant, program);
    }
    for (int64_t left = message_take_int(body); left > 0 && !body->broken; left--) {
        Header header = {message_take_str(body).ptr};
        header.text = message_take_str(body);
        VEC_PUSH(arena, &artifact->headers, header);
    }
    if (version == 1)
        return;
    artifact->source_path = message_take_name(body);
    artifact->source = message_take_str(body);
    if (version > 2)
        artifact->unseen_macros = message_take_words(arena, body);
}

const Artifact *artifact_read(Arena *arena, const char *path, Diag *diag) {
    Str file;
    if (!file_read(arena, path, MAX_DATA_BYTES, &file, diag))
        return NULL;
    int version = PROGRAM_FORMAT;
    while (version && !str_skip(&file, str_of(str_printf(arena, FIRST_LINE, version))))
        version--;
    if (!version) {
        diag_report_error(diag, (Loc){path, 0}, "not kernels that this version of gpulit can read");
        return NULL;
    }
    Message body = {.rest = str_from(file, sizeof(HashHex) - 1), .fd = -1};
    body.broken = !str_starts(file, str_of(hash_hex(hash_of(body.rest)).text));
    Artifact *artifact = ARENA_NEW(arena, Artifact);
    if (!body.broken)
        take_fields(arena, &body, version, artifact);
    if (body.broken)
        diag_report_error(diag, (Loc){path, 0}, "the bundle is damaged");
    return body.broken ? NULL : artifact;
}

static bool has_kernels_of(const Program *program, const KernelBuild *build) {
    VEC_EACH (name, &build->kernels)
        if (program->binary.len && !program_kernel(program, *name))
            return false;
    return true;
}

static bool find_programs(Arena *arena, const Artifact *artifact, const Task *task,
                          Program *programs) {
    bool any_binary = false;
    VEC_EACH (entry, &artifact->programs.entries)
        any_binary |= ((const Program *)entry->value)->binary.len > 0;
    for (size_t i = 0; i < task->builds.count; i++) {
        const KernelBuild *build = &task->builds.items[i];
        const Program *program =
            map_get(&artifact->programs, variant_of(arena, task, build, artifact->version));
        if (program && has_kernels_of(program, build))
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

bool artifact_apply(Arena *arena, const Artifact *artifact, const char *scratch, Task *task,
                    Program *programs, Diag *diag) {
    if (!find_programs(arena, artifact, task, programs)) {
        diag_report_error(diag, (Loc){task->path, 0},
                          "the bundle has no build of this file as it is now for %s",
                          task->device->kind);
        diag_hint(diag, "build it again with --build-only");
        return false;
    }
    if (!artifact->headers.count)
        return true;
    VEC_EACH (header, &artifact->headers)
        if (!file_publish(under(arena, scratch, header->path), header->text, diag))
            return false;
    task_set_options(arena, task, includes_move_options(arena, artifact->options, scratch));
    task->cwd = under(arena, scratch, artifact->cwd);
    task->folder = under(arena, scratch, artifact->folder);
    task->cache = NULL;
    return folder_make(task->cwd, diag) && folder_make(task->folder, diag);
}
