#include "compile/macro_uses.h"

#include "base/version.h"
#include "cache/evidence.h"
#include "compile/described.h"

// For less code than this, scanning again is quicker than writing a cache entry.
enum { LEAST_KEPT_BYTES = 64 * 1024 };

static Words all_options(Arena *arena, const MacroQuestion *question) {
    Words options = compiler_own_words(arena, question->compiler, question->task->device);
    VEC_APPEND(arena, &options, &question->build.options);
    Words more = includes_options_in(arena, question->env);
    VEC_APPEND(arena, &options, &more);
    return options;
}

static bool shows_macros(Arena *arena, const Compiler *compiler) {
    const Recipe *recipe = described_recipe(compiler);
    return recipe ? recipe_has_place(arena, recipe, PLACE_MACROS) : compiler->shows_macros;
}

// A name with an underscore first may be one that a compiler's own macros look for.
static MacroUses read_uses(Survey *survey, const MacroQuestion *question, bool shows) {
    MacroUses uses = {.clashes = clashes_find(survey, question->names)};
    VEC_EACH (value, &question->values)
        survey_add_text(survey, str_of(*value));
    VEC_EACH (name, &question->names)
        if (**name != '_' && !(shows && survey->has_other_headers) &&
            !survey_may_have(survey, *name))
            VEC_PUSH(survey->arena, &uses.unseen, *name);
    return uses;
}

static void store(Cache *cache, Hash key, const MacroUses *uses, Inputs inputs) {
    Buf entry = {0};
    inputs_put(&entry, inputs);
    message_put_words(&entry, uses->unseen);
    message_put_int(&entry, (int64_t)uses->clashes.count);
    VEC_EACH (clash, &uses->clashes) {
        message_put_name(&entry, clash->name);
        message_put_int(&entry, clash->kind);
        message_put_name(&entry, clash->loc.file);
        message_put_int(&entry, clash->loc.line);
        message_put_name(&entry, clash->definition);
        message_put_int(&entry, clash->is_certain);
    }
    cache_put(cache, key, buf_str(&entry), NULL);
    buf_release(&entry);
}

static bool fetch(Arena *arena, Cache *cache, Hash key, MacroUses *uses) {
    Message entry = {.fd = -1};
    if (!cache_get(cache, arena, key, &entry.rest, NULL))
        return false;
    Inputs inputs = inputs_take(arena, &entry);
    *uses = (MacroUses){message_take_words(arena, &entry)};
    for (int64_t left = message_take_int(&entry); left > 0 && !entry.broken; left--) {
        Clash clash = {message_take_name(&entry)};
        clash.kind = (ClashKind)message_take_int(&entry);
        clash.loc.file = message_take_name(&entry);
        clash.loc.line = (int)message_take_int(&entry);
        clash.definition = message_take_name(&entry);
        clash.is_certain = message_take_int(&entry);
        VEC_PUSH(arena, &uses->clashes, clash);
    }
    if (entry.broken || inputs_find_changed(inputs, cache))
        return false;
    evidence_add_inputs(inputs);
    return true;
}

MacroUses macro_uses_find(Arena *arena, const MacroQuestion *question) {
    Cache *cache = question->task->cache;
    if (!compiler_reads_c(question->compiler))
        return (MacroUses){question->compiler->takes_prebuilt ? question->names : (Words){0}};
    KernelBuild build = question->build;
    build.options = all_options(arena, question);
    bool shows = shows_macros(arena, question->compiler);
    Hash key = hash_of(build.source);
    hash_add_words(&key, WORDS("uses of macros", GPULIT_VERSION, build.path, question->task->cwd,
                               question->task->folder));
    hash_add_words(&key, build.options);
    hash_add_words(&key, question->names);
    hash_add_words(&key, question->values);
    hash_add_int(&key, INPUTS_FORMAT * 2 + shows);
    MacroUses uses;
    if (fetch(arena, cache, key, &uses))
        return uses;
    Survey survey = survey_make(arena, question->task, &build);
    uses = read_uses(&survey, question, shows);
    size_t bytes = 0;
    VEC_EACH (file, &survey.files)
        bytes += file->tokens.source.len;
    if (bytes >= LEAST_KEPT_BYTES)
        store(cache, key, &uses, survey.inputs);
    return uses;
}
