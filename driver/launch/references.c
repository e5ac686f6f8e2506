// A file has the values, and then one byte for Scope.read_given_nan.
#include "launch/references.h"

#include "base/path.h"
#include "os/file.h"

#include <fcntl.h>
#include <sys/statvfs.h>
#include <sys/uio.h>
#include <unistd.h>

// What it takes to hash the inputs and to read the file.
enum { NANOSECONDS_TO_OPEN = 20000, BYTES_IN_A_NANOSECOND = 2 };

typedef struct Reference {
    Scope *scope;
    Arena arena;
    Hash key;
    Places viewed; // twice a buffer's place, plus one for its initial values
    VEC(BufferView) views;
    bool has_failed;
    bool is_unfit; // its values alone cannot stand for computing it
} Reference;

static void add_shape(Hash *key, const Shape *shape) {
    hash_add(key, (Str){(const char *)shape->extents, (size_t)shape->rank * sizeof(size_t)});
}

static void add_part(void *context, const Formula *part) {
    Reference *reference = context;
    hash_add_words(&reference->key,
                   WORDS(part->name, part->operation ? part->operation->name : NULL));
    uint64_t facts[] = {part->kind,      part->place,       (uint64_t)part->depth,
                        part->reduction, part->number.type, part->number.cell.bits};
    hash_add(&reference->key, (Str){(const char *)facts, sizeof(facts)});
    bool is_initial = part->kind == FORMULA_INITIAL;
    size_t which = 2 * part->place + is_initial;
    // A launch's sizes may follow from the kernel's code.
    reference->is_unfit |= part->kind == FORMULA_LAUNCH;
    if ((!is_initial && part->kind != FORMULA_ELEMENT) || reference->has_failed ||
        places_have(reference->viewed, which))
        return;
    BufferView view;
    places_add(&reference->arena, &reference->viewed, which);
    reference->has_failed =
        !reference->scope->view(reference->scope, part->place, is_initial, &view);
    if (reference->has_failed)
        return;
    // The watch has to see each read of poison.
    reference->is_unfit |= view.watch != NULL;
    VEC_PUSH(&reference->arena, &reference->views, view);
}

// The padding after a last vector of three may lie outside the buffer.
static Str bytes_of(const BufferView *view) {
    ElementType type = view->type;
    size_t scalars = view->count ? (view->count / type.width - 1) * type.stride + type.width : 0;
    return (Str){view->bytes, scalars * scalar_facts[type.scalar].size};
}

static const char *path_for(Reference *reference, const FillTarget *target, const char *folder) {
    const Scope *scope = reference->scope;
    Hash *key = &reference->key;
    hash_add_words(key, WORDS(scope->loc.file, scope->device->kind, target->name));
    hash_add_int(key, (uint64_t)scope->loc.line);
    VEC_EACH (binding, &scope->bindings) {
        hash_add(key, str_of(binding->text));
        hash_add_int(key, binding->number.cell.bits);
    }
    hash_add_int(key, 2 * target->type + target->draws_reals);
    add_shape(key, &target->shape);
    add_shape(key, &target->selection.frame);
    hash_add(key, (Str){(const char *)target->selection.ranges,
                        (size_t)target->selection.frame.rank * sizeof(Range)});
    VEC_EACH (view, &reference->views) {
        hash_add(key, bytes_of(view));
        hash_add_int(key, view->was_given_nan);
        add_shape(key, &view->shape);
    }
    return path_join(&reference->arena, folder, hash_hex(*key).text);
}

static bool fetch(Scope *scope, const char *path, char *out, size_t size) {
    char read_nan = 0;
    struct iovec pieces[] = {{out, size}, {&read_nan, 1}};
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    bool is_whole = fd >= 0 && readv(fd, pieces, COUNT_OF(pieces)) == (ssize_t)size + 1;
    file_close(&fd);
    scope->read_given_nan |= is_whole && read_nan;
    return is_whole;
}

// It never fills the disk. Later runs compute what it could not keep.
static void keep(Reference *reference, const char *path, Str values) {
    enum { LEAST_ROOM = 16 }; // times the values' size
    const char *folder = path_folder(&reference->arena, path);
    struct statvfs disk;
    if (!folder_make(folder, NULL) || statvfs(folder, &disk) != 0 ||
        disk.f_bavail * disk.f_frsize / LEAST_ROOM < values.len)
        return;
    Draft draft = draft_open(&reference->arena, path);
    draft_add(&draft, values);
    draft_add(&draft, (Str){&(char){(char)reference->scope->read_given_nan}, 1});
    draft_publish(&draft, NULL);
}

static bool fill(Reference *reference, const ScriptOptions *options, const Formula *formula,
                 const FillTarget *target, double cost, char *out) {
    Scope *scope = reference->scope;
    size_t size = selection_count(&target->selection) * scalar_facts[target->type].size;
    size_t touched = size;
    model_walk(formula, add_part, reference);
    if (reference->has_failed)
        return false;
    VEC_EACH (view, &reference->views)
        touched += bytes_of(view).len;
    if (reference->is_unfit || cost < NANOSECONDS_TO_OPEN + (double)touched / BYTES_IN_A_NANOSECOND)
        return formula_fill(scope, formula, target, out);
    const char *path = path_for(reference, target, options->reference_folder);
    if (fetch(scope, path, out, size))
        return true;
    if (!formula_fill(scope, formula, target, out))
        return false;
    if (options->keeps_references)
        keep(reference, path, (Str){out, size});
    return true;
}

bool references_fill(Execution *execution, const Formula *formula, const FillTarget *target,
                     double cost, char *out) {
    if (cost < NANOSECONDS_TO_OPEN)
        return formula_fill(&execution->scope, formula, target, out);
    Reference reference = {&execution->scope};
    bool filled = fill(&reference, &execution->sweep->script->options, formula, target, cost, out);
    arena_release(&reference.arena);
    return filled;
}
