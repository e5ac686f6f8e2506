#include "compile/compiler.h"

#include "cache/dated.h"
#include "cache/evidence.h"
#include "compile/complaints.h"
#include "os/clock.h"

// The first line of the file at which the log has an error, or 0.
static int first_error_line(Arena *arena, Str log, const char *path) {
    Str mark = str_of(str_printf(arena, "%s:", path));
    for (Str line; str_next_line(&log, &line);) {
        size_t at = str_find(line, mark);
        if (at == STR_NONE || !str_has(line, STR("error")) || str_has(line, STR("warning")))
            continue;
        Str number, rest;
        int64_t value;
        str_cut(str_from(line, at + mark.len), ':', &number, &rest);
        if (str_to_int(number, &value) && value > 0 && value <= INT32_MAX)
            return (int)value;
    }
    return 0;
}

Ending compiler_refuse_device(Compilation *compilation, const char *reason, const char *advice) {
    compilation->reason = reason;
    diag_report_error(compilation->diag, (Loc){compilation->build->path, 0}, "%s (%s)", reason,
                      compilation->task->device->kind);
    diag_hint(compilation->diag,
              "%s, or leave the device out with UNSUPPORTED:; `not` does not invert this", advice);
    return ENDED_TOOL_MISSING;
}

// A simulator's compiler lacks much that the real devices' have.
static Ending leave_to_real_devices(Compilation *compilation, Str log) {
    Str line = {0};
    for (Str rest = log; str_next_line(&rest, &line) && !str_has(line, STR("error"));)
        continue;
    compilation->reason = str_printf(compilation->arena, "%s cannot build it: %.*s",
                                     compilation->task->device->simulator, STR_ARG(str_trim(line)));
    return ENDED_SELF_SKIPPED;
}

Ending compiler_report(Compilation *compilation, Str log, Ending ending) {
    Arena *arena = compilation->arena;
    const KernelBuild *build = compilation->build;
    Diag *diag = compilation->diag;
    if (ending == ENDED_PASSED)
        return ending;
    buf_add(&diag->text, log);
    buf_end_line(&diag->text);
    if (ending != ENDED_FAILED || build->must_fail)
        return ending;
    if (compilation->task->device->simulator)
        return leave_to_real_devices(compilation, log);
    const char *arch = device_property(compilation->task->device, "arch");
    const char *refusal = complaint_of_target(arena, log, arch);
    if (refusal)
        return compiler_refuse_device(compilation, refusal, "use a compiler that knows it");
    compilation->reason = complaint_of_header(arena, log);
    Loc loc = {build->path, first_error_line(arena, log, build->path)};
    // The error is in a header, or in another of the files that SOURCE: names.
    if (!loc.line)
        loc.file = compilation->task->path;
    diag_report_error(diag, loc, "the kernel does not compile for %s",
                      compilation->task->device->kind);
    Words own = words_copy(arena, words_from(build->options, compilation->task->options.count));
    VEC_EACH (macro, &build->macros)
        VEC_PUSH(arena, &own, str_printf(arena, "%s=%s", macro->name, macro->text));
    if (own.count)
        diag_hint(diag, "with %s", words_join(arena, own, " "));
    if (!compilation->advice)
        compilation->advice = complaint_of_variant(arena, log, arch);
    if (compilation->advice)
        diag_hint(diag, "%s", compilation->advice);
    return ending;
}

// A compiler that is a library does not say what it read, so its headers are traced beforehand. A
// header that changes while the compiler runs leaves it unknown which text was compiled.
static Ending run_library(const Compiler *compiler, Compilation *compilation, Program *program) {
    Words system_folders = {0};
    Ending ending = compiler->start(compilation, &system_folders);
    if (ending != ENDED_PASSED) {
        evidence_add_unknown("its compiler could not be loaded");
        return ending;
    }
    libraries_update(compilation->libraries);
    Includes *includes = &compilation->includes;
    *includes =
        includes_trace(compilation->arena, compilation->task, compilation->build, system_folders);
    double began = clock_wall();
    ending = compiler->compile(compiler, compilation, program);
    libraries_update(compilation->libraries);
    evidence_add_inputs(compilation->libraries->inputs);
    if (includes->obstacle)
        evidence_add_unknown("the headers of its kernel cannot be followed");
    bool is_dated = includes->is_dated || dated_output(program->binary, began);
    if (ending == ENDED_PASSED && compilation->task->cache && !includes->obstacle && !is_dated &&
        !inputs_find_changed(includes->inputs, NULL)) {
        program->inputs = includes->inputs;
        VEC_APPEND(compilation->arena, &program->inputs, &compilation->libraries->inputs);
    }
    return ending;
}

Ending compiler_run(const Compiler *compiler, Compilation *compilation, Program *program) {
    *program = (Program){0};
    Ending ending = compiler->place == COMPILES_IN_SLOT
                        ? compiler->compile(compiler, compilation, program)
                        : run_library(compiler, compilation, program);
    return compiler_report(compilation, program->log, ending);
}
