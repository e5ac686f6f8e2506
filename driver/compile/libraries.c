#include "compile/libraries.h"

#include "base/path.h"
#include "cache/loader_cache.h"
#include "os/file.h"

#include <link.h>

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

// What drivers and compilers load only once they need it, and may unload again.
static const struct {
    const char *library, *helpers;
} helpers[] = {
    {"libcuda.", "libnvidia-*"},         {"libnvidia-opencl.", "libnvidia-*"},
    {"libnvrtc.", "libnvrtc-builtins*"}, {"libigdrcl.", "libig*"},
    {"libigdrcl.", "libopencl-clang*"},  {"libze_intel_gpu.", "libig*"},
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

static void add_entry(Libraries *libraries, const char *name) {
    add(libraries, loader_cache_path(libraries->arena, name), USE_ENTRY);
}

// The folder is added to cover the libraries beside this one that the compiler has loaded and
// unloaded again. The system's own folder changes with every package, so the loader's cache is used
// in its place.
void libraries_add_loaded(Libraries *libraries, const char *path) {
    if (map_get(&libraries->seen, str_of(path)))
        return;
    const char *folder = path_folder(libraries->arena, path);
    libraries_add(libraries, path);
    add_entry(libraries, path_base(path));
    if (file_exists(path_join(libraries->arena, folder, "libc.so.6")))
        words_add_once(libraries->arena, &libraries->system_folders, folder);
    else
        libraries_add(libraries, folder);
    for (size_t i = 0; i < COUNT_OF(helpers); i++) {
        if (str_starts(str_of(path_base(path)), str_of(helpers[i].library))) {
            add_entry(libraries, helpers[i].helpers);
            libraries->knows_helpers = true;
        }
    }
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

static int count_unloads(struct dl_phdr_info *info, size_t size, void *context) {
    (void)size;
    *(unsigned long long *)context = info->dlpi_subs;
    return 1;
}

void libraries_update(Libraries *libraries) {
    unsigned long long earlier = libraries->unloads;
    bool is_first = !libraries->is_updated;
    libraries->is_updated = true;
    if (is_first) {
        Words folders = words_split(libraries->arena, str_of(getenv("LD_LIBRARY_PATH")), ":;");
        VEC_EACH (folder, &folders)
            libraries_add(libraries, *folder);
    }
    dl_iterate_phdr(add_loaded, libraries);
    dl_iterate_phdr(count_unloads, &libraries->unloads);
    if (is_first || libraries->unloads == earlier || libraries->knows_helpers)
        return;
    // A library was loaded and unloaded between two updates, so it could be any library.
    add(libraries, LOADER_CACHE, USE_READ);
    VEC_EACH (folder, &libraries->system_folders)
        libraries_add(libraries, *folder);
}

static int pass_over(struct dl_phdr_info *info, size_t size, void *context) {
    (void)size;
    is_new(context, info->dlpi_name);
    return 0;
}

void libraries_pass_over(Libraries *libraries) {
    dl_iterate_phdr(pass_over, libraries);
    dl_iterate_phdr(count_unloads, &libraries->unloads);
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
