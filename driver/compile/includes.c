#include "compile/includes.h"

#include "base/bounds.h"
#include "base/env.h"
#include "base/path.h"
#include "cache/dated.h"
#include "cache/evidence.h"
#include "os/file.h"
#include "os/witness.h"

#include <ctype.h>
#include <limits.h>

// A flag comes before those that it starts with.
static const struct {
    const char *flag;
    OptionKind kind;
} path_flags[] = {
    {"--include-path", NAMES_FOLDER},   {"-I", NAMES_FOLDER},
    {"-isystem", NAMES_FOLDER},         {"-iquote", NAMES_FOLDER},
    {"-idirafter", NAMES_FOLDER},       {"-include-pch", NAMES_OTHER_FILE},
    {"--pre-include", NAMES_HEADER},    {"-include", NAMES_HEADER},
    {"-imacros", NAMES_HEADER},         {"--use-pch", NAMES_OTHER_FILE},
    {"-use-pch", NAMES_OTHER_FILE},     {"@", NAMES_OTHER_FILE},
    {"--include", NAMES_OTHER_FILE},    {"--imacros", NAMES_OTHER_FILE},
    {"--sysroot", NAMES_OTHER_FILE},    {"-isysroot", NAMES_OTHER_FILE},
    {"-iprefix", NAMES_OTHER_FILE},     {"-iwith", NAMES_OTHER_FILE},
    {"-ivfsoverlay", NAMES_OTHER_FILE}, {"-resource-dir", NAMES_OTHER_FILE},
    {"-Wp,", NAMES_OTHER_FILE},         {"-mlink-", NAMES_OTHER_FILE},
    {"-fplugin", NAMES_OTHER_FILE},     {"-fpass-plugin", NAMES_OTHER_FILE},
    {"-load", NAMES_OTHER_FILE},        {"--options-file", NAMES_OTHER_FILE},
    {"-optf", NAMES_OTHER_FILE},        {"--system-include", NAMES_FOLDER},
};

// The value of a macro of the user's, which an #include may name.
typedef struct Guess {
    const char *folder;
    Str text;
} Guess;

typedef struct Tracer {
    Arena *arena;
    Words folders;
    Words system_names, system_folders; // as given, and their real paths
    Map tried;                          // paths
    Map subfolders;                     // to whether each is absent
    Map scanned;         // real paths, since links and `..` give a file endless names
    VEC(Header) pending; // found and not yet scanned
    VEC(Guess) guesses;
    bool stops_at_system; // system headers are listed, but not scanned
    Words system_headers;
    bool in_system; // the file that is being scanned is the compiler's
    Includes found;
} Tracer;

bool includes_next_option(Words options, size_t *at, PathOption *option) {
    while (*at < options.count) {
        Str word = str_of(options.items[(*at)++]), rest = word;
        size_t i = 0;
        while (i < COUNT_OF(path_flags) && !str_skip(&rest, str_of(path_flags[i].flag)))
            i++;
        if (i == COUNT_OF(path_flags) || (!rest.len && *at == options.count))
            continue;
        str_skip(&rest, STR("="));
        *option = rest.len ? (PathOption){path_flags[i].kind, *at - 1, word.len - rest.len}
                           : (PathOption){path_flags[i].kind, (*at)++, 0};
        return *at <= options.count;
    }
    return false;
}

Words includes_move_options(Arena *arena, Words options, const char *root) {
    Words moved = words_copy(arena, options);
    PathOption option;
    for (size_t at = 0; includes_next_option(options, &at, &option);) {
        const char *word = options.items[option.word];
        if (word[option.offset] == '/')
            moved.items[option.word] = str_printf(arena, "%.*s%s%s", (int)option.offset, word, root,
                                                  path_clean(arena, word + option.offset));
    }
    return moved;
}

Str includes_take_forced(Arena *arena, const char *cwd, Words *options) {
    Words kept = {0};
    Buf lines = {0};
    size_t copied = 0;
    PathOption option;
    for (size_t at = 0; includes_next_option(*options, &at, &option);) {
        size_t flag = option.word - !option.offset;
        if (option.kind != NAMES_HEADER ||
            str_starts(str_of(options->items[flag]), STR("-imacros")) ||
            (flag && str_starts(str_of(options->items[flag - 1]), STR("-X"))))
            continue;
        const char *given = options->items[option.word] + option.offset;
        Words names =
            words_split(arena, str_of(given), file_exists(path_join(arena, cwd, given)) ? "" : ",");
        VEC_EACH (name, &names) {
            const char *near = path_join(arena, cwd, *name);
            buf_printf(&lines, "#include \"%s\"\n", file_exists(near) ? near : *name);
        }
        for (; copied < flag; copied++)
            VEC_PUSH(arena, &kept, options->items[copied]);
        copied = at;
    }
    Words rest = words_from(*options, copied);
    VEC_APPEND(arena, &kept, &rest);
    *options = kept;
    return buf_finish(&lines, arena);
}

static bool is_system(const Tracer *tracer, const char *real_path) {
    VEC_EACH (folder, &tracer->system_folders)
        if (path_below(real_path, *folder))
            return true;
    return false;
}

static void try_path(Tracer *tracer, const char *path) {
    Arena *arena = tracer->arena;
    if (map_get(&tracer->tried, str_of(path)))
        return;
    if (tracer->tried.entries.count >= MAX_TRACED_PATHS) {
        tracer->found.obstacle = str_printf(
            arena, "its includes pass the limit of %d places to look in", MAX_TRACED_PATHS);
        return;
    }
    map_put(arena, &tracer->tried, str_of(path), tracer);
    Header header = {path};
    if (!inputs_add_text(arena, &tracer->found.inputs, path, &header.text))
        return;
    // A header that is not UTF-8 is the compiler's to refuse.
    size_t size = header.text.len;
    file_as_text(path, &header.text, NULL);
    header.has_mark = header.text.len < size;
    VEC_PUSH(arena, &tracer->pending, header);
}

// A toolkit has hundreds of headers in a few subfolders. If such a subfolder is absent, that one
// input replaces all the headers in it.
static bool lacks_subfolder(Tracer *tracer, const char *folder, const char *name) {
    Str first, rest;
    if (!tracer->in_system || !str_cut(str_of(name), '/', &first, &rest) || !first.len)
        return false;
    const char *path = path_join(tracer->arena, folder, str_dup(tracer->arena, first));
    if (!map_get(&tracer->subfolders, str_of(path))) {
        static bool answers[] = {false, true};
        try_path(tracer, path);
        map_put(tracer->arena, &tracer->subfolders, str_of(path), &answers[!file_is_folder(path)]);
    }
    return *(bool *)map_get(&tracer->subfolders, str_of(path));
}

// True if the user has a header there.
static bool try_folder(Tracer *tracer, const char *folder, const char *name) {
    if (lacks_subfolder(tracer, folder, name))
        return false;
    const char *path = path_join(tracer->arena, folder, name);
    try_path(tracer, path);
    return !tracer->in_system && !words_has(tracer->system_names, folder) && file_exists(path);
}

// `beside` is the folder of the file that names it, or NULL for a name in angle brackets.
static void try_name(Tracer *tracer, const char *beside, const char *name) {
    bool is_users = beside && try_folder(tracer, beside, name);
    VEC_EACH (folder, &tracer->folders)
        is_users |= try_folder(tracer, *folder, name);
    if (!tracer->in_system)
        VEC_PUSH(tracer->arena, &tracer->found.names, (HeaderName){name, is_users});
}

// Skips blanks and block comments.
static Str skip_space(Str text) {
    for (;;) {
        while (text.len && strchr(" \t\f\v", text.ptr[0]))
            text = str_from(text, 1);
        if (!str_skip(&text, STR("/*")))
            return text;
        size_t end = str_find(text, STR("*/"));
        text = str_from(text, end == STR_NONE ? text.len : end + 2);
    }
}

static Str take_identifier(Str *text) {
    size_t len = 0;
    while (len < text->len && (isalnum((unsigned char)text->ptr[len]) || text->ptr[len] == '_'))
        len++;
    Str identifier = str_slice(*text, 0, len);
    *text = str_from(*text, len);
    return identifier;
}

// Tries the "name" or <name> at the front of the text. False if there is none.
static bool try_operand(Tracer *tracer, const char *folder, Str text) {
    text = skip_space(text);
    bool quoted = str_skip(&text, STR("\""));
    Str line, name;
    if ((!quoted && !str_skip(&text, STR("<"))) ||
        !str_next_line(&(Str){text.ptr, text.len < PATH_MAX ? text.len : PATH_MAX}, &line) ||
        !str_cut(line, quoted ? '"' : '>', &name, &line))
        return false;
    try_name(tracer, quoted ? folder : NULL, str_dup(tracer->arena, name));
    return true;
}

static bool could_start_directive(Str before) {
    while (before.len && strchr(" \t\f\v", before.ptr[before.len - 1]))
        before.len--;
    return !before.len || strchr("\r\n", before.ptr[before.len - 1]) || str_ends(before, STR("*/"));
}

// Comments and strings are scanned like code, since an extra name does no harm. Returns an
// obstacle, or NULL.
static const char *scan(Tracer *tracer, const char *folder, Str text) {
    const char *obstacle = NULL;
    for (Str rest = text; rest.len;) {
        Str before = str_slice(text, 0, text.len - rest.len), word = take_identifier(&rest);
        if (words_has_str(WORDS("__has_include", "__has_include_next", "__has_embed"), word)) {
            Str operand = skip_space(rest);
            if (str_skip(&operand, STR("(")) && !try_operand(tracer, folder, operand))
                obstacle = "a macro names a header that it asks about";
        } else if (word.len) {
            continue;
        } else if (str_skip(&rest, STR("#")) || str_skip(&rest, STR("%:")) ||
                   str_skip(&rest, STR("?\?="))) {
            Str operand = rest = skip_space(rest);
            Str directive = take_identifier(&operand);
            if (words_has_str(WORDS("include", "include_next", "import", "embed"), directive) &&
                !try_operand(tracer, folder, operand) && could_start_directive(before))
                obstacle = "a macro names a header that it includes";
            if (str_is(directive, "define") && !tracer->in_system) {
                operand = skip_space(operand);
                take_identifier(&operand);
                VEC_PUSH(tracer->arena, &tracer->guesses, (Guess){folder, operand});
            }
        } else {
            rest = str_from(rest, 1);
        }
    }
    return obstacle;
}

// Joins continued lines. Clang allows blanks after the backslash, and OpenCL C has trigraphs.
static Str splice(Arena *arena, Str text) {
    Buf joined = {0};
    text = str_replace(arena, text, STR("?\?/"), STR("\\"));
    for (size_t at; (at = str_find(text, STR("\\"))) != STR_NONE;) {
        buf_add(&joined, str_slice(text, 0, at));
        text = str_from(text, at + 1);
        Str rest = text;
        while (rest.len && strchr(" \t\f\v", rest.ptr[0]))
            rest = str_from(rest, 1);
        bool returns = str_skip(&rest, STR("\r"));
        if (str_skip(&rest, STR("\n")) || returns)
            text = rest;
        else
            buf_putc(&joined, '\\');
    }
    buf_add(&joined, text);
    return buf_finish(&joined, arena);
}

static void scan_file(Tracer *tracer, const char *folder, Str text, bool trusted) {
    text = splice(tracer->arena, text);
    tracer->in_system = trusted;
    const char *obstacle = scan(tracer, folder, text);
    if (obstacle && !trusted)
        tracer->found.obstacle = obstacle;
    tracer->found.is_dated |= !trusted && dated_text(text);
}

static void scan_header(Tracer *tracer, Header header) {
    Arena *arena = tracer->arena;
    const char *folder = file_real_path(arena, path_folder(arena, header.path));
    if (!folder)
        return;
    const char *real_path = path_join(arena, folder, path_base(header.path));
    bool trusted = is_system(tracer, real_path);
    if (!trusted)
        VEC_PUSH(arena, &tracer->found.headers, header);
    if (map_get(&tracer->scanned, str_of(real_path)))
        return;
    if (trusted && tracer->stops_at_system) {
        VEC_PUSH(arena, &tracer->system_headers, header.path);
        return;
    }
    map_put(arena, &tracer->scanned, str_of(real_path), tracer);
    scan_file(tracer, path_folder(arena, header.path), header.text, trusted);
}

static void read_options(Tracer *tracer, const char *cwd, Words options) {
    Arena *arena = tracer->arena;
    Words headers = {0};
    PathOption option;
    for (size_t at = 0; includes_next_option(options, &at, &option);) {
        const char *path = options.items[option.word] + option.offset;
        // nvcc takes lists with commas, and other compilers take a comma as part of the path.
        Words paths = words_split(arena, str_of(path), ",");
        words_add_once(arena, &paths, path);
        VEC_EACH (each, &paths) {
            if (option.kind == NAMES_FOLDER)
                words_add_once(arena, &tracer->folders, path_join(arena, cwd, *each));
            else if (option.kind == NAMES_HEADER)
                VEC_PUSH(arena, &headers, *each);
            else
                tracer->found.obstacle = "an option names a file that cannot be scanned";
        }
    }
    VEC_EACH (header, &headers)
        try_name(tracer, NULL, *header);
    VEC_EACH (word, &options) {
        Str name, value;
        scan_file(tracer, cwd, str_of(*word), false);
        if (str_cut(str_of(*word), '=', &name, &value))
            VEC_PUSH(arena, &tracer->guesses, (Guess){cwd, value});
    }
}

// The empty word keeps a last flag that has no path from taking the next word for one.
static void add_command(Arena *arena, Words *options, Str command) {
    VEC_PUSH(arena, options, "");
    words_unquote(arena, command, options);
}

// Those of the variables whose names have one of these parts.
static void add_variables(Arena *arena, Words *options, Env env, Words parts) {
    VEC_EACH (entry, &env.entries) {
        Str name, value;
        str_cut(str_of(*entry), '=', &name, &value);
        if (words_occur_in(parts, name))
            add_command(arena, options, value);
    }
}

Words includes_options_in(Arena *arena, Env env) {
    Words options = {0}, folders = words_split(arena, str_of(env_get(env, "CPATH")), ":");
    add_variables(arena, &options, env, WORDS("_BUILD_FLAGS", "_BUILD_OPTIONS", "NVCC_"));
    VEC_EACH (folder, &folders)
        VEC_PUSH(arena, &options, str_printf(arena, "-I%s", *folder));
    return options;
}

// OpenCL takes its options as one string, so a word may hold several. Runtimes also add those of
// variables such as POCL_EXTRA_BUILD_FLAGS.
static Words possible_options(Arena *arena, Words given) {
    Words options = words_copy(arena, given);
    add_command(arena, &options, str_of(words_join(arena, given, " ")));
    // As in -Xcompiler=-Ione,-Itwo.
    VEC_EACH (word, &given)
        if (words_occur_in(WORDS("=-", ",-"), str_of(*word)))
            add_command(arena, &options,
                        str_of(words_join(arena, words_split(arena, str_of(*word), "=,"), " ")));
    add_variables(arena, &options, env_of_process(), WORDS("_BUILD_FLAGS", "_BUILD_OPTIONS"));
    return options;
}

// If a macro names a header, the list cannot be certain, but trying the macros' values usually
// completes it.
static void scan_pending(Tracer *tracer) {
    for (size_t scanned = 0, guessed = 0;;) {
        if (scanned < tracer->pending.count) {
            scan_header(tracer, tracer->pending.items[scanned++]);
        } else if (tracer->found.obstacle && guessed < tracer->guesses.count) {
            Guess guess = tracer->guesses.items[guessed++];
            tracer->in_system = false;
            try_operand(tracer, guess.folder, guess.text);
        } else {
            return;
        }
    }
}

static bool fetch_toolkit(Tracer *tracer, Cache *cache, Hash key) {
    Message entry = {.fd = -1};
    if (!cache_get(cache, tracer->arena, key, &entry.rest, NULL))
        return false;
    tracer->found.toolkit = inputs_take(tracer->arena, &entry);
    return !entry.broken && !inputs_find_changed(tracer->found.toolkit, cache);
}

static void scan_toolkit(Tracer *tracer, Cache *cache, Hash key) {
    Arena *arena = tracer->arena;
    Tracer inner = {arena, tracer->folders, tracer->system_names, tracer->system_folders};
    VEC_EACH (path, &tracer->system_headers)
        try_path(&inner, *path);
    scan_pending(&inner);
    Includes *found = &tracer->found;
    found->toolkit = inner.found.inputs;
    found->is_shadowed = inner.found.headers.count > 0;
    found->is_dated |= inner.found.is_dated;
    found->obstacle = found->obstacle ? found->obstacle : inner.found.obstacle;
    VEC_APPEND(arena, &found->headers, &inner.found.headers);
    VEC_APPEND(arena, &found->names, &inner.found.names);
    if (found->is_shadowed || inner.found.obstacle)
        return;
    Buf entry = {0};
    inputs_put(&entry, found->toolkit);
    cache_put(cache, key, buf_str(&entry), NULL);
    buf_release(&entry);
}

// Scanning a template library takes as long as a build with its precompiled header.
static void add_toolkit(Tracer *tracer, Cache *cache) {
    if (!tracer->system_headers.count)
        return;
    Hash key = hash_of(STR("what the system's headers include"));
    hash_add_int(&key, INPUTS_FORMAT);
    hash_add_words(&key, tracer->folders);
    hash_add_words(&key, tracer->system_folders);
    hash_add_words(&key, tracer->system_headers);
    if (!fetch_toolkit(tracer, cache, key))
        scan_toolkit(tracer, cache, key);
    VEC_APPEND(tracer->arena, &tracer->found.inputs, &tracer->found.toolkit);
}

Includes includes_trace(Arena *arena, const Task *task, const KernelBuild *build,
                        Words system_folders) {
    Tracer tracer = {arena, .system_names = system_folders, .stops_at_system = true};
    const Witness *witness = witness_set(NULL);
    const char *folder = task_folder(arena, task, build);
    VEC_PUSH(arena, &tracer.folders, folder);
    words_add_once(arena, &tracer.folders, task->cwd);
    VEC_EACH (each, &system_folders) {
        const char *real_path = file_real_path(arena, *each);
        words_add_once(arena, &tracer.folders, *each);
        if (real_path)
            VEC_PUSH(arena, &tracer.system_folders, real_path);
        VEC_PUSH(arena, &tracer.found.inputs,
                 (Input){*each, USE_TOOLKIT, fingerprint_take(NULL, *each, USE_TOOLKIT, NULL)});
    }
    read_options(&tracer, task->cwd, possible_options(arena, build->options));
    scan_file(&tracer, folder, build->source, false);
    scan_pending(&tracer);
    add_toolkit(&tracer, task->cache);
    witness_set(witness);
    evidence_add_inputs(tracer.found.inputs);
    return tracer.found;
}
