#include "compile/includes.h"

// The first line is the options, and the rest the source. Only the slashes of comments are let
// through, so that the scan stays in a folder that does not exist.
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Arena arena = {0};
    Str text = {(const char *)data, size}, options;
    KernelBuild build = {.path = "/nonexistent/a.cl"};
    text = str_replace(&arena, str_replace(&arena, text, STR("/"), STR("|")), STR("|*"), STR("/*"));
    str_cut(str_replace(&arena, text, STR("*|"), STR("*/")), '\n', &options, &build.source);
    build.options = words_split(&arena, options, " ");
    Includes includes = includes_trace(&arena, &(Task){.cwd = "/nonexistent"}, &build, (Words){0});
    BUG_UNLESS(!inputs_find_changed(includes.inputs, NULL));
    BUG_UNLESS(includes_move_options(&arena, build.options, "/x").count == build.options.count);
    arena_release(&arena);
    return 0;
}
