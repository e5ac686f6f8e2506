#include "report/quarantine.h"

#include "base/bounds.h"
#include "os/file.h"

#include <ctype.h>
#include <fnmatch.h>

// The offset of the first `mark` that begins a word, or STR_NONE. Names may hold one elsewhere.
static size_t find_mark(Str line, char mark, bool alone) {
    for (size_t i = 0; i < line.len; i++) {
        bool begins = !i || isspace((unsigned char)line.ptr[i - 1]);
        bool ends = i + 1 == line.len || isspace((unsigned char)line.ptr[i + 1]);
        if (line.ptr[i] == mark && begins && (ends || !alone))
            return i;
    }
    return STR_NONE;
}

static bool add_line(Arena *arena, Quarantine *quarantine, Clause text, Diag *diag) {
    size_t at = find_mark(text.text, '@', true);
    QuarantineLine *line = ARENA_NEW(arena, QuarantineLine);
    line->loc = text.loc;
    line->test = str_dup(arena, str_trim(str_slice(text.text, 0, at)));
    if (at != STR_NONE)
        line->kind = str_dup(arena, str_trim(str_from(text.text, at + 1)));
    if (!*line->test || (line->kind && !*line->kind))
        return diag_error(diag, text.loc, "'@' needs a test before it and a kind of device after");
    line->same_test = map_get(&quarantine->by_test, str_of(line->test));
    map_put(arena, &quarantine->by_test, str_of(line->test), line);
    VEC_PUSH(arena, &quarantine->lines, line);
    if (strpbrk(line->test, "*?"))
        VEC_PUSH(arena, &quarantine->wild, line);
    return true;
}

bool quarantine_parse(Arena *arena, Quarantine *quarantine, const char *path, Str text,
                      Diag *diag) {
    *quarantine = (Quarantine){0};
    Loc loc = {path, 0};
    for (Str line; str_next_line(&text, &line);) {
        loc.line++;
        line = str_trim(str_slice(line, 0, find_mark(line, '#', false)));
        if (line.len && !add_line(arena, quarantine, (Clause){line, loc}, diag))
            return false;
    }
    return true;
}

bool quarantine_load(Arena *arena, Quarantine *quarantine, const char *path, Diag *diag) {
    Str text;
    return file_read_text(arena, path, MAX_CONFIG_BYTES, &text, diag) &&
           quarantine_parse(arena, quarantine, path, text, diag);
}

static bool covers(QuarantineLine *line, const char *kind) {
    line->used = true;
    Str backend, name;
    str_cut(str_of(kind), ':', &backend, &name);
    return !line->kind || strcmp(line->kind, kind) == 0 || str_is(backend, line->kind) ||
           fnmatch(line->kind, kind, 0) == 0;
}

static bool is_listed(Quarantine *quarantine, Words names, const char *kind) {
    bool listed = false;
    VEC_EACH (name, &names) {
        for (QuarantineLine *line = map_get(&quarantine->by_test, str_of(*name)); line;
             line = line->same_test)
            listed |= covers(line, kind);
        VEC_EACH (line, &quarantine->wild)
            listed |= fnmatch((*line)->test, *name, 0) == 0 && covers(*line, kind);
    }
    return listed;
}

// Every name by which a line may refer to the test, or to the file of a case.
static Words names_of(Arena *arena, const TestResult *result) {
    Words names = {0}, paths = WORDS(result->path, result->origin);
    for (size_t i = 0; i < paths.count && paths.items[i]; i++) {
        const char *path = paths.items[i];
        VEC_PUSH(arena, &names, path);
        VEC_PUSH(arena, &names, outcome_name(arena, &(TestResult){result->suite, path}));
        if (result->shared_name)
            VEC_PUSH(arena, &names, outcome_plain_name(arena, result, path));
    }
    return names;
}

void quarantine_judge(Quarantine *quarantine, Arena *scratch, TestResult *result, Tally *tally) {
    Words names = names_of(scratch, result);
    VEC_EACH (device, &result->devices) {
        const RunInfo *run = &tally->runs.items[device->run].info;
        if (!is_listed(quarantine, names, outcome_kind(device)))
            continue;
        if (verdict_is_failure(device_result_verdict(device)))
            device->excuse = EXCUSE_QUARANTINE;
        else if (device_result_verdict(device) == VERDICT_PASS && outcome_run_executes(run) &&
                 run->mode != MODE_BUILD_ONLY && !run->with.count)
            tally_list(tally, LISTING_QUARANTINED_PASSES, outcome_name(scratch, result),
                       device->kind);
    }
}

void quarantine_excuse_lost(Quarantine *quarantine, Arena *scratch, TestResult *result,
                            Tally *tally) {
    Words lost = {0};
    VEC_EACH (kind, &result->lost) {
        if (is_listed(quarantine, names_of(scratch, result), *kind))
            tally_list(tally, LISTING_NO_LONGER_RUN, outcome_name(scratch, result), *kind);
        else
            VEC_PUSH(scratch, &lost, *kind);
    }
    result->lost = lost;
}

void quarantine_check_use(const Quarantine *quarantine, Diag *diag) {
    VEC_EACH (line, &quarantine->lines)
        if (!(*line)->used)
            diag_warning(diag, (*line)->loc, "'%s' names no test of this run", (*line)->test);
}
