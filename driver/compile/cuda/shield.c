#include "compile/cuda/shield.h"

#include "base/path.h"
#include "compile/cuda/binary.h"
#include "compile/cuda/catalog.h"
#include "os/file.h"

// The names come from a scan that reads comments too, and become paths in our folder.
static bool is_usable(const char *name) {
    static const char allowed[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_+-./";
    return *name && *name != '/' && !name[strspn(name, allowed)] && !strstr(name, "..") &&
           !strstr(name, "//");
}

// The whole command is read, since it may name folders of the user's too.
static Words included_names(const Invoker *invoker, Words argv) {
    const Compilation *compilation = invoker->compilation;
    Arena *arena = compilation->arena;
    KernelBuild build = *compilation->build;
    build.options = argv;
    Includes includes = includes_trace(arena, compilation->task, &build, (Words){0});
    Words names = {0};
    VEC_EACH (each, &includes.names)
        if (is_usable(each->name))
            words_add_once(arena, &names, each->name);
    return names;
}

static const char *witness(Arena *arena, size_t index) {
    return str_printf(arena, "gpulit_has_%zu", index);
}

// Only the compiler knows its folders, so it is asked which of the headers exist. A shield for a
// missing header would mislead __has_include. If the compiler cannot answer, the real build will
// show why.
static Ending keep_existing(const Invoker *invoker, Words options, Words *names) {
    const Compilation *compilation = invoker->compilation;
    Arena *arena = compilation->arena;
    Buf text = {0};
    for (size_t i = 0; i < names->count; i++)
        buf_printf(&text, "#if __has_include(<%s>)\nextern \"C\" __global__ void %s() {}\n#endif\n",
                   names->items[i], witness(arena, i));
    const char *path = invoker_write(invoker, buf_finish(&text, arena), ".cu");
    Program probe = {0};
    Ending ending = path ? invoker_run(invoker, path, options, &probe) : ENDED_MALFORMED;
    CudaContents contents = cuda_binary_read(arena, probe.binary, compilation->task->device);
    Words existing = {0};
    for (size_t i = 0; i < names->count; i++)
        if (catalog_with_symbol(&contents, witness(arena, i)))
            VEC_PUSH(arena, &existing, names->items[i]);
    *names = existing;
    return ending == ENDED_FAILED ? ENDED_PASSED : ending;
}

// Such headers include one another, and only the outermost shield acts.
static Str shield_text(Arena *arena, const char *name, Macros macros) {
    Buf text = {0};
    buf_printf(&text,
               "#ifdef gpulit_in_toolkit\n#include_next <%s>\n#else\n"
               "#define gpulit_in_toolkit\n",
               name);
    VEC_EACH (macro, &macros)
        buf_printf(&text, "#pragma push_macro(\"%s\")\n#undef %s\n", macro->name, macro->name);
    buf_printf(&text, "#include_next <%s>\n", name);
    VEC_EACH (macro, &macros)
        buf_printf(&text, "#pragma pop_macro(\"%s\")\n", macro->name);
    buf_puts(&text, "#undef gpulit_in_toolkit\n#endif\n");
    return buf_finish(&text, arena);
}

static bool is_toolkit(Arena *arena, const char *folder) {
    return file_exists(path_join(arena, folder, "cuda_runtime.h")) ||
           file_exists(path_join(arena, folder, "cuda/std/version"));
}

// A folder of the toolkit that the options name has to come after ours, or it would be used first.
static Words with_folder(const Compilation *compilation, Words options, const char *folder) {
    Arena *arena = compilation->arena;
    Words before = {0}, after = {0};
    size_t copied = 0;
    PathOption option;
    for (size_t at = 0; includes_next_option(options, &at, &option);) {
        const char *path = options.items[option.word] + option.offset;
        bool moves = option.kind == NAMES_FOLDER &&
                     is_toolkit(arena, path_join(arena, compilation->task->cwd, path));
        size_t flag = option.word - !option.offset;
        for (; copied < at; copied++) {
            Words *list = moves && copied >= flag ? &after : &before;
            VEC_PUSH(arena, list, options.items[copied]);
        }
    }
    Words rest = words_from(options, copied);
    VEC_APPEND(arena, &before, &rest);
    VEC_PUSH(arena, &before, str_printf(arena, "-I%s", folder));
    VEC_APPEND(arena, &before, &after);
    return before;
}

Ending shield_headers(const Invoker *invoker, Words *options) {
    const Compilation *compilation = invoker->compilation;
    Arena *arena = compilation->arena;
    Macros macros = compilation->build->macros;
    Words argv = {0};
    if (macros.count &&
        !invoker_command(invoker, compilation->build->path, compilation->build->options, &argv))
        return ENDED_MALFORMED;
    Words more = includes_options_in(arena, compilation->env);
    VEC_APPEND(arena, &argv, &more);
    Words names = macros.count ? included_names(invoker, argv) : (Words){0};
    Ending ending = names.count ? keep_existing(invoker, *options, &names) : ENDED_PASSED;
    if (ending != ENDED_PASSED || !names.count)
        return ending;
    const char *folder = path_join(arena, invoker->folder, "shields");
    VEC_EACH (name, &names)
        if (!file_publish(path_join(arena, folder, *name), shield_text(arena, *name, macros),
                          compilation->diag))
            return ENDED_MALFORMED;
    // The user's folders come before ours, wherever they are named.
    PathOption option;
    for (size_t at = 0; includes_next_option(more, &at, &option);)
        if (option.kind == NAMES_FOLDER)
            VEC_PUSH(arena, options,
                     str_printf(arena, "-I%s", more.items[option.word] + option.offset));
    *options = with_folder(compilation, *options, folder);
    return ENDED_PASSED;
}
