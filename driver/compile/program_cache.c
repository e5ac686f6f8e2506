// An entry is a hash of the source's lines, or zero if the program does not depend on where its
// code stands, and then the program.
#include "compile/program_cache.h"

#include "base/path.h"
#include "base/version.h"
#include "cache/evidence.h"
#include "compile/described.h"
#include "os/process.h"

// The temporary folder differs from run to run, and no compiler's result depends on it.
static bool is_volatile(Str entry) {
    Str name, value;
    str_cut(entry, '=', &name, &value);
    return words_has_str(ENV_TEMP_NAMES, name) || str_starts(name, STR("GPULIT_CACHE_"));
}

static Hash hash_common(const ProgramCache *programs, const Compiler *compiler,
                        const KernelBuild *first, Env env) {
    const Task *task = programs->task;
    const Device *device = task->device;
    Hash key = programs->reads_c ? tokens_hash(&programs->source) : hash_of(first->source);
    hash_add_int(&key, PROGRAM_FORMAT);
    hash_add_int(&key, INPUTS_FORMAT);
    hash_add_words(&key, task->options);
    hash_add_words(&key, WORDS(GPULIT_VERSION, compiler->name, first->path, task->cwd, task->folder,
                               device->kind, device->driver, device_property(device, "arch"),
                               device->simulator));
    hash_add_words(&key, programs->compiler_words);
    if (programs->compiler_words.count)
        hash_add(&key, str_of(process_find(programs->arena, programs->compiler_words.items[0], env,
                                           task->cwd)));
    uint64_t variables = 0;
    VEC_EACH (entry, &env.entries)
        if (!is_volatile(str_of(*entry)))
            variables += hash_of(str_of(*entry)).low;
    hash_add_int(&key, variables);
    return key;
}

ProgramCache program_cache_open(Arena *arena, const Compiler *compiler, const Task *task,
                                const KernelBuild *first, Env env, Diag *notes) {
    ProgramCache programs = {arena, .task = task, .notes = notes};
    if (!task->cache || !compiler_tells_inputs(compiler))
        return programs;
    programs.cache = task->cache;
    programs.variable_words = includes_options_in(arena, env);
    programs.compiler_words = compiler_own_words(arena, compiler, task->device);
    programs.reads_c = compiler_reads_c(compiler);
    if (programs.reads_c)
        programs.source = tokens_read(arena, first->source);
    programs.common = hash_common(&programs, compiler, first, env);
    return programs;
}

static void add_in_any_order(Arena *arena, Hash *key, Words names) {
    names = words_copy(arena, names);
    words_sort(&names);
    hash_add_words(key, names);
}

static Hash key_of(const ProgramCache *programs, size_t index) {
    const KernelBuild *build = &programs->task->builds.items[index];
    Hash key = task_variant(programs->task, build, programs->common);
    hash_add_int(&key, (uint64_t)build->grf);
    add_in_any_order(programs->arena, &key, build->kernels);
    add_in_any_order(programs->arena, &key, build->variables);
    VEC_EACH (query, &build->structs) {
        hash_add(&key, str_of(query->name));
        hash_add_words(&key, query->members);
    }
    return key;
}

bool program_cache_fetch(ProgramCache *programs, size_t build, Program *program) {
    Message entry = {.fd = -1};
    if (!programs->cache || !cache_get(programs->cache, programs->arena, key_of(programs, build),
                                       &entry.rest, programs->notes))
        return false;
    Hash lines = message_take_hash(&entry);
    if (!hash_is_zero(lines) && !hash_eq(lines, tokens_hash_lines(&programs->source)))
        return false;
    Program found = program_take(programs->arena, &entry);
    if (!found.binary.len || inputs_find_changed(found.inputs, programs->cache))
        return false;
    evidence_add_inputs(found.inputs);
    *program = found;
    program->inputs = (Inputs){0};
    return true;
}

static bool asks_for_debug_info(Words options) {
    VEC_EACH (option, &options)
        if (words_occur_in(WORDS("lineinfo", "line-info", "debug"), str_of(*option)) ||
            words_has(WORDS("-G", "-g", "-g1", "-g2", "-g3", "-ggdb"), *option) ||
            str_starts(str_of(*option), STR("-gline")) ||
            str_starts(str_of(*option), STR("-gdwarf")))
            return true;
    return false;
}

// Whether the program depends on line numbers. Debug information and macros from other headers
// store the file's name with a line number, so the name is looked for.
static bool depends_on_lines(ProgramCache *programs, size_t index, const Program *program) {
    KernelBuild build = programs->task->builds.items[index];
    VEC_APPEND(programs->arena, &build.options, &programs->compiler_words);
    VEC_APPEND(programs->arena, &build.options, &programs->variable_words);
    Str name = str_of(str_printf(programs->arena, "/%s", path_base(build.path)));
    if (str_has(program->log, name) || str_has(program->binary, name) ||
        asks_for_debug_info(build.options))
        return true;
    if (!programs->survey) {
        programs->survey = ARENA_NEW(programs->arena, Survey);
        *programs->survey = survey_make(programs->arena, programs->task, &build);
    }
    VEC_EACH (macro, &build.macros)
        survey_add_text(programs->survey, str_of(macro->text));
    return survey_may_use_lines(programs->survey);
}

void program_cache_store(ProgramCache *programs, size_t build, const Program *program) {
    if (!programs->cache || !program->binary.len || !program->inputs.count)
        return;
    Buf entry = {0};
    message_put_hash(&entry, programs->reads_c && depends_on_lines(programs, build, program)
                                 ? tokens_hash_lines(&programs->source)
                                 : (Hash){0});
    program_put(&entry, program);
    cache_put(programs->cache, key_of(programs, build), buf_str(&entry), programs->notes);
    buf_release(&entry);
}
