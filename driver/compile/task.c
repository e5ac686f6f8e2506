#include "compile/task.h"

#include "base/path.h"
#include "worker/questions.h"

Ending task_plan(Arena *arena, Task *task, const char **reason, Diag *diag) {
    task->script = launch_script_parse(arena, task->path, task->text, task->format, diag);
    if (!task->script)
        return ENDED_MALFORMED;
    task->builds = (KernelBuilds){0};
    Ending ending =
        launch_script_builds(arena, task->script, task->device, &task->builds, reason, diag);
    VEC_EACH (build, &task->builds) {
        Words options = {0};
        VEC_APPEND(arena, &options, &task->options);
        VEC_APPEND(arena, &options, &build->options);
        build->options = options;
        build->source = str_without_bom(build->source);
    }
    return ending;
}

const char *task_folder(Arena *arena, const Task *task, const KernelBuild *build) {
    return task->folder ? task->folder : path_folder(arena, build->path);
}

bool task_define_macros(Buf *source, const KernelBuild *build) {
    VEC_EACH (macro, &build->macros)
        buf_printf(source, "#define %s %s\n", macro->name, macro->text);
    return build->macros.count > 0;
}

void task_put(Buf *body, const Task *task) {
    message_put_str(body, str_of(task->path));
    message_put_str(body, task->text);
    message_put_name(body, task->format);
    message_put_words(body, task->options);
    message_put_str(body, str_of(task->cwd));
    message_put_name(body, task->folder);
    protocol_put_device(body, task->device);
    message_put_int(body, task->caching);
}

Task task_take(Arena *arena, Message *message) {
    Task task = {0};
    task.path = message_take_str(message).ptr;
    task.text = message_take_str(message);
    task.format = message_take_name(message);
    task.options = message_take_words(arena, message);
    task.cwd = message_take_str(message).ptr;
    task.folder = message_take_name(message);
    task.device = protocol_take_device(arena, message);
    task.caching = message_take_int(message);
    return task;
}
