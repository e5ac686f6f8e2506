#include "shell/prefixes.h"

#include <ctype.h>

bool is_assignment(const char *word) {
    const char *end = word;
    while (isalnum((unsigned char)*end) || *end == '_')
        end++;
    return end > word && *end == '=' && !isdigit((unsigned char)*word);
}

// Takes what follows `env`, up to the command.
static void take_env_arguments(Arena *arena, Words *argv, Env *env) {
    for (; argv->count; *argv = words_from(*argv, 1)) {
        const char *word = argv->items[0];
        if (strcmp(word, "-u") == 0) {
            *argv = words_from(*argv, 1);
            if (argv->count)
                env_unset(arena, env, argv->items[0]);
        } else if (strcmp(word, "-i") == 0) {
            *env = (Env){0};
        } else if (strchr(word, '=')) {
            env_put(arena, env, word);
        } else {
            return;
        }
    }
}

static bool take_negation(Arena *arena, Words *argv, Negations *negations) {
    bool bang = strcmp(argv->items[0], "!") == 0;
    if (!bang && strcmp(argv->items[0], "not") != 0)
        return false;
    bool crash = !bang && argv->count > 1 && strcmp(argv->items[1], "--crash") == 0;
    VEC_PUSH(arena, negations, bang ? NEGATION_BANG : crash ? NEGATION_CRASH : NEGATION_NOT);
    *argv = words_from(*argv, 1 + crash);
    return true;
}

Prefix prefix_take(Arena *arena, Words *argv, Env *env, Negations *negations) {
    if (!argv->count)
        return PREFIX_NONE;
    const char *word = argv->items[0];
    if (strcmp(word, "env") == 0) {
        *argv = words_from(*argv, 1);
        take_env_arguments(arena, argv, env);
        return PREFIX_ENV;
    }
    if (!is_assignment(word))
        return take_negation(arena, argv, negations) ? PREFIX_NEGATION : PREFIX_NONE;
    env_put(arena, env, word);
    *argv = words_from(*argv, 1);
    return PREFIX_ASSIGNMENT;
}

bool negation_expects_crash(Negations negations) {
    VEC_EACH (negation, &negations)
        if (*negation == NEGATION_CRASH)
            return true;
    return false;
}

void negation_quiet_crash(Arena *arena, Env *env) {
    Words names = WORDS("LLVM_DISABLE_CRASH_REPORT", "LLVM_DISABLE_SYMBOLIZATION");
    VEC_EACH (name, &names)
        if (!env_get(*env, *name))
            env_set(arena, env, *name, "1");
}

int negation_apply(Negations negations, int status) {
    // lit treats a chain of several negations without --crash as plain inversions, so there a crash
    // is a failure like any other.
    bool heeds_crash = negations.count == 1 || negation_expects_crash(negations);
    for (size_t i = negations.count; i--;) {
        if (negations.items[i] == NEGATION_CRASH)
            status = status >= 0;
        else
            status = negations.items[i] == NEGATION_NOT && heeds_crash ? status <= 0 : status == 0;
    }
    return status;
}
