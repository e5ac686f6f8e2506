// A report is a heading, and lines that begin with a tab. That of a race has two places.
//
//     Invalid read of size 4 at global memory address 0x1000000000008
//         Kernel: over
//         Entity: Global(0,0,0) Local(0,0,0) Group(0,0,0)
//           %0 = load i32, i32 addrspace(1)* %arrayidx, align 4, !dbg !25
//         At line 3 (column 46) of /src/over.cl:
//           the text of that line
#include "backend/opencl/oclgrind_sanitizer.h"

#include "base/path.h"

#include <limits.h>

// It leaves room for false reports; see is_false_report.
enum { MOST_ERRORS = 20 * SANITIZER_MOST_REPORTS };

static Words options(Arena *arena, SanitizerUse use, Env *env) {
    // With it, only the first and the last work-group would run.
    env_unset(arena, env, "OCLGRIND_QUICK");
    // Optimising would remove some mistakes, and bring in functions of LLVM that Oclgrind lacks.
    // Clang would name files from the current folder.
    const char *own = env_get(*env, "OCLGRIND_BUILD_OPTIONS");
    const char *build =
        str_printf(arena, "%s -cl-opt-disable -fdebug-compilation-dir=/", own ? own : "");
    // Its own sizes are below those of today's GPUs: 128 MiB of memory, and 32 KiB of local memory.
    Words words =
        words_copy(arena, WORDS("--log", use.log, "--max-errors",
                                str_printf(arena, "%d", MOST_ERRORS), "--build-options", build,
                                "--global-mem-size", "4294967295", "--local-mem-size", "262144"));
    if (use.checks & SANITIZE_RACE)
        VEC_PUSH(arena, &words, "--data-races");
    if (use.checks & SANITIZE_INIT)
        VEC_PUSH(arena, &words, "--uninitialized");
    return words;
}

// "At line 3 (column 46) of /src/over.cl:". A source that was given as a string has a line and no
// file.
static Loc read_place(Arena *arena, Str text) {
    Str digits, rest;
    int64_t line;
    if (!str_skip(&text, STR("At line ")) || !str_cut(text, ' ', &digits, &rest) ||
        !str_to_int(digits, &line) || line < 1 || line > INT_MAX || !str_ends(rest, STR(":")))
        return NOWHERE;
    size_t of = str_find(rest, STR("of "));
    if (of == STR_NONE)
        return NOWHERE;
    Str file = str_slice(rest, of + strlen("of "), rest.len - 1);
    return (Loc){str_is(file, "input.cl") ? NULL : path_clean(arena, str_dup(arena, file)),
                 (int)line};
}

static const char *check_of(Str heading) {
    if (str_has(heading, STR("data race")))
        return "race";
    if (str_has(heading, STR("ninitialized")))
        return "init";
    return words_occur_in(WORDS("divergence", "wait"), heading) ? "sync" : "memory";
}

// Oclgrind turns the store of a vector that is put together from scalars into a store of a constant
// with undefined parts, and then one for each scalar. It reports the first of those.
static bool is_false_report(Str heading, Str details) {
    size_t at = str_find(details, STR("store <"));
    if (at == STR_NONE || !str_starts(heading, STR("Uninitialized value written")))
        return false;
    Str type, value;
    str_cut(str_from(details, at), '>', &type, &value);
    return !str_starts(value, STR(" %"));
}

static void read_details(Arena *arena, Str details, SanitizerFinding *finding, Buf *example) {
    for (Str line; str_next_line(&details, &line);) {
        line = str_trim(line);
        buf_printf(example, "    %.*s\n", STR_ARG(line));
        Loc place = read_place(arena, line);
        if (str_skip(&line, STR("Kernel:")))
            finding->kernel = str_dup(arena, str_trim(line));
        if (!place.line)
            continue;
        *(finding->loc.line ? &finding->other : &finding->loc) = place;
        // The text that it quotes next is found without regard to #line, and so is another line's.
        str_next_line(&details, &line);
    }
}

static void add_report(Arena *arena, Str report, SanitizerLog *log) {
    Str details = str_trim(report), heading, line;
    if (!str_next_line(&details, &heading))
        return;
    if (str_starts(heading, STR("Oclgrind: "))) {
        log->is_full = true;
        log->unsupported = "it has stopped reporting, after too many false alarms about vectors";
    } else if (str_starts(heading, STR("OCLGRIND FATAL ERROR"))) {
        log->unsupported = str_next_line(&details, &line) ? str_dup(arena, str_trim(line))
                                                          : "it has met an internal error";
    } else if (is_false_report(heading, details)) {
        log->has_false_reports = true;
    } else if (log->count < SANITIZER_MOST_REPORTS) {
        Str kind = str_slice(heading, 0, str_find(heading, STR(" address 0x")));
        SanitizerFinding finding = {check_of(heading), str_dup(arena, kind), .count = 1};
        Buf example = {0};
        buf_printf(&example, "%.*s\n", STR_ARG(heading));
        read_details(arena, details, &finding, &example);
        finding.example = buf_str(&example).ptr;
        sanitizer_findings_add(arena, &log->findings, finding);
        buf_release(&example);
        log->count++;
    }
}

// An empty line comes before each heading. The cause of a fatal error is not indented either.
static void read_log(Arena *arena, Str text, SanitizerLog *log) {
    size_t start = 0;
    bool follows_gap = false;
    for (Str rest = text, line; str_next_line(&rest, &line); follows_gap = !str_trim(line).len) {
        if (!follows_gap || !line.len || line.ptr[0] == '\t')
            continue;
        size_t end = (size_t)(line.ptr - text.ptr);
        add_report(arena, str_slice(text, start, end), log);
        start = end;
    }
    add_report(arena, str_from(text, start), log);
}

const char *oclgrind_init_obstacle(Str source, Types params) {
    if (str_has(source, STR("async_work_group_strided_copy")))
        return "Oclgrind cannot follow uninitialised values through a strided copy";
    VEC_EACH (param, &params)
        if ((*param)->kind == TYPE_IMAGE)
            return "Oclgrind cannot follow uninitialised values through images";
    return NULL;
}

const Sanitizer oclgrind_sanitizer = {
    .name = "Oclgrind",
    .program = "oclgrind",
    .advice = "install it, as with `apt install oclgrind`",
    // Its search for uninitialised values knows fewer instructions than the rest of it.
    .passes =
        CONSTANT_LIST(Sanitize, SANITIZE_MEMORY | SANITIZE_RACE | SANITIZE_SYNC, SANITIZE_INIT),
    .simulates = true,
    .unsure_in_programs = SANITIZE_INIT,
    .doubt = "it also says so of a buffer from clEnqueueFillBuffer or CL_MEM_USE_HOST_PTR",
    .options = options,
    .read_log = read_log,
};
