// `gpulit init [DIR]`: copies config/init/ into a folder.
#include "base/embedded.h"
#include "base/path.h"
#include "base/yaml_tree.h"
#include "cli/args.h"
#include "cli/commands.h"
#include "os/file.h"

// config/init/ stores a dot-file without its dot, so that tools do not apply it to that folder.
static bool write_file(Arena *arena, const char *folder, const char *name, Diag *diag) {
    Str text;
    BUG_UNLESS(embedded_find(path_join(arena, "init", name + (*name == '.')), &text));
    const char *path = path_clean(arena, path_join(arena, folder, name));
    if (file_exists(path)) {
        printf("kept %s\n", path);
        return true;
    }
    Buf suite = {0};
    Str base = str_of(path_base(file_absolute(arena, folder)));
    yaml_tree_add_scalar(&suite, str_replace(arena, base, STR("${"), STR("$${")));
    if (!file_publish(path, str_replace(arena, text, STR("@NAME@"), buf_finish(&suite, arena)),
                      diag))
        return false;
    printf("wrote %s\n", path);
    return true;
}

// lit.yml is written last, so that `gpulit init` can be run again after a failure.
static bool start_suite(Arena *arena, const char *folder, Diag *diag) {
    const char *config = path_clean(arena, path_join(arena, folder, "lit.yml"));
    if (file_exists(config))
        return diag_error(diag, (Loc){config, 0}, "a suite is here already; nothing was changed");
    if (!write_file(arena, folder, "first.cl", diag) ||
        !write_file(arena, folder, "first.cu", diag) ||
        !write_file(arena, folder, ".clang-format", diag) ||
        !write_file(arena, folder, "lit.yml", diag))
        return false;
    printf("run it with: %s\n", words_quote(arena, WORDS("gpulit", folder)));
    return true;
}

int command_init(Arena *arena, Words args) {
    Usage usage = {
        "gpulit init",
        "usage: gpulit init [DIR]\n\n"
        "Starts a suite in DIR, or here: a lit.yml, and a first kernel test in OpenCL\n"
        "and in CUDA, with a .clang-format that leaves directives alone. It replaces no\n"
        "file.\n",
        (ArgGroup[]){{0}}};
    Words folders = {0};
    int status;
    if (!args_parse(arena, &usage, args, &folders, &status))
        return status;
    Diag diag = {0};
    bool ok = folders.count <= 1 ? start_suite(arena, folders.count ? folders.items[0] : ".", &diag)
                                 : diag_error(&diag, NOWHERE, "gpulit init takes one folder");
    diag_flush(&diag);
    diag_release(&diag);
    return ok ? EXIT_WELL : EXIT_USAGE;
}
