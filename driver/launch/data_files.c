#include "launch/data_files.h"

#include "base/path.h"
#include "launch/npy.h"
#include "os/file.h"

#include <errno.h>

// After substitutions, and with each {NAME} of a loop replaced by its value.
static const char *path_of(Execution *execution, const Values *values) {
    Arena *arena = &execution->arena;
    const LaunchScript *script = execution->sweep->script;
    Str name = str_of(script_file_name(script, values->file));
    VEC_EACH (binding, &execution->scope.bindings)
        name = str_replace(arena, name, str_of(str_printf(arena, "{%s}", binding->name)),
                           str_of(binding->text));
    return path_join(arena, path_folder(arena, script->path), str_dup(arena, name));
}

// The same key for every spelling of a path.
static Str key_of(Arena *arena, const char *path) {
    const char *real = file_real_path(arena, path);
    return str_of(real ? real : file_absolute(arena, path));
}

static bool read_bytes(Execution *execution, Arena *arena, const char *path, Str *bytes) {
    Scope *scope = &execution->scope;
    Sweep *sweep = execution->sweep;
    if (sweep->script->options.update_golden) {
        Str key = key_of(sweep->arena, path);
        const Str *updated = map_get(&sweep->goldens, key);
        if (execution->directive->kind == DIRECTIVE_BUFFER)
            map_put(sweep->arena, &sweep->inputs, key, sweep);
        if (updated) {
            *bytes = *updated;
            return true;
        }
    }
    if (file_read(arena, path, MAX_DATA_BYTES, bytes, NULL))
        return true;
    int cause = errno;
    if (cause == EFBIG)
        return scope_error(scope, "%s is past the limit of %zu MiB", path, MAX_DATA_BYTES / MIB);
    (void)scope_error(scope, "cannot read %s: %s", path, strerror(cause));
    if (cause == ENOENT && execution->directive->kind == DIRECTIVE_EXPECT &&
        data_file_is_golden(&execution->directive->check))
        diag_hint(scope->diag, "--update-golden makes it from what the kernel gives");
    return false;
}

static bool open_array(Execution *execution, Arena *arena, const char *path, NpyArray *array) {
    Str bytes;
    if (!read_bytes(execution, arena, path, &bytes))
        return false;
    const char *fault = npy_parse(bytes, array);
    return !fault || scope_error(&execution->scope, "cannot use %s: %s", path, fault);
}

// The dimensions that were asked for as a range, and not as one index.
static Shape selected_shape(const FillTarget *target) {
    const Selection *selection = &target->selection;
    Shape shape = {0};
    for (int axis = 0; axis < selection->frame.rank; axis++)
        if (selection->ranges[axis].count > 1 || selection->frame.extents[axis] == 1)
            shape.extents[shape.rank++] = selection->ranges[axis].count;
    return shape;
}

// Whether `coarse` is `fine` with some neighbouring dimensions made into one. Their counts agree.
static bool is_coarser(const Shape *coarse, const Shape *fine) {
    size_t coarse_count = 1, fine_count = 1;
    for (int axis = 0, next = 0; axis < coarse->rank; axis++) {
        coarse_count *= coarse->extents[axis];
        while (fine_count < coarse_count && next < fine->rank)
            fine_count *= fine->extents[next++];
        if (fine_count != coarse_count)
            return false;
    }
    return true;
}

static bool check_shape(Execution *execution, const char *path, const NpyArray *array,
                        const FillTarget *target) {
    Shape shape = selected_shape(target);
    size_t count = shape_count(&shape);
    if (shape.rank <= 1)
        return array->count == count ||
               scope_error(&execution->scope, "%s has %zu value%s, and %s needs %zu", path,
                           array->count, array->count == 1 ? "" : "s", target->name, count);
    if (array->count == count && is_coarser(&array->shape, &shape))
        return true;
    return scope_error(&execution->scope, "%s has the shape %.*s, and %s needs %s", path,
                       STR_ARG(array->shape_text), target->name,
                       shape_text(&execution->arena, &shape));
}

static bool convert(Execution *execution, const char *path, const NpyArray *array,
                    const FillTarget *target, char *out) {
    Scalar from = array->type, to = target->type;
    if (array->kind == NPY_OPAQUE_BYTE && scalar_facts[to].size > 1)
        return scope_error(&execution->scope,
                           "%s has bytes of no stated type, which only a buffer of bytes or of an "
                           "fp8 type can take",
                           path);
    bool is_same = from == to || array->kind == NPY_OPAQUE_BYTE;
    if (is_same && array->kind != NPY_LONG_DOUBLE && !array->big_endian && !array->fortran_order) {
        memcpy(out, array->data, array->count * array->item_size);
        return true;
    }
    for (size_t i = 0; i < array->count; i++) {
        uint64_t bits = npy_bits(array, i);
        Number number = {from, scalar_decode(from, bits)};
        if (!is_same && !number_fits(number, to))
            return scope_error(&execution->scope, "%s has %.0f, which the type %s cannot hold",
                               path, number_real(number), scalar_facts[to].name);
        if (!is_same && !number_encode(number, to, &bits))
            return scope_error(
                &execution->scope, "%s[%zu] is an integer, and cannot be %g; int(x) truncates",
                target->name, selection_index(&target->selection, i), number.cell.real);
        element_store((ElementType){to, 1, 1}, out, i, bits);
    }
    return true;
}

bool data_file_fill(Execution *execution, const Values *values, const FillTarget *target,
                    char *out) {
    Arena arena = {0};
    NpyArray array;
    const char *path = path_of(execution, values);
    bool filled = open_array(execution, &arena, path, &array) &&
                  check_shape(execution, path, &array, target) &&
                  convert(execution, path, &array, target, out);
    arena_release(&arena);
    return filled;
}

bool data_file_type(Execution *execution, const Values *values, Scalar *type) {
    Arena arena = {0};
    NpyArray array = {0};
    bool opened = open_array(execution, &arena, path_of(execution, values), &array);
    *type = array.type;
    arena_release(&arena);
    return opened;
}

// A file under %t is remade by each run, so it is not a golden file.
bool data_file_is_golden(const CheckPlan *check) {
    return check->values.kind == VALUES_FILE && !check->condition &&
           !words_occur_in(WORDS("%t", "%T", "%{t:"), str_of(check->values.file));
}

bool data_file_is_updated(Execution *execution, const Values *values) {
    return map_get(&execution->sweep->goldens,
                   key_of(&execution->arena, path_of(execution, values)));
}

void data_file_update(Execution *execution, const Values *values, const FillTarget *target,
                      const char *got) {
    Sweep *sweep = execution->sweep;
    Shape shape = selected_shape(target);
    Buf file = {0};
    Str *bytes = ARENA_NEW(sweep->arena, Str);
    npy_write(&file, target->type, &shape, got);
    *bytes = buf_finish(&file, sweep->arena);
    map_put(sweep->arena, &sweep->goldens, key_of(sweep->arena, path_of(execution, values)), bytes);
}

// Why the file must stay as it is, or NULL.
static const char *objection_to(Sweep *sweep, Str path) {
    Arena arena = {0};
    Str old = {0};
    bool is_other = file_read(&arena, path.ptr, MAX_DATA_BYTES, &old, NULL)
                        ? old.len && !str_starts(old, STR(NPY_MAGIC))
                        : errno == EFBIG;
    arena_release(&arena);
    if (map_get(&sweep->inputs, path))
        return "is an input of the script too";
    return is_other ? "is not a .npy file" : NULL;
}

bool data_files_publish(Sweep *sweep, LaunchReport *report, Diag *diag) {
    VEC_EACH (golden, &sweep->goldens.entries) {
        const char *objection = objection_to(sweep, golden->key);
        if (objection)
            return diag_error(diag, (Loc){sweep->script->path},
                              "--update-golden would overwrite %s, which %s; nothing was written",
                              golden->key.ptr, objection);
    }
    VEC_EACH (golden, &sweep->goldens.entries) {
        if (!file_publish(golden->key.ptr, *(const Str *)golden->value, diag))
            return false;
        VEC_PUSH(sweep->arena, &report->updated, golden->key.ptr);
    }
    return true;
}
