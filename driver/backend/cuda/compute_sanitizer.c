// A report is a heading and some indented lines, and an empty line ends it:
//
//     ========= Invalid __global__ read of size 4 bytes
//     =========     at peek+0xe0 in /src/k.cu:5
//     =========     by thread (0,0,0) in block (0,0,0)
//     =========         Device Frame: under+0x50 in /src/k.cu:6
//     =========
//     ========= Error: Race reported between Write access at race+0xe0 in /src/k.cu:9
//     =========     and Read access at race+0xf0 in /src/k.cu:10 [512 hazards]
//
// The tool writes a kernel's reports before the call that waits for the kernel returns.
#include "backend/cuda/compute_sanitizer.h"

#include "base/path.h"

#include <limits.h>

#define MARK "========="

static const char *tool_for(Sanitize checks) {
    return checks & SANITIZE_RACE   ? "racecheck"
           : checks & SANITIZE_INIT ? "initcheck"
           : checks & SANITIZE_SYNC ? "synccheck"
                                    : "memcheck";
}

static Words options(Arena *arena, SanitizerUse use, Env *env) {
    (void)env;
    Words words =
        words_copy(arena, WORDS("--tool", tool_for(use.checks), "--log-file",
                                str_replace(arena, str_of(use.log), STR("%"), STR("%%")).ptr,
                                "--print-limit", str_printf(arena, "%d", SANITIZER_MOST_REPORTS),
                                "--strip-paths", "no", "--show-backtrace", "device",
                                "--target-processes", "all", "--require-cuda-init", "no",
                                "--check-exit-code", "no", "--launch-timeout", "0"));
    // The padding keeps an overrun from landing in the next allocation. A call that fails is for
    // the caller to judge, since a test may provoke one.
    Words memory = WORDS("--padding", "4096", "--report-api-errors", "no");
    // A worker reads whole buffers back, whatever part of them the kernel has written.
    Words init = WORDS("--check-api-memory-access", "no", "--kernel-name-exclude",
                       "kns=" CUDA_UNSEEN_KERNEL);
    if (use.checks & SANITIZE_MEMORY)
        VEC_APPEND(arena, &words, &memory);
    if (use.checks & SANITIZE_INIT && use.is_worker)
        VEC_APPEND(arena, &words, &init);
    return words;
}

typedef struct Frame {
    Str function;
    Loc loc;
} Frame;

// "peek+0xe0 in /src/k.cu:5", or before CUDA 12.3 "0xe0 in /src/k.cu:5:peek(int *)".
static Frame read_frame(Arena *arena, Str text) {
    size_t at = str_find(text, STR(" in "));
    Str place = at == STR_NONE ? STR("") : str_from(text, at + strlen(" in "));
    bool is_older = str_starts(text, STR("0x"));
    Frame frame = {is_older ? place : str_slice(text, 0, str_find(text, STR("+0x")))};
    for (size_t colon = 0; colon < place.len; colon++) {
        Str digits, after;
        int64_t line;
        if (place.ptr[colon] != ':')
            continue;
        str_cut(str_from(place, colon + 1), ':', &digits, &after);
        if (!str_to_int(digits, &line) || line < 1 || line > INT_MAX)
            continue;
        frame.loc = (Loc){path_clean(arena, str_dup(arena, str_slice(place, 0, colon))), (int)line};
        frame.function = is_older ? after : frame.function;
        break;
    }
    return frame;
}

// A mistake in a call of an intrinsic, or of CUB, is the caller's.
static bool is_users(Loc loc) {
    Words toolkit =
        WORDS("/targets/", "/cuda/include/", "/usr/include/", "/cccl/", "/include/crt/");
    return loc.file && *loc.file == '/' && !words_occur_in(toolkit, str_of(loc.file));
}

typedef struct Report {
    Str heading;
    StrList details; // trimmed
    Buf whole;
} Report;

// The innermost frame that is the user's, or else the outermost.
static Frame blamed_frame(Arena *arena, const Report *report) {
    Frame frame = {0};
    VEC_EACH (detail, &report->details) {
        Str text = *detail;
        if (!is_users(frame.loc) &&
            (str_skip(&text, STR("at ")) || str_skip(&text, STR("Device Frame:"))))
            frame = read_frame(arena, str_trim(text));
    }
    return frame;
}

// "Read access at race+0xf0 in /src/k.cu:10 [512 hazards]"
static Frame read_access(Arena *arena, Str text, Str *access, size_t *hazards) {
    Str count, rest;
    int64_t number = 1;
    size_t at = str_find(text, STR(" access at "));
    *access = str_slice(text, 0, at);
    text = at == STR_NONE ? STR("") : str_from(text, at + strlen(" access at "));
    const char *bracket = str_ends(text, STR("]")) ? memrchr(text.ptr, '[', text.len) : NULL;
    if (bracket) {
        str_cut(str_from(text, (size_t)(bracket + 1 - text.ptr)), ' ', &count, &rest);
        text.len = (size_t)(bracket - text.ptr);
    }
    *hazards = bracket && str_to_int(count, &number) && number > 0 ? (size_t)number : 1;
    return read_frame(arena, str_trim(text));
}

static void add_race(Arena *arena, const Report *report, Str first_access, SanitizerLog *log) {
    Str first, second;
    SanitizerFinding finding = {"race", .example = buf_str(&report->whole).ptr};
    Frame frame = read_access(arena, first_access, &first, &finding.count);
    finding.loc = frame.loc;
    finding.kernel = str_dup(arena, frame.function);
    finding.kind = "Race in shared memory";
    size_t added = 0;
    VEC_EACH (detail, &report->details) {
        Str text = *detail;
        if (!str_skip(&text, STR("and ")))
            continue;
        finding.other = read_access(arena, text, &second, &finding.count).loc;
        finding.kind =
            str_printf(arena, "%.*s-%.*s race in shared memory", STR_ARG(first), STR_ARG(second));
        sanitizer_findings_add(arena, &log->findings, finding);
        added++;
    }
    if (!added)
        sanitizer_findings_add(arena, &log->findings, finding);
}

static const char *check_of(Str heading, Str whole) {
    if (str_has(heading, STR("Uninitialized")) || str_has(whole, STR("Uninitialized access")))
        return "init";
    if (words_occur_in(WORDS("hazard", "Race"), heading))
        return "race";
    return words_occur_in(WORDS("Barrier", "barrier", "Warpgroup MMA"), heading) ? "sync"
                                                                                 : "memory";
}

// A trap is the kernel's own way to fail, and a program's ending shows without the tool.
static bool says_nothing_new(Str heading) {
    return words_occur_in(WORDS("COMPUTE-SANITIZER", " SUMMARY: ", "Trace/breakpoint trap",
                                "Program hit ", "Target application ", "didn't terminate"),
                          heading);
}

static bool is_about_the_tool(Str heading) {
    Words starts = WORDS("Error", "Warning", "Internal", "Fatal");
    VEC_EACH (start, &starts)
        if (str_starts(heading, str_of(*start)))
            return true;
    return words_occur_in(WORDS("not supported", "Unable to"), heading);
}

static void add_report(Arena *arena, const Report *report, SanitizerLog *log) {
    Str heading = report->heading, between = STR("Race reported between ");
    if (!heading.len || says_nothing_new(heading))
        return;
    log->count++;
    size_t race = str_find(heading, between);
    if (race != STR_NONE) {
        add_race(arena, report, str_from(heading, race + between.len), log);
        return;
    }
    Frame frame = blamed_frame(arena, report);
    if (!frame.function.len && !frame.loc.file && is_about_the_tool(heading)) {
        if (!log->refusal)
            log->refusal = str_dup(arena, heading);
        return;
    }
    const char *check = check_of(heading, buf_str(&report->whole));
    // An address in the heading would keep repeats apart.
    Str kind = str_slice(heading, 0, str_find(heading, STR(" at host access to 0x")));
    kind.len -= str_ends(kind, STR("."));
    // Only initcheck lets the kernel go on after a report.
    sanitizer_findings_add(
        arena, &log->findings,
        (SanitizerFinding){check, str_dup(arena, kind), frame.loc, NOWHERE,
                           frame.function.len ? str_dup(arena, frame.function) : NULL, 1,
                           strcmp(check, "init") != 0, buf_str(&report->whole).ptr});
}

static void end_report(Arena *arena, Report *report, SanitizerLog *log) {
    add_report(arena, report, log);
    buf_release(&report->whole);
    *report = (Report){0};
}

static void read_log(Arena *arena, Str text, SanitizerLog *log) {
    Report report = {0};
    for (Str line; str_next_line(&text, &line);) {
        if (!str_skip(&line, STR(MARK " ")) && !str_skip(&line, STR(MARK)))
            continue;
        bool is_detail = str_starts(line, STR(" ")) && str_trim(line).len && report.heading.len;
        if (is_detail) {
            VEC_PUSH(arena, &report.details, str_trim(line));
        } else {
            end_report(arena, &report, log);
            report.heading = str_trim(line);
        }
        buf_printf(&report.whole, "%.*s\n", STR_ARG(line));
    }
    end_report(arena, &report, log);
}

const Sanitizer compute_sanitizer = {
    .name = "compute-sanitizer",
    .program = "compute-sanitizer",
    .home_variable = "CUDA_PATH",
    .advice = "it comes with the CUDA toolkit, whose folder -D cuda_path=FOLDER names",
    .sign = "NV_SANITIZER_INJECTION_PORT_BASE",
    // Memory comes first, since the other tools let a stray access happen.
    .passes = CONSTANT_LIST(Sanitize, SANITIZE_MEMORY, SANITIZE_SYNC, SANITIZE_RACE, SANITIZE_INIT),
    .build_variable = "NVCC_APPEND_FLAGS",
    .line_option = "-lineinfo",
    .options = options,
    .read_log = read_log,
};
