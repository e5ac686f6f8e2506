#include "compile/task.h"

#include "base/path.h"

const char *format_names[FORMAT_COUNT] = {[FORMAT_PTX] = "ptx",
                                          [FORMAT_CUBIN] = "cubin",
                                          [FORMAT_FATBIN] = "fatbin",
                                          [FORMAT_SPIRV] = "spv"};

const char *task_folder(Arena *arena, const Task *task, const KernelBuild *build) {
    return task->folder ? task->folder : path_folder(arena, build->path);
}

bool task_define_macros(Buf *source, const KernelBuild *build) {
    VEC_EACH (macro, &build->macros)
        buf_printf(source, "#define %s %s\n", macro->name, macro->text);
    return build->macros.count > 0;
}

Hash task_variant(const Task *task, const KernelBuild *build, Hash source) {
    Hash variant = source;
    hash_add_words(&variant, words_from(build->options, task->options.count));
    VEC_EACH (macro, &build->macros)
        hash_add_words(&variant, WORDS(macro->name, macro->text));
    if (build->suffix)
        hash_add(&variant, str_of(build->suffix));
    return variant;
}

void task_set_options(Arena *arena, Task *task, Words options) {
    VEC_EACH (build, &task->builds) {
        Words own = words_from(build->options, task->options.count);
        build->options = (Words){0};
        VEC_APPEND(arena, &build->options, &options);
        VEC_APPEND(arena, &build->options, &own);
    }
    task->options = options;
}

static void put_build(Buf *body, const KernelBuild *build) {
    message_put_words(body, build->options);
    message_put_words(body, build->kernels);
    message_put_int(body, build->grf);
    message_put_int(body, build->must_fail);
    message_put_int(body, (int64_t)build->macros.count);
    VEC_EACH (macro, &build->macros) {
        message_put_name(body, macro->name);
        message_put_name(body, macro->text);
    }
    message_put_words(body, build->variables);
    message_put_int(body, (int64_t)build->structs.count);
    VEC_EACH (query, &build->structs) {
        message_put_name(body, query->name);
        message_put_words(body, query->members);
    }
}

static void take_build(Arena *arena, Message *message, KernelBuild *build) {
    build->options = message_take_words(arena, message);
    build->kernels = message_take_words(arena, message);
    build->grf = (int)message_take_int(message);
    build->must_fail = message_take_int(message);
    for (int64_t left = message_take_int(message); left > 0 && !message->broken; left--) {
        Macro macro = {message_take_name(message)};
        macro.text = message_take_name(message);
        VEC_PUSH(arena, &build->macros, macro);
    }
    build->variables = message_take_words(arena, message);
    for (int64_t left = message_take_int(message); left > 0 && !message->broken; left--) {
        StructQuery query = {message_take_name(message)};
        query.members = message_take_words(arena, message);
        VEC_PUSH(arena, &build->structs, query);
    }
}

void task_put(Buf *body, const Task *task) {
    message_put_name(body, task->path);
    message_put_name(body, task->compiler);
    message_put_int(body, task->format);
    message_put_int(body, task->is_prebuilt);
    message_put_int(body, task->sanitize);
    message_put_words(body, task->options);
    message_put_name(body, task->cwd);
    message_put_name(body, task->folder);
    cache_put_place(body, task->cache);
    message_put_int(body, task->lingers);
    message_put_name(body, task->builds.items[0].path);
    message_put_str(body, task->is_prebuilt || task->format == FORMAT_SPIRV
                              ? STR("")
                              : task->builds.items[0].source);
    message_put_int(body, (int64_t)task->builds.count);
    VEC_EACH (build, &task->builds)
        put_build(body, build);
}

Task task_take(Arena *arena, Message *message) {
    Task task = {message_take_name(message)};
    task.compiler = message_take_name(message);
    task.format = (Format)message_take_int(message);
    task.is_prebuilt = message_take_int(message);
    task.sanitize = (Sanitize)message_take_int(message);
    task.options = message_take_words(arena, message);
    task.cwd = message_take_name(message);
    task.folder = message_take_name(message);
    task.cache = cache_take_place(arena, message);
    task.lingers = message_take_int(message);
    KernelBuild common = {.path = message_take_name(message)};
    common.source = message_take_str(message);
    for (int64_t left = message_take_int(message); left > 0 && !message->broken; left--) {
        VEC_PUSH(arena, &task.builds, common);
        take_build(arena, message, VEC_LAST(&task.builds));
    }
    return task;
}
