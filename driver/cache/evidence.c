#include "cache/evidence.h"

#include "base/map.h"
#include "base/path.h"
#include "cache/folder_print.h"
#include "os/file.h"
#include "os/witness.h"

#include <sys/stat.h>

// Files here describe the machine's state, and are not inputs of a test.
#define MACHINE_FOLDERS WORDS("/dev", "/proc", "/sys")

enum { READS = USE_READ | USE_TIMES, MOST_REMEMBERED = 4096 };

typedef struct Gatherer {
    bool is_on;
    Witness witness;
    Arena arena;
    Buf row;
    Map added; // the premises in the row, by their bytes
    Words ignored;
    size_t resolved; // how many of those have their real paths in the list too
    Inputs suspects;
} Gatherer;

// Tests run the same programs and read the same files, which need not be hashed for each.
typedef struct Memory {
    Arena arena;
    Map inputs; // by path
} Memory;

static Gatherer gatherer;
static Memory memory;

static bool is_below_any(const char *path, Words folders) {
    VEC_EACH (folder, &folders)
        if (path_below(path, *folder))
            return true;
    return false;
}

static bool is_ignored(const char *path) {
    bool is_own = is_below_any(path, gatherer.ignored) || is_below_any(path, MACHINE_FOLDERS);
    // A path such as `Output/../kernel.h` only seems to be below an ignored folder.
    return is_own && strstr(path, "/../") ? is_ignored(path_clean(&gatherer.arena, path)) : is_own;
}

// Compilers name files by their real paths as well.
static void resolve_ignored(void) {
    for (size_t i = gatherer.resolved, count = gatherer.ignored.count; i < count; i++) {
        const char *real = file_real_path(&gatherer.arena, gatherer.ignored.items[i]);
        if (real)
            words_add_once(&gatherer.arena, &gatherer.ignored, real);
    }
    gatherer.resolved = gatherer.ignored.count;
}

static void add(Premise premise) {
    size_t start = gatherer.row.len;
    premise_put(&gatherer.row, &premise);
    Str bytes = str_from(buf_str(&gatherer.row), start);
    if (map_get(&gatherer.added, bytes))
        buf_set_len(&gatherer.row, start);
    else
        map_put(&gatherer.arena, &gatherer.added, str_copy(&gatherer.arena, bytes), &gatherer);
}

// Valid until the next call.
static const Input *look_at(const char *path, unsigned uses) {
    if (memory.inputs.entries.count >= MOST_REMEMBERED) {
        arena_release(&memory.arena);
        memory.inputs = (Map){0};
    }
    Input *input = map_get(&memory.inputs, str_of(path));
    if (!input) {
        input = ARENA_NEW(&memory.arena, Input);
        input->path = str_dup(&memory.arena, str_of(path));
        map_put(&memory.arena, &memory.inputs, str_of(input->path), input);
    }
    input->print = fingerprint_take(NULL, path, uses, input->uses == uses ? &input->print : NULL);
    input->uses = uses;
    return input;
}

static void hear_of_path(const char *path, Contact contact) {
    static const unsigned uses[] = {[CONTACT_LOOK] = USE_LOOK,
                                    [CONTACT_READ] = READS,
                                    [CONTACT_LIST] = USE_LIST,
                                    [CONTACT_RUN] = USE_RUN | USE_TIMES};
    path = path[0] == '/' ? path : file_absolute(&gatherer.arena, path);
    if (!is_ignored(path))
        add(premise_of_input(look_at(path, uses[contact])));
}

void evidence_begin(void (*read_command)(Words argv, const char *cwd)) {
    gatherer = (Gatherer){true, {hear_of_path, read_command}};
    witness_set(&gatherer.witness);
}

bool evidence_is_wanted(void) {
    return gatherer.is_on;
}

Str evidence_so_far(void) {
    VEC_EACH (suspect, &gatherer.suspects)
        if (fingerprint_eq(&suspect->print, &look_at(suspect->path, READS)->print))
            add(premise_of_input(suspect));
    gatherer.suspects.count = 0;
    return buf_str(&gatherer.row);
}

Str evidence_end(Arena *arena) {
    witness_set(NULL);
    evidence_so_far();
    Str row = buf_finish(&gatherer.row, arena);
    arena_release(&gatherer.arena);
    gatherer = (Gatherer){0};
    return row;
}

void evidence_ignore(const char *path) {
    if (gatherer.is_on)
        VEC_PUSH(&gatherer.arena, &gatherer.ignored, str_dup(&gatherer.arena, str_of(path)));
}

void evidence_add(Str evidence) {
    for (Premise premise; gatherer.is_on && premise_next(&evidence, &premise);)
        if (premise.kind != PREMISE_FILE || !is_ignored(premise.name))
            add(premise);
}

void evidence_add_inputs(Inputs inputs) {
    if (!gatherer.is_on)
        return;
    VEC_EACH (input, &inputs) {
        if (input->uses & USE_RUN)
            resolve_ignored();
        if (!is_ignored(input->path))
            add(premise_of_input(input));
    }
}

void evidence_add_setting(const char *name, Hash state) {
    if (gatherer.is_on)
        add((Premise){PREMISE_SETTING, name, .state = state});
}

void evidence_add_unknown(const char *why) {
    if (gatherer.is_on)
        add((Premise){PREMISE_UNKNOWN, why});
}

void evidence_insist_on(const char *path) {
    if (gatherer.is_on)
        add(premise_of_input(look_at(file_absolute(&gatherer.arena, path), READS | USE_LIST)));
}

static void add_folder(const char *path, const struct stat *status) {
    path = strstr(path, "/../") ? path : path_clean(&gatherer.arena, path);
    add(premise_of_folder(path, status));
    if (folder_print_take(path, status)->is_cut_short)
        evidence_add_unknown(str_printf(&gatherer.arena, "%s has too many files to compare", path));
}

void evidence_suspect(const char *path) {
    struct stat status;
    if (!gatherer.is_on || is_ignored(path) || stat(path, &status) != 0)
        return;
    if (S_ISDIR(status.st_mode))
        add_folder(path, &status);
    if (!S_ISREG(status.st_mode))
        return;
    Input suspect = *look_at(path, READS);
    suspect.path = str_dup(&gatherer.arena, str_of(path));
    VEC_PUSH(&gatherer.arena, &gatherer.suspects, suspect);
}
