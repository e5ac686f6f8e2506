#include "backend/opencl/opencl_input.h"

#include "base/regex.h"
#include "os/clock.h"
#include "os/file.h"

#include <fcntl.h>
#include <sys/file.h>

static bool needs_quotes(const char *word) {
    return strpbrk(word, " \t\"'\\") != NULL;
}

static void close_folder(void *fd) {
    file_close(fd);
}

static void add_folder(Arena *arena, OpenClInput *input, Buf *options, const char *folder) {
    if (!needs_quotes(folder)) {
        buf_printf(options, "-I %s ", folder);
        return;
    }
    int *fd = ARENA_NEW(arena, int);
    *fd = open(folder, O_PATH | O_DIRECTORY | O_CLOEXEC);
    if (*fd < 0)
        return;
    arena_defer(arena, close_folder, fd);
    buf_printf(options, "-I /proc/self/fd/%d ", *fd);
    map_put(arena, &input->aliases, str_of(str_printf(arena, "/proc/self/fd/%d/", *fd)),
            str_printf(arena, "%s/", folder));
}

static void add_macro(Buf *options, Buf *source, const char *definition) {
    Str name, value;
    if (needs_quotes(definition) && str_cut(str_of(definition), '=', &name, &value))
        buf_printf(source, "#define %.*s %.*s\n", STR_ARG(name), STR_ARG(value));
    else
        buf_printf(options, "-D%s ", definition);
}

static void add_options(Arena *arena, OpenClInput *input, Buf *options, Buf *source, Words words) {
    for (size_t i = 0; i < words.count; i++) {
        const char *word = words.items[i];
        bool folder = str_starts(str_of(word), STR("-I"));
        if ((!folder && !str_starts(str_of(word), STR("-D"))) || (!word[2] && i + 1 == words.count))
            buf_printf(options, "%s ", word);
        else if (folder)
            add_folder(arena, input, options, word[2] ? word + 2 : words.items[++i]);
        else
            add_macro(options, source, word[2] ? word + 2 : words.items[++i]);
    }
}

static bool add_register_file(Compilation *compilation, Buf *options, int size) {
    const Features *features = &compilation->task->device->features;
    const char *feature = str_printf(compilation->arena, "grf-%d", size);
    if (features_has(features, STR("cl_nv_compiler_options")))
        buf_printf(options, "-cl-nv-maxrregcount=%d ", size);
    else if (!features_has(features, str_of(feature)))
        compilation->reason =
            str_printf(compilation->arena, "grf=%d needs the feature %s", size, feature);
    else if (size != 128 && size != 256 && size != 512)
        compilation->reason = str_printf(
            compilation->arena,
            "Intel's OpenCL compiler has no option for grf=%d, only for 128, 256 and 512", size);
    else
        buf_printf(options, "-cl-intel-%d-GRF-per-thread ", size);
    return !compilation->reason;
}

// A driver's own cache may be keyed by the source alone, or by the preprocessed source and the
// options. This hash goes into both, and covers what they miss: the headers, and the driver itself.
static Hash hidden_inputs(const Compilation *compilation, bool keeps_variables) {
    const Includes *includes = &compilation->includes;
    Hash hidden = libraries_hash(compilation->libraries);
    VEC_EACH (header, &includes->headers)
        hash_add(&hidden, header->text);
    if (includes->obstacle || includes->is_dated || keeps_variables)
        hash_add_int(&hidden, (uint64_t)(clock_wall() * 1e6));
    return hidden;
}

static void add_prologue(Buf *source, const KernelBuild *build, Hash hidden) {
    buf_printf(source, "// %s\n#line 1 \"", hash_hex(hidden).text);
    for (const char *at = build->path; *at; at++)
        buf_printf(source, *at == '"' || *at == '\\' ? "\\%c" : "%c", *at == '\n' ? ' ' : *at);
    buf_puts(source, "\"\n");
}

// PoCL caches by the preprocessed text and the options, and of two processes that fill one entry at
// once, either may fail. So each file gets entries of its own, and its builds take turns.
static bool has_racy_cache(const Task *task) {
    return features_has(&task->device->features, STR("pocl"));
}

// Looks for qualifiers of variables, or a declaration that is not indented. A false match costs
// only a build.
static bool may_declare_variables(Arena *arena, Str text) {
    const char *pattern =
        "(?:^|[;{])[ \\t]*+(?:volatile )?(?:static|(?:__)?global)\\s[^*(){};=]*+[=;]|"
        "^(?!typedef|(?:__)?constant)\\w++(?:[ *]++\\w++)++(?:\\[[^]\\n]*+\\])*+ *+[=;]";
    Diag unheard = {0};
    Regex *regex = regex_compile(arena, (Clause){str_of(pattern)}, REGEX_MULTILINE, &unheard);
    bool found = regex_search(regex, text, 0, &unheard) != REGEX_NO;
    diag_release(&unheard);
    return found;
}

bool opencl_input_may_have_variables(const Compilation *compilation) {
    const KernelBuild *build = compilation->build;
    bool allows_variables = false;
    VEC_EACH (option, &build->options)
        allows_variables |=
            str_starts(str_of(*option), STR("-cl-std=")) && !strstr(*option, "CL1.");
    if (!allows_variables)
        return false;
    Includes includes = includes_trace(compilation->arena, compilation->task, build, (Words){0});
    bool found = may_declare_variables(compilation->arena, build->source);
    VEC_EACH (header, &includes.headers)
        found |= may_declare_variables(compilation->arena, header->text);
    return found;
}

// PoCL keeps a kernel's library loaded, and with it the values of program-scope variables. A
// program that may have some is therefore built anew for each load, and no two builds are alike.
static bool may_keep_variables(const Compilation *compilation) {
    return features_has(&compilation->task->device->features, STR("pocl")) &&
           opencl_input_may_have_variables(compilation);
}

int opencl_input_lock(const Task *task, const OpenClInput *input) {
    int fd = has_racy_cache(task) ? open(input->path, O_RDONLY | O_CLOEXEC | O_NONBLOCK) : -1;
    if (fd >= 0)
        flock(fd, LOCK_EX);
    return fd;
}

bool opencl_input_make(Compilation *compilation, OpenClInput *input) {
    const KernelBuild *build = compilation->build;
    const Includes *includes = &compilation->includes;
    Arena *arena = compilation->arena;
    Buf options = {0}, source = {0};
    *input = (OpenClInput){.path = build->path};
    buf_puts(&options, OPENCL_ARGUMENT_INFO " ");
    if (build->grf && !add_register_file(compilation, &options, build->grf)) {
        buf_release(&options);
        return false;
    }
    input->keeps_variables = may_keep_variables(compilation);
    Hash hidden = hidden_inputs(compilation, input->keeps_variables);
    if (has_racy_cache(compilation->task))
        buf_printf(&options, "-DGPULIT_FILE_%.16s=0x%.16s ",
                   hash_hex(hash_of(str_of(build->path))).text, hash_hex(hidden).text);
    if (includes->headers.count || includes->obstacle)
        add_folder(arena, input, &options, task_folder(arena, compilation->task, build));
    add_options(arena, input, &options, &source, build->options);
    task_define_macros(&source, build);
    add_prologue(&source, build, hidden);
    for (size_t i = 0; i < source.len; i++)
        input->lines_before += source.ptr[i] == '\n';
    buf_add(&source, build->source);
    buf_puts(&source, "\n\n");
    buf_set_len(&options, options.len - 1);
    input->options = buf_finish(&options, arena).ptr;
    input->source = buf_finish(&source, arena).ptr;
    return true;
}

// NVIDIA's and Oclgrind's messages pass over #line, and count from our prologue.
static Str with_own_lines(Arena *arena, const OpenClInput *input, Str log) {
    Buf out = {0};
    for (Str line; str_next_line(&log, &line);) {
        Str rest = line, digits;
        int64_t number;
        if ((str_skip(&rest, STR("<kernel>:")) || str_skip(&rest, STR("input.cl:"))) &&
            str_cut(rest, ':', &digits, &rest) && str_to_int(digits, &number) &&
            number > input->lines_before) {
            buf_printf(&out, "%s:%lld:", input->path, (long long)(number - input->lines_before));
            line = rest;
        }
        buf_add(&out, line);
        buf_putc(&out, '\n');
    }
    return buf_finish(&out, arena);
}

Str opencl_input_restore(Arena *arena, const OpenClInput *input, Str log) {
    VEC_EACH (alias, &input->aliases.entries)
        log = str_replace(arena, log, alias->key, str_of(alias->value));
    return with_own_lines(arena, input, log);
}
