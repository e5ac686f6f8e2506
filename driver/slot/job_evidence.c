#include "slot/job_evidence.h"

#include "base/bounds.h"
#include "base/path.h"
#include "cache/evidence.h"
#include "compile/includes.h"
#include "model/settings.h"
#include "os/file.h"
#include "os/process.h"
#include "os/witness.h"
#include "shell/prefixes.h"

#define SOURCE_SUFFIXES WORDS(".c", ".cc", ".cpp", ".cxx", ".cl", ".clcpp", ".cu", ".hip")
// What may stand beside a path in an option, or in the text after `sh -c`.
#define SEPARATORS " \t\n\"'=,:;|&<>()@"

static struct {
    const Config *config;
    const char *folder; // where its commands start
    bool is_for_bundle;
} job_at_hand;

// Each argument, and after it the words that it can be split into.
static Words possible_paths(Arena *arena, Words arguments) {
    Words words = {0};
    VEC_EACH (argument, &arguments) {
        VEC_PUSH(arena, &words, *argument);
        Words pieces = {0};
        if (strpbrk(*argument, SEPARATORS))
            pieces = words_split(arena, str_of(*argument), SEPARATORS);
        VEC_APPEND(arena, &words, &pieces);
    }
    return words;
}

// Scanning takes time, which only a compiler's own makes small. A bundle is worth it in any case.
static bool may_compile(Words words) {
    VEC_EACH (word, &words)
        if (words_has(job_at_hand.config->cached_programs, path_base(*word)))
            return true;
    return job_at_hand.is_for_bundle;
}

// A compiler that gets here is not watched, so its headers are sought as a kernel's are.
static void add_headers(Arena *arena, const char *path, Words options, const char *cwd) {
    KernelBuild build = {.path = path, .options = options};
    if (file_read(arena, path, MAX_SOURCE_BYTES, &build.source, NULL) &&
        includes_trace(arena, &(Task){.cwd = cwd}, &build, (Words){0}).obstacle)
        evidence_add_unknown("the headers of its source cannot be followed");
}

// The values of an option such as -L, whether joined to it or in the next word.
static Words values_of(Arena *arena, Words words, Str option) {
    Words values = {0};
    for (size_t i = 0; i < words.count; i++) {
        Str word = str_of(words.items[i]);
        if (str_skip(&word, option) && (word.len || i + 1 < words.count))
            VEC_PUSH(arena, &values, word.len ? word.ptr : words.items[++i]);
    }
    return values;
}

static void add_libraries(Arena *arena, Words options, const char *cwd) {
    Words folders = values_of(arena, options, STR("-L")),
          names = values_of(arena, options, STR("-l"));
    VEC_EACH (folder, &folders) {
        VEC_EACH (name, &names) {
            const char *stem = str_printf(arena, "%s/lib%s", path_join(arena, cwd, *folder), *name);
            evidence_suspect(str_printf(arena, "%s.so", stem));
            evidence_suspect(str_printf(arena, "%s.a", stem));
        }
    }
}

static void read_command(Words argv, const char *cwd) {
    if (argv.count < 2)
        return;
    Arena arena = {0};
    Words words = possible_paths(&arena, argv);
    bool compiles = may_compile(words);
    cwd = cwd ? cwd : file_absolute(&arena, ".");
    for (size_t i = 1; i < words.count; i++) {
        const char *word = words.items[i];
        // As in -include/path.
        const char *name = word[0] == '-' ? strchr(word, '/') : word;
        if (!name || !strpbrk(name, "./"))
            continue;
        const char *path = path_join(&arena, cwd, name);
        evidence_suspect(path);
        if (compiles && words_has(SOURCE_SUFFIXES, path_suffix(path)))
            add_headers(&arena, path, words, cwd);
    }
    if (compiles)
        add_libraries(&arena, words, cwd);
    arena_release(&arena);
}

static void read_outline(Arena *arena, const Command *command) {
    Words words = {0};
    VEC_EACH (word, &command->words)
        VEC_PUSH(arena, &words, word->text);
    VEC_EACH (redirect, &command->redirects)
        if (redirect->kind == REDIRECT_READ)
            VEC_PUSH(arena, &words, redirect->target.text);
    witness_command(words, job_at_hand.folder);
    Words argv = {0};
    VEC_EACH (word, &command->words)
        if (!syntax_bare_node(word))
            VEC_PUSH(arena, &argv, word->text);
    Env env = job_at_hand.config->env;
    Negations negations = {0};
    while (argv.count && prefix_take(arena, &argv, &env, &negations) != PREFIX_NONE)
        continue;
    const char *program =
        argv.count ? process_find(arena, argv.items[0], env, job_at_hand.folder) : NULL;
    if (program)
        witness_path(program, CONTACT_RUN);
}

static void read_pipeline(const Pipeline *pipeline) {
    Arena arena = {0};
    VEC_EACH (command, &pipeline->commands)
        read_outline(&arena, command);
    arena_release(&arena);
}

void job_evidence_read_tree(const Tree *tree) {
    if (!job_at_hand.config->shell)
        return;
    VEC_EACH (line, &tree->lines)
        VEC_EACH (pipeline, &line->pipelines)
            read_pipeline(pipeline);
}

void job_evidence_read_steps(PipelineList steps) {
    if (!job_at_hand.config->shell)
        return;
    VEC_EACH (step, &steps)
        read_pipeline(*step);
}

void job_evidence_begin(Arena *arena, const Run *run, const Job *job, const Source *source) {
    job_at_hand.config = source->test->config;
    job_at_hand.folder = source->paths.folder;
    job_at_hand.is_for_bundle = run->options->mode == MODE_BUILD_ONLY;
    evidence_begin(read_command);
    evidence_ignore(path_join(arena, source->paths.folder, "Output"));
    if (run->options->temp_folder)
        evidence_ignore(run->options->temp_folder);
    // The result has the hash of the test's own text, which a prebuilt program lacks.
    if (source->text.len)
        evidence_ignore(source->paths.source);
    if (!hash_eq(hash_of_lines(source->text), job->plan->text_hash))
        evidence_add_unknown("the test was edited while the run went on");
}

Str job_evidence_end(Arena *arena) {
    SettingList probed = settings_probed(arena, job_at_hand.config);
    VEC_EACH (setting, &probed)
        evidence_add_setting(setting->name, setting->state);
    return evidence_end(arena);
}
