#include "compile/inputs.h"

#include "base/bounds.h"
#include "base/path.h"
#include "os/clock.h"
#include "os/file.h"

#include <link.h>
#include <sys/stat.h>

// Some file systems count in seconds, so a file this young can change and keep its times.
static const double SETTLING_SECONDS = 2;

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

static Hash stamp_of(const char *path, struct stat *status) {
    if (stat(path, status) != 0)
        *status = (struct stat){0};
    int64_t fields[] = {status->st_size, status->st_mtim.tv_sec, status->st_mtim.tv_nsec,
                        status->st_ctim.tv_sec, status->st_ctim.tv_nsec};
    return hash_of((Str){(const char *)fields, sizeof(fields)});
}

bool inputs_add_text(Arena *arena, Inputs *inputs, const char *path, Str *text) {
    struct stat status;
    Input input = {path, stamp_of(path, &status)};
    bool found = S_ISREG(status.st_mode) && file_read(arena, path, MAX_SOURCE_BYTES, text, NULL);
    if (found)
        input.content = hash_of(*text);
    if (found && clock_wall() < (double)status.st_ctim.tv_sec + 1 + SETTLING_SECONDS)
        input.stamp = (Hash){0};
    VEC_PUSH(arena, inputs, input);
    return found;
}

void libraries_add(Libraries *libraries, const char *path) {
    if (map_get(&libraries->seen, str_of(path)))
        return;
    char *name = str_dup(libraries->arena, str_of(path));
    struct stat status;
    map_put(libraries->arena, &libraries->seen, str_of(name), name);
    Input input = {file_absolute(libraries->arena, name), stamp_of(name, &status)};
    VEC_PUSH(libraries->arena, &libraries->inputs, input);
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
    if (!libraries->inputs.count) {
        libraries_add(libraries, "/etc/ld.so.cache");
        Words folders = words_split(libraries->arena, str_of(getenv("LD_LIBRARY_PATH")), ":;");
        VEC_EACH (folder, &folders)
            libraries_add(libraries, *folder);
    }
    dl_iterate_phdr(add_loaded, libraries);
}

static bool is_unchanged(const Input *input) {
    struct stat status;
    if (hash_eq(stamp_of(input->path, &status), input->stamp))
        return true;
    Arena scratch = {0};
    Str text;
    bool same = !hash_eq(input->content, (Hash){0}) && S_ISREG(status.st_mode) &&
                file_read(&scratch, input->path, MAX_SOURCE_BYTES, &text, NULL) &&
                hash_eq(hash_of(text), input->content);
    arena_release(&scratch);
    return same;
}

bool inputs_unchanged(Inputs inputs) {
    VEC_EACH (input, &inputs)
        if (!is_unchanged(input))
            return false;
    return true;
}

void inputs_put(Buf *body, Inputs inputs) {
    message_put_int(body, (int64_t)inputs.count);
    VEC_EACH (input, &inputs) {
        message_put_str(body, str_of(input->path));
        message_put_hash(body, input->stamp);
        message_put_hash(body, input->content);
    }
}

Inputs inputs_take(Arena *arena, Message *message) {
    Inputs inputs = {0};
    for (int64_t left = message_take_int(message); left > 0 && !message->broken; left--) {
        Input input = {message_take_str(message).ptr};
        input.stamp = message_take_hash(message);
        input.content = message_take_hash(message);
        VEC_PUSH(arena, &inputs, input);
    }
    return inputs;
}
