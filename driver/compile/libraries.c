#include "compile/libraries.h"

#include "base/path.h"
#include "os/file.h"

#include <link.h>

#define LOADER_CACHE "/etc/ld.so.cache"

// Where drivers keep the built-in functions and headers that go into every kernel. The folders are
// relative to the library's.
static const struct {
    const char *library, *folder;
} data_folders[] = {
    {"libpocl.", "../share/pocl"},
    {"libpocl.", "../share/pocl/include"},
    {"libpocl.", "../../share/pocl"},
    {"libpocl.", "../../share/pocl/include"},
    {"libintelocl.", "."},
};

static bool is_new(Libraries *libraries, const char *path) {
    if (map_get(&libraries->seen, str_of(path)))
        return false;
    map_put(libraries->arena, &libraries->seen, str_copy(libraries->arena, str_of(path)),
            libraries);
    return true;
}

static void add(Libraries *libraries, const char *path, Use use) {
    if (!is_new(libraries, path))
        return;
    path = file_absolute(libraries->arena, path);
    VEC_PUSH(libraries->arena, &libraries->inputs,
             (Input){path, use, fingerprint_take(NULL, path, use, NULL)});
}

void libraries_add(Libraries *libraries, const char *path) {
    add(libraries, path, USE_TIMES);
}

static void add_data_files(Libraries *libraries, const char *place) {
    const char *folder = file_real_path(libraries->arena, place);
    Words names;
    if (!folder || !folder_list(libraries->arena, folder, &names, NULL))
        return;
    libraries_add(libraries, folder);
    VEC_EACH (name, &names)
        if (words_has(WORDS(".bc", ".h", ".rtl", ".o", ".cfg"), path_suffix(*name)))
            libraries_add(libraries, path_join(libraries->arena, folder, *name));
}

// The folder stands for the libraries beside it that the compiler has loaded and unloaded again.
void libraries_add_loaded(Libraries *libraries, const char *path) {
    if (map_get(&libraries->seen, str_of(path)))
        return;
    const char *folder = path_folder(libraries->arena, path);
    libraries_add(libraries, path);
    libraries_add(libraries, folder);
    for (size_t i = 0; i < COUNT_OF(data_folders); i++)
        if (str_starts(str_of(path_base(path)), str_of(data_folders[i].library)))
            add_data_files(libraries,
                           str_printf(libraries->arena, "%s/%s", folder, data_folders[i].folder));
}

static int add_loaded(struct dl_phdr_info *info, size_t size, void *context) {
    (void)size;
    if (strchr(info->dlpi_name, '/'))
        libraries_add_loaded(context, info->dlpi_name);
    return 0;
}

void libraries_update(Libraries *libraries) {
    if (!map_get(&libraries->seen, STR(LOADER_CACHE))) {
        add(libraries, LOADER_CACHE, USE_READ);
        Words folders = words_split(libraries->arena, str_of(getenv("LD_LIBRARY_PATH")), ":;");
        VEC_EACH (folder, &folders)
            libraries_add(libraries, *folder);
    }
    dl_iterate_phdr(add_loaded, libraries);
}

static int pass_over(struct dl_phdr_info *info, size_t size, void *context) {
    (void)size;
    is_new(context, info->dlpi_name);
    return 0;
}

void libraries_pass_over(Libraries *libraries) {
    dl_iterate_phdr(pass_over, libraries);
}

Hash libraries_hash(const Libraries *libraries) {
    Hash sum = {0};
    VEC_EACH (input, &libraries->inputs) {
        Hash parts[] = {input->print.shape, input->print.content, input->print.times};
        Hash one = hash_of((Str){(const char *)parts, sizeof(parts)});
        sum = (Hash){sum.low + one.low, sum.high + one.high};
    }
    return sum;
}
