#include "compile/described.h"

#include "compile/cuda/language.h"
#include "compile/invoker.h"
#include "compile/prebuilt.h"
#include "compile/spirv/language.h"

static const SourceLanguage *const languages[] = {&cuda_language,  &glsl_language,   &hlsl_language,
                                                  &slang_language, &spvasm_language, &spv_language};

static Ending compile_as_it_is(Invoker *invoker, Program *program) {
    Compilation *compilation = invoker->compilation;
    const KernelBuild *build = compilation->build;
    Ending ending = invoker_run(invoker, build->path, build->options, program);
    if (ending != ENDED_PASSED)
        return ending;
    return prebuilt_read(compilation, invoker->recipe->compiler.format, program->binary, program);
}

// Rejects a command with no place for the build's options or grf=, since the test would pass
// without them. For PTX the driver applies grf=.
static bool has_room_for(const Recipe *recipe, const Compilation *compilation) {
    const KernelBuild *build = compilation->build;
    Arena *arena = compilation->arena;
    const char *lacking = NULL;
    if (build->options.count && recipe->command.count &&
        !recipe_has_place(arena, recipe, PLACE_OPTIONS))
        lacking = "%{options} for the options after %{launch}";
    else if (build->grf && recipe->compiler.format != FORMAT_PTX &&
             !recipe_has_place(arena, recipe, PLACE_GRF))
        lacking = "%{grf} for the launch's grf=";
    return !lacking || diag_error(compilation->diag, recipe->loc, "the command of %s has no %s",
                                  recipe->compiler.name, lacking);
}

static Ending compile(const Compiler *compiler, Compilation *compilation, Program *program) {
    const Recipe *recipe = (const Recipe *)compiler;
    Invoker invoker = {recipe, compilation};
    if (!has_room_for(recipe, compilation) || !invoker_open(&invoker))
        return ENDED_MALFORMED;
    Ending ending =
        (recipe->language ? recipe->language->compile : compile_as_it_is)(&invoker, program);
    invoker_close(&invoker);
    return ending;
}

Recipe described_new(const char *name) {
    return (Recipe){{.name = name, .place = COMPILES_IN_SLOT, .compile = compile}};
}

const Recipe *described_recipe(const Compiler *compiler) {
    return compiler->compile == compile ? (const Recipe *)compiler : NULL;
}

Words described_language_names(Arena *arena) {
    Words names = {0};
    for (size_t i = 0; i < COUNT_OF(languages); i++)
        VEC_PUSH(arena, &names, languages[i]->name);
    return names;
}

const SourceLanguage *described_language(const char *name) {
    for (size_t i = 0; i < COUNT_OF(languages); i++)
        if (str_is(str_of(name), languages[i]->name))
            return languages[i];
    return NULL;
}

static void put_recipe(Buf *body, const Recipe *recipe) {
    message_put_name(body, recipe->compiler.name);
    message_put_words(body, recipe->compiler.suffixes);
    message_put_int(body, recipe->compiler.format);
    message_put_words(body, recipe->command);
    message_put_words(body, recipe->check);
    message_put_name(body, recipe->language ? recipe->language->name : NULL);
    message_put_name(body, recipe->compiler.line_option);
    message_put_name(body, recipe->advice);
    message_put_name(body, recipe->loc.file);
    message_put_int(body, recipe->loc.line);
    message_put_int(body, (int64_t)recipe->defaults.count);
    VEC_EACH (option, &recipe->defaults) {
        message_put_name(body, option->word);
        message_put_words(body, option->unless);
        message_put_int(body, option->for_registers);
    }
}

static const Recipe *take_recipe(Arena *arena, Message *message) {
    Recipe *recipe = ARENA_NEW(arena, Recipe);
    *recipe = described_new(message_take_name(message));
    recipe->compiler.suffixes = message_take_words(arena, message);
    recipe->compiler.format = (Format)message_take_int(message);
    recipe->command = message_take_words(arena, message);
    recipe->check = message_take_words(arena, message);
    recipe->language = described_language(message_take_name(message));
    recipe->compiler.line_option = message_take_name(message);
    recipe->advice = message_take_name(message);
    recipe->loc.file = message_take_name(message);
    recipe->loc.line = (int)message_take_int(message);
    for (int64_t left = message_take_int(message); left > 0 && !message->broken; left--) {
        DefaultOption option = {message_take_name(message)};
        option.unless = message_take_words(arena, message);
        option.for_registers = message_take_int(message);
        VEC_PUSH(arena, &recipe->defaults, option);
    }
    return recipe;
}

void described_put(Buf *body, Compilers compilers) {
    message_put_int(body, (int64_t)compilers.count);
    VEC_EACH (compiler, &compilers)
        put_recipe(body, (const Recipe *)*compiler);
}

Compilers described_take(Arena *arena, Message *message) {
    Compilers compilers = {0};
    for (int64_t left = message_take_int(message); left > 0 && !message->broken; left--)
        VEC_PUSH(arena, &compilers, &take_recipe(arena, message)->compiler);
    return compilers;
}

bool compiler_reads_c(const Compiler *compiler) {
    const Recipe *recipe = described_recipe(compiler);
    return recipe ? recipe->language && recipe->language->reads_c : !compiler->takes_prebuilt;
}

bool compiler_tells_inputs(const Compiler *compiler) {
    const Recipe *recipe = described_recipe(compiler);
    return recipe ? recipe->language != NULL : !compiler->takes_prebuilt;
}

// Returns the words both as written and expanded, since expanding drops each word that needs a
// build's value.
Words compiler_own_words(Arena *arena, const Compiler *compiler, const Device *device) {
    const Recipe *recipe = described_recipe(compiler);
    Words words = {0};
    Diag unheard = {0};
    if (!recipe)
        return words;
    recipe_expand(arena, recipe, (PlaceValues){.device = device}, &words, &unheard);
    diag_release(&unheard);
    VEC_APPEND(arena, &words, &recipe->command);
    VEC_APPEND(arena, &words, &recipe->check);
    VEC_EACH (option, &recipe->defaults) {
        VEC_PUSH(arena, &words, option->word);
        VEC_APPEND(arena, &words, &option->unless);
    }
    return words;
}
