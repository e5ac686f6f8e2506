#include "report/merger.h"

void merger_object(Merger *merger, const char *format, ...) {
    va_list args;
    va_start(args, format);
    const char *text = str_vprintf(merger->arena, format, args);
    va_end(args);
    VEC_PUSH(merger->arena, &merger->merged->incomplete, text);
}

const char *part_name(const Part *part) {
    return part->run.info.name ? part->run.info.name : "";
}

const char *part_of_run(Arena *arena, const Part *part) {
    return *part_name(part) ? str_printf(arena, " of run '%s'", part_name(part)) : "";
}

const char *part_describe(Arena *arena, const Part *part) {
    const RunInfo *info = &part->run.info;
    if (info->rerun)
        return str_printf(arena, "the rerun%s", part_of_run(arena, part));
    if (info->shard_count)
        return str_printf(arena, "shard %d of %d%s", info->shard, info->shard_count,
                          part_of_run(arena, part));
    return *part_name(part) ? str_printf(arena, "run '%s'", part_name(part)) : "the unnamed run";
}

// The words that only `one` has, or NULL.
static const char *only_in(Arena *arena, const char *prefix, Words one, Words other) {
    Words own = {0};
    VEC_EACH (word, &one)
        if (!words_has(other, *word))
            VEC_PUSH(arena, &own, str_printf(arena, "%s%s", prefix, *word));
    return own.count ? words_quote(arena, own) : NULL;
}

// NULL if the lists have the same words.
static const char *compare_options(Arena *arena, const char *prefix, Words one, Words other,
                                   const char *advice) {
    const char *first = only_in(arena, prefix, one, other),
               *second = only_in(arena, prefix, other, one);
    if (!first && !second)
        return NULL;
    return str_printf(arena, "tested different things: %s against %s. Give every shard the same%s",
                      first ? first : "the default", second ? second : "the default", advice);
}

const char *part_compare_options(Arena *arena, const Part *one, const Part *other) {
    const RunInfo *first = &one->run.info, *second = &other->run.info;
    const char *how =
        compare_options(arena, "-D", first->params, second->params,
                        ", and let lit.yml read what differs by machine from ${env.NAME}");
    return how ? how : compare_options(arena, "", first->options, second->options, "");
}
