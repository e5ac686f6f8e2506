#include "compile/recipe.h"

static void put_recipe(Buf *body, const Recipe *recipe) {
    message_put_name(body, recipe->compiler.name);
    message_put_words(body, recipe->compiler.suffixes);
    message_put_int(body, recipe->compiler.format);
    message_put_words(body, recipe->command);
    message_put_int(body, recipe->is_cuda);
    message_put_name(body, recipe->advice);
    message_put_name(body, recipe->loc.file);
    message_put_int(body, recipe->loc.line);
    message_put_int(body, (int64_t)recipe->defaults.count);
    VEC_EACH (option, &recipe->defaults) {
        message_put_name(body, option->word);
        message_put_words(body, option->unless);
    }
}

static const Recipe *take_recipe(Arena *arena, Message *message) {
    Recipe *recipe = ARENA_NEW(arena, Recipe);
    recipe->compiler.name = message_take_name(message);
    recipe->compiler.suffixes = message_take_words(arena, message);
    recipe->compiler.format = (Format)message_take_int(message);
    recipe->command = message_take_words(arena, message);
    recipe->is_cuda = message_take_int(message);
    recipe->advice = message_take_name(message);
    recipe->loc.file = message_take_name(message);
    recipe->loc.line = (int)message_take_int(message);
    for (int64_t left = message_take_int(message); left > 0 && !message->broken; left--) {
        DefaultOption option = {message_take_name(message)};
        option.unless = message_take_words(arena, message);
        VEC_PUSH(arena, &recipe->defaults, option);
    }
    return recipe;
}

void recipes_put(Buf *body, Compilers compilers) {
    message_put_int(body, (int64_t)compilers.count);
    VEC_EACH (compiler, &compilers)
        put_recipe(body, (const Recipe *)*compiler);
}

Compilers recipes_take(Arena *arena, Message *message) {
    Compilers compilers = {0};
    for (int64_t left = message_take_int(message); left > 0 && !message->broken; left--)
        VEC_PUSH(arena, &compilers, &take_recipe(arena, message)->compiler);
    return compilers;
}
