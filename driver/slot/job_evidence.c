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
// These options name folders that a compiler searches. It reads only the files there that it needs.
#define SEARCH_OPTIONS WORDS("-I", "-L", "-isystem", "-iquote", "-idirafter")
// What may stand beside a path in an option, or in the text after `sh -c`.
#define SEPARATORS " \t\n\"'=,:;|&<>()@"

static struct {
    const Config *config;
    const char *folder; // where its commands start
    bool is_for_bundle;
} job_at_hand;

// Each argument, and after it the words that it can be split into. The programs that PATH leads to
// are noted as they start, so its folders are left out.
static Words possible_paths(Arena *arena, Words arguments) {
    Words words = {0};
    VEC_EACH (argument, &arguments) {
        if (str_starts(str_of(*argument), STR("PATH=")))
            continue;
        VEC_PUSH(arena, &words, *argument);
        Words pieces = {0};
        if (strpbrk(*argument, SEPARATORS))
            pieces = words_split(arena, str_of(*argument), SEPARATORS);
        VEC_APPEND(arena, &words, &pieces);
    }
    return words;
}

// Whether to scan for headers. A scan is slow, so it is done only for a command that compiles, and
// always for a bundle.
static bool may_compile(Words words) {
    VEC_EACH (word, &words)
        if (words_has(job_at_hand.config->cached_programs, path_base(*word)))
            return true;
    return job_at_hand.is_for_bundle;
}

// This compiler is not watched, so its headers are found by scanning the source, as for a kernel.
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

// The length of the search option that a word begins with, or 0.
static size_t search_option_in(const char *word) {
    Words options = SEARCH_OPTIONS;
    VEC_EACH (option, &options)
        if (str_starts(str_of(word), str_of(*option)))
            return strlen(*option);
    return 0;
}

// The part of a word that may be a path, or NULL. What follows `=` is a word of its own.
static const char *path_in(const char *word) {
    const char *name = word + search_option_in(word);
    if (name[0] == '-')
        name = strpbrk(name, "/="); // as in -include/path
    // Slashes alone are division, a comment or a separator far more often than the root.
    return name && name[0] != '=' && name[strspn(name, "/")] ? name : NULL;
}

static void read_command(Words argv, const char *cwd) {
    if (!argv.count || (argv.count == 1 && !is_assignment(argv.items[0])))
        return;
    Arena arena = {0};
    Words words = possible_paths(&arena, argv);
    bool compiles = may_compile(words);
    cwd = cwd ? cwd : file_absolute(&arena, ".");
    for (size_t i = 1; i < words.count; i++) {
        const char *name = path_in(words.items[i]);
        bool is_searched =
            search_option_in(words.items[i]) || words_has(SEARCH_OPTIONS, words.items[i - 1]);
        if (!name || (compiles && is_searched))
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

// Follows an external shell from folder to folder. The last of `folders` is where it is. False for
// any other command.
static bool follow_move(Arena *arena, Words words, Words *folders) {
    Str name = str_of(words.count ? words.items[0] : NULL);
    if (words.count == 2 && (str_is(name, "cd") || str_is(name, "pushd"))) {
        const char *folder = path_join(arena, *VEC_LAST(folders), words.items[1]);
        folders->count -= str_is(name, "cd");
        VEC_PUSH(arena, folders, path_clean(arena, folder));
        return true;
    }
    folders->count -= str_is(name, "popd") && folders->count > 1;
    return str_is(name, "popd");
}

static void read_outline(Arena *arena, const Command *command, Words *folders) {
    Words words = {0};
    VEC_EACH (word, &command->words)
        VEC_PUSH(arena, &words, word->text);
    VEC_EACH (redirect, &command->redirects)
        if (redirect->kind == REDIRECT_READ)
            VEC_PUSH(arena, &words, redirect->target.text);
    if (follow_move(arena, words, folders))
        return;
    const char *cwd = *VEC_LAST(folders);
    witness_command(words, cwd);
    Words argv = {0};
    VEC_EACH (word, &command->words)
        if (!syntax_bare_node(word))
            VEC_PUSH(arena, &argv, word->text);
    Env env = job_at_hand.config->env;
    Negations negations = {0};
    while (argv.count && prefix_take(arena, &argv, &env, &negations) != PREFIX_NONE)
        continue;
    const char *program = argv.count ? process_find(arena, argv.items[0], env, cwd) : NULL;
    if (program)
        witness_path(program, CONTACT_RUN);
}

void job_evidence_read_steps(PipelineList steps) {
    if (!job_at_hand.config->shell)
        return;
    Arena arena = {0};
    Words folders = {0};
    VEC_PUSH(&arena, &folders, job_at_hand.folder);
    VEC_EACH (step, &steps)
        VEC_EACH (command, &(*step)->commands)
            read_outline(&arena, command, &folders);
    arena_release(&arena);
}

void job_evidence_read_tree(const Tree *tree) {
    if (!job_at_hand.config->shell)
        return;
    Arena arena = {0};
    PipelineList steps = {0};
    VEC_EACH (line, &tree->lines)
        VEC_EACH (pipeline, &line->pipelines)
            VEC_PUSH(&arena, &steps, pipeline);
    job_evidence_read_steps(steps);
    arena_release(&arena);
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
