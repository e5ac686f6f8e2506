#include "slot/mutating.h"

#include "base/path.h"
#include "mutate/mutant.h"
#include "os/file.h"
#include "slot/code_hash.h"
#include "slot/compiling.h"
#include "slot/mirror.h"

typedef struct Mutating {
    MutantSurvey survey;
    MutantRisk risk; // of the change that was made
    LaunchRequest uncached;
    Lender keeping; // one that does not give the card back
} Mutating;

// A source that is not from SOURCE: is a file, or a shader within one that keeps its line numbers.
static SourceParts parts_of(Launch *launch, const KernelBuild *build) {
    SourcePart own = {build->path, .size = build->source.len};
    SourceParts parts = launch->source_parts;
    if (!parts.count && file_read_text(launch->arena, own.path, MAX_SOURCE_BYTES, &own.text, NULL))
        VEC_PUSH(launch->arena, &parts, own);
    return parts;
}

// One line of a part, in the source and in the file alike.
typedef struct Cursor {
    Str source, file; // from the start of that line
    int line;
} Cursor;

static void move_to(Cursor *cursor, const char *at) {
    Str line, rest;
    while (str_cut(cursor->source, '\n', &line, &rest) && rest.ptr <= at) {
        cursor->source = rest;
        str_cut(cursor->file, '\n', &line, &cursor->file);
        cursor->line++;
    }
}

static void add_candidates(Arena *arena, MutantSurvey *survey, const Mutants *mutants, Str source,
                           const SourcePart *part) {
    size_t before = survey->candidates.count;
    Hash hash = hash_of(source);
    Cursor cursor = {str_from(source, part->offset), part->text, 1};
    VEC_EACH (mutant, &mutants->all) {
        if (mutant->offset < part->offset || mutant->offset >= part->offset + part->size)
            continue;
        move_to(&cursor, source.ptr + mutant->offset);
        size_t column = (size_t)(source.ptr + mutant->offset - cursor.source.ptr);
        if (str_starts(str_from(cursor.file, column), mutant->from))
            VEC_PUSH(arena, &survey->candidates,
                     (Candidate){{hash, mutant->offset, mutant->from, mutant->to},
                                 mutant->kind,
                                 survey->files.count,
                                 cursor.line,
                                 (int)column + 1});
    }
    const char *path = file_real_path(arena, part->path);
    if (survey->candidates.count > before)
        VEC_PUSH(arena, &survey->files, (CandidateFile){path ? path : part->path, part->text});
}

static bool is_made_by_test(const Launch *launch, const char *path) {
    return path_below(path_clean(launch->arena, path), launch->request->mutation.options.folder);
}

static void note_input(Launch *launch, const char *path) {
    if (launch->request->mutation.is_survey && !is_made_by_test(launch, path))
        VEC_PUSH(launch->arena, &launch->mutating->survey.inputs, mutant_input_read(path));
}

static void survey_mutants(Launch *launch, const KernelBuild *build, const Mutants *mutants) {
    Arena *arena = launch->arena;
    MutantSurvey *survey = &launch->mutating->survey;
    SourceParts parts = parts_of(launch, build);
    VEC_EACH (part, &parts) {
        note_input(launch, part->path);
        if (!is_made_by_test(launch, part->path))
            add_candidates(arena, survey, mutants, build->source, part);
    }
    Hash hash = hash_of(build->source);
    VEC_EACH (mutant, &mutants->withheld)
        VEC_PUSH(arena, &survey->withheld,
                 (WithheldChange){{hash, mutant->offset, mutant->from, mutant->to}, mutant->risk});
    survey->reason =
        mutants->reason ? mutants->reason : "its kernel's source is made while the test runs";
}

static Words values_of_first_build(Arena *arena, KernelBuilds builds) {
    Words values = {0};
    VEC_EACH (macro, &builds.items[0].macros)
        if (builds.count > 1)
            VEC_PUSH(arena, &values, str_printf(arena, "%s=%s", macro->name, macro->text));
    return values;
}

// For the builds that have the source of `first`. A script with several shaders has others too.
static Mutants find_mutants(Launch *launch, const LaunchScript *script, const KernelBuild *first) {
    Arena *arena = launch->arena;
    Task uncached = launch->task;
    uncached.cache = NULL;
    const LaunchMutation *mutation = &launch->request->mutation;
    bool is_gpu = !device_is_cpu(uncached.device);
    Includes includes =
        uncached.is_prebuilt ? (Includes){0} : includes_trace(arena, &uncached, first, (Words){0});
    VEC_EACH (header, &includes.headers)
        note_input(launch, header->path);
    MutantRequest request = {
        .source = first->source,
        .path = first->suffix ? str_printf(arena, "%s%s", first->path, first->suffix) : first->path,
        .script = first->suffix ? NULL : script,
        .includes = &includes,
        .operators = mutation->options.operators,
        .most_risk = is_gpu ? mutation->options.most_on_gpu : RISK_DEADLOCK,
        .is_gpu = is_gpu,
        .iterations = mutation->iterations};
    VEC_EACH (build, &launch->task.builds)
        if (str_eq(build->source, first->source))
            VEC_PUSH(arena, &request.builds, *build);
    return mutants_find(arena, &request);
}

// NULL if only other launches of the test have it, as when this one cannot reach that code.
static const Mutant *find_change(const Mutants *mutants, Str source, const Change *wanted) {
    Hash hash = hash_of(source);
    VEC_EACH (mutant, &mutants->all)
        if (change_equals(&(Change){hash, mutant->offset, mutant->from, mutant->to}, wanted))
            return mutant;
    return NULL;
}

// Gives the build its changed text. False after a diagnostic.
static bool change_build(Launch *launch, const LaunchScript *script, KernelBuild *build) {
    const LaunchMutation *mutation = &launch->request->mutation;
    Mutants mutants = find_mutants(launch, script, build);
    const Mutant *mutant = NULL;
    if (mutation->is_survey)
        survey_mutants(launch, build, &mutants);
    else
        mutant = find_change(&mutants, build->source, &mutation->change);
    if (mutant)
        launch->mutating->risk = mutant->risk;
    if (!mutants.all.count)
        return true;
    build->source = mutants_source(launch->arena, &mutants, mutant);
    if (launch->compiler->place == COMPILES_IN_SLOT && !build->suffix)
        build->path = mirror_write(launch->arena, mutation->mirrors, build->path, build->source,
                                   &launch->diag);
    return build->path != NULL;
}

static bool change_builds(Launch *launch, const LaunchScript *script) {
    KernelBuilds changed = {0};
    const KernelBuilds *builds = &launch->task.builds;
    VEC_EACH (build, builds) {
        const KernelBuild *first = builds->items;
        while (!str_eq(first->source, build->source))
            first++;
        VEC_PUSH(launch->arena, &changed, *build);
        if (first == build && !change_build(launch, script, VEC_LAST(&changed)))
            return false;
        VEC_LAST(&changed)->source = changed.items[first - builds->items].source;
        VEC_LAST(&changed)->path = changed.items[first - builds->items].path;
    }
    launch->task.builds = changed;
    return true;
}

bool mutating_apply(Launch *launch, const LaunchScript *script) {
    if (!launch->request->mutation.is_on)
        return true;
    Mutating *mutating = launch->mutating = ARENA_NEW(launch->arena, Mutating);
    mutating->survey.first_build = values_of_first_build(launch->arena, launch->task.builds);
    note_input(launch, launch->request->path);
    if (!change_builds(launch, script))
        return false;
    // Of all that the cache holds, only precompiled headers are of use to a mutant.
    if (launch->compiler->place != COMPILES_IN_WORKER) {
        mutating->uncached = *launch->request;
        launch->task.cache = mutating->uncached.cache = NULL;
        launch->request = &mutating->uncached;
    }
    // On a GPU, the worker would go to other tests along with the card.
    if (launch->lender && mutating_taints_worker(launch) && !device_is_cpu(launch->task.device)) {
        mutating->keeping = *launch->lender;
        mutating->keeping.give_card = NULL;
        launch->lender = &mutating->keeping;
    }
    return true;
}

bool mutating_taints_worker(const Launch *launch) {
    if (!launch->mutating)
        return false;
    VEC_EACH (finding, &launch->report.findings)
        if (finding->kind == FINDING_STRAY_WRITE)
            return true;
    return launch->mutating->risk >= RISK_STRAY;
}

// A program that the device's worker compiled has left no binary here, and is compiled once more.
// A card that takes one process has no room for that compiler.
static Str binary_of(const Launch *launch, size_t build) {
    Launch again = *launch;
    int wanted = (int)build;
    if (launch->programs[build].binary.len || launch->task.device->takes_one_process)
        return launch->programs[build].binary;
    again.diag = again.notes = (Diag){0};
    again.programs = ARENA_ARRAY(launch->arena, Program, launch->task.builds.count);
    compiling_run(&again, (Numbers){&wanted, 1});
    diag_release(&again.diag);
    diag_release(&again.notes);
    return again.programs[build].binary;
}

static Hash code_of(const Launch *launch) {
    Hash all = {0};
    for (size_t build = 0; build < launch->task.builds.count; build++) {
        Hash one = code_hash(binary_of(launch, build));
        if (hash_is_zero(one))
            return one;
        hash_add(&all, str_of(hash_hex(one).text));
    }
    return all;
}

Str mutating_report(Launch *launch, Ending ending) {
    if (!launch->mutating)
        return STR("");
    MutantSurvey *survey = &launch->mutating->survey;
    const LaunchRequest *request = launch->request;
    // Only a mutant that its test passes can be the same code.
    bool may_pass = ending == ENDED_PASSED ||
                    (ending == ENDED_FAILED && !request->script_options.stops_at_failure &&
                     launch->report.phase == LAUNCH_RUNNING && !launch->report.faulted);
    bool is_wanted =
        request->mutation.is_survey ? survey->candidates.count > 0 : request->mutation.wants_code;
    VEC_PUSH(launch->arena, &survey->codes, may_pass && is_wanted ? code_of(launch) : (Hash){0});
    Buf body = {0};
    mutant_survey_put(&body, survey);
    return buf_finish(&body, launch->arena);
}
