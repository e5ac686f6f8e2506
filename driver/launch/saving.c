#include "launch/saving.h"

#include "base/path.h"
#include "launch/buffers.h"
#include "launch/npy.h"
#include "launch/transfers.h"
#include "os/file.h"

// A sweep that fails everywhere must not fill the disk.
enum { MOST_SAVED = 16 };

bool saving_fetch(Execution *execution) {
    for (size_t place = 0;
         execution->sweep->script->options.save_folder && place < execution->section->buffers.count;
         place++)
        if (!transfer_fetch(execution, &execution->buffers[place]))
            return false;
    return true;
}

// Each file's name has a role in it, so that it cannot be the user's own `x.npy`. `values` are
// dense, or NULL for the view's own.
static bool save(const char *folder, const char *role, const BufferView *view, const char *values,
                 Diag *diag) {
    Arena arena = {0};
    Buf file = {0};
    npy_write(&file, view->type.scalar, &view->shape, values ? values : buffer_dense(&arena, view));
    bool saved = file_publish(str_printf(&arena, "%s/%s%s.npy", folder, view->name, role),
                              buf_str(&file), diag);
    buf_release(&file);
    arena_release(&arena);
    return saved;
}

static bool save_buffer(Execution *execution, const char *folder, size_t place, Diag *diag) {
    const Buffer *buffer = &execution->buffers[place], *root = execution_root(execution, place);
    if (!buffer->view.name || !root->is_declared || !root->state.copy ||
        buffer->plan->type.kind != ITEM_NUMBER)
        return true;
    BufferView now = buffer_peek(execution, place, false);
    if (root->plan->storage == STORAGE_HOST)
        return save(folder, ".let", &now, NULL, diag);
    bool is_input = root->initial && root->plan->values.kind != VALUES_POISON;
    bool is_checked = execution->wanted && execution->failed_buffer == place;
    bool is_result =
        !is_input || memcmp(root->initial, root->state.copy + root->guard, root->size) != 0;
    BufferView first = is_input ? buffer_peek(execution, place, true) : now;
    return (!is_input || save(folder, ".initial", &first, NULL, diag)) &&
           (!(is_checked || (is_result && root->state.user)) ||
            save(folder, ".got", &now, NULL, diag)) &&
           (!is_checked || save(folder, ".wanted", &now, execution->wanted, diag));
}

static const char *folder_for(Execution *execution) {
    Arena *arena = &execution->arena;
    const LaunchScript *script = execution->sweep->script;
    const char *part = combination_describe(arena, script, execution->combination, ",");
    if (script->sections.count > 1)
        part = str_printf(arena, "test-%td", execution->section - script->sections.items + 1);
    if (!part)
        return script->options.save_folder;
    return path_join(arena, script->options.save_folder,
                     str_replace(arena, str_of(part), STR("/"), STR("_")).ptr);
}

void saving_write(Execution *execution) {
    Diag *diag = execution->scope.diag;
    if (!execution->sweep->script->options.save_folder || execution->sweep->saved++ >= MOST_SAVED)
        return;
    const char *folder = folder_for(execution);
    for (size_t place = 0; place < execution->section->buffers.count; place++)
        if (!save_buffer(execution, folder, place, diag))
            return;
    diag_hint(diag, "the buffers are saved in %s", folder);
}
