#include "launch/transfers.h"

#include "base/rounding.h"
#include "os/parallel.h"

#include <stdlib.h>

enum { SMALL_BUFFER = 65536, HASHED_PIECE = 2 << 20 };

// Each buffer has its own pattern, or a copy that overruns two buffers would go unseen. The bytes
// are odd and large, unlike what a stray write is likely to leave.
static void make_guards(const Execution *execution, const Buffer *buffer, char *front, char *back) {
    uint64_t state = buffer - execution->buffers;
    for (size_t at = 0; at < buffer->guard; at += sizeof(uint64_t)) {
        uint64_t words[2];
        for (int side = 0; side < 2; side++)
            words[side] = (random_next(&state) & 0x3e3e3e3e3e3e3e3e) | 0x8181818181818181;
        memcpy(front + at, &words[0], sizeof(uint64_t));
        memcpy(back + at, &words[1], sizeof(uint64_t));
    }
}

typedef struct Hashing {
    Str bytes;
    Hash *pieces;
} Hashing;

static void hash_piece(void *context, size_t piece) {
    const Hashing *job = context;
    job->pieces[piece] =
        hash_of(str_slice(job->bytes, piece * HASHED_PIECE, (piece + 1) * HASHED_PIECE));
}

static Hash hash_contents(Execution *execution, const Buffer *buffer) {
    size_t count = divide_up(buffer->size, HASHED_PIECE);
    Hashing job = {{buffer->state.copy + buffer->guard, buffer->size},
                   ARENA_ARRAY(&execution->arena, Hash, count)};
    parallel_each(count, hash_piece, &job);
    return hash_of((Str){(const char *)job.pieces, count * sizeof(Hash)});
}

static size_t total_size(const Buffer *buffer) {
    return buffer->size + 2 * buffer->guard;
}

bool transfer_make_copy(Execution *execution, Buffer *buffer) {
    Runtime *runtime = execution->runtime;
    char **copy = &buffer->state.copy;
    if (!runtime->make_copy)
        *copy = arena_alloc(&execution->arena, total_size(buffer));
    else if (!execution_call(execution, runtime->make_copy(runtime, &execution->arena,
                                                           total_size(buffer), copy)))
        return false;
    make_guards(execution, buffer, *copy, *copy + buffer->guard + buffer->size);
    return true;
}

static bool find_variable(Execution *execution, Buffer *buffer) {
    Runtime *runtime = execution->runtime;
    const char *symbol = scope_expand(&execution->arena, &execution->scope, buffer->plan->symbol);
    size_t size = 0;
    if (!runtime->find_variable)
        return execution_skip(
            execution, "SYMBOL: %s: this API cannot read or write a program's variables", symbol);
    if (execution->combination->builds.count > 1)
        return scope_error(
            &execution->scope,
            "each grf= is a build with a %s of its own, so a SYMBOL needs one grf=", symbol);
    return execution_call(execution,
                          runtime->find_variable(runtime, execution->combination->builds.items[0],
                                                 symbol, &buffer->memory, &size)) &&
           (size == buffer->size ||
            scope_error(&execution->scope, "%s has %zu bytes here, and %zu in the program", symbol,
                        buffer->size, size));
}

static bool make_image(Execution *execution, Buffer *buffer) {
    Runtime *runtime = execution->runtime;
    RuntimeMemory *base = execution_root(execution, buffer->plan->use->place)->memory;
    bool is_over = buffer->plan->storage == STORAGE_PART;
    if (is_over ? !runtime->make_buffer_image : !runtime->make_image)
        return execution_skip(execution, "this API has no images%s",
                              is_over ? " over buffers" : "");
    return execution_call(
        execution, is_over
                       ? runtime->make_buffer_image(runtime, &buffer->image, base, &buffer->memory)
                       : runtime->make_image(runtime, &buffer->image, &buffer->memory));
}

static bool allocate(Execution *execution, Buffer *buffer) {
    Runtime *runtime = execution->runtime;
    if (buffer->plan->image)
        return make_image(execution, buffer);
    if (buffer->plan->storage == STORAGE_VARIABLE)
        return find_variable(execution, buffer);
    if (!buffer->plan->is_addressed)
        return execution_call(
            execution, runtime->allocate(runtime, buffer->size, buffer->guard, &buffer->memory));
    if (!runtime->allocate_addressed)
        return execution_skip(execution, "this API has no pointers but arguments");
    return execution_call(execution,
                          runtime->allocate_addressed(runtime, buffer->size, buffer->guard,
                                                      &buffer->memory, &buffer->address));
}

// Errors here are reported at the declaration.
bool transfer_allocate(Execution *execution, Buffer *buffer) {
    Loc user = execution->scope.loc;
    if (buffer->memory)
        return true;
    execution->scope.loc = execution->runtime->loc = buffer->plan->loc;
    bool allocated = execution_open(execution) && allocate(execution, buffer);
    execution->scope.loc = execution->runtime->loc = user;
    return allocated;
}

static bool read_part(Execution *execution, Buffer *buffer, size_t offset, size_t size) {
    Runtime *runtime = execution->runtime;
    return execution_call(execution, runtime->read(runtime, buffer->memory, offset,
                                                   buffer->state.copy + offset, size));
}

bool transfer_finish_declaring(Execution *execution, Buffer *buffer) {
    if (buffer->plan->values.kind == VALUES_KEPT &&
        !(transfer_allocate(execution, buffer) && read_part(execution, buffer, 0, buffer->size)))
        return false;
    if (buffer->plan->use->is_watched)
        buffer->state.contents = hash_contents(execution, buffer);
    return true;
}

bool transfer_write(Execution *execution, Buffer *buffer) {
    Runtime *runtime = execution->runtime;
    if (buffer->plan->values.kind == VALUES_KEPT)
        return true;
    if (buffer->links.count && buffer->plan->use->is_watched)
        buffer->state.contents = hash_contents(execution, buffer);
    buffer->state.version++;
    buffer->state.is_unsent = false;
    if (runtime->write_poison && buffer->plan->values.kind == VALUES_POISON &&
        buffer->plan->storage == STORAGE_MEMORY)
        return execution_call(
            execution,
            runtime->write_poison(runtime, buffer->memory, buffer->state.copy, total_size(buffer)));
    return execution_call(execution, runtime->write(runtime, buffer->memory, 0, buffer->state.copy,
                                                    total_size(buffer)));
}

// The flat index of the scalar or struct that would hold this byte of a guard. Padding counts as
// the element before it.
static ptrdiff_t element_at(const Buffer *buffer, ptrdiff_t byte) {
    const Placement *placement = &buffer->placement;
    ptrdiff_t index = 0;
    for (int axis = 0; axis < placement->shape.rank; axis++) {
        ptrdiff_t stride = (ptrdiff_t)placement->strides[axis];
        ptrdiff_t extent = (ptrdiff_t)placement->shape.extents[axis];
        ptrdiff_t step = (byte < 0 ? byte - stride + 1 : byte) / stride;
        byte -= step * stride;
        index = index * extent + (axis && step >= extent ? extent - 1 : step);
    }
    return index;
}

// `start` is the guard's offset from the buffer's first element.
static bool check_guard(Execution *execution, const Buffer *buffer, const char *intact,
                        ptrdiff_t start) {
    const char *guard = buffer->state.copy + buffer->guard + start, *name = buffer->view.name;
    if (memcmp(guard, intact, buffer->guard) == 0)
        return true;
    size_t changed = 0;
    ptrdiff_t nearest = 0;
    for (size_t at = 0; at < buffer->guard; at++) {
        if (guard[at] != intact[at] && (!changed++ || start < 0))
            nearest = start + (ptrdiff_t)at;
    }
    Arena *arena = execution->sweep->arena;
    Loc loc = buffer->state.user->loc;
    const char *message =
        str_printf(arena,
                   "out-of-bounds write %s of %s, at %s[%td]: %zu guard byte%s "
                   "changed by this launch or an earlier one",
                   start < 0 ? "before the start" : "past the end", name, name,
                   element_at(buffer, nearest), changed, changed == 1 ? " was" : "s were");
    VEC_PUSH(arena, &execution->report->findings,
             (LaunchFinding){FINDING_STRAY_WRITE, loc.line, message});
    if (execution->section->is_lax) {
        words_add_once(arena, &execution->report->warnings,
                       str_printf(arena, "%s:%d: warning: %s", loc.file, loc.line, message));
        return true;
    }
    execution->scope.ending = ENDED_FAILED;
    return diag_error(execution->scope.diag, loc, "%s", message);
}

static bool check_guards(Execution *execution, Buffer *buffer) {
    if (!buffer->state.has_new_guards || !buffer->guard)
        return true;
    buffer->state.has_new_guards = false;
    char *front = must_realloc(NULL, 2 * buffer->guard), *back = front + buffer->guard;
    make_guards(execution, buffer, front, back);
    bool intact = check_guard(execution, buffer, front, -(ptrdiff_t)buffer->guard);
    intact &= check_guard(execution, buffer, back, (ptrdiff_t)buffer->size);
    free(front);
    return intact;
}

bool transfer_fetch(Execution *execution, Buffer *buffer) {
    BufferState *state = &buffer->state;
    if (!state->stale || buffer->image.samples)
        return true;
    if (buffer->is_pinned && !transfer_make_copy(execution, buffer))
        return false;
    buffer->is_pinned = state->stale = false;
    state->version++;
    state->is_unhashed = buffer->plan->use->is_watched;
    state->has_new_guards = read_part(execution, buffer, 0, total_size(buffer));
    return state->has_new_guards;
}

bool transfer_refresh(Execution *execution, Buffer *buffer) {
    BufferState *state = &buffer->state;
    if (!transfer_fetch(execution, buffer))
        return false;
    if (state->is_unhashed) {
        Hash contents = hash_contents(execution, buffer);
        if (!hash_eq(contents, state->contents))
            VEC_PUSH(&execution->arena, &state->changers, state->user);
        state->contents = contents;
        state->is_unhashed = false;
    }
    return check_guards(execution, buffer);
}

// The destination is read too: its guards need checking, and an earlier write must have ended.
bool transfer_copy(Execution *execution, Buffer *from, Buffer *to) {
    if (from->size != to->size)
        return scope_error(&execution->scope, "%s has %zu bytes, and %s has %zu", from->view.name,
                           from->size, to->view.name, to->size);
    if (!transfer_refresh(execution, from) || !transfer_refresh(execution, to))
        return false;
    memcpy(to->state.copy + to->guard, from->state.copy + from->guard, from->size);
    to->state.is_unsent = true;
    return true;
}

bool transfers_fetch_guards(Execution *execution) {
    for (size_t place = 0; place < execution->section->buffers.count; place++) {
        Buffer *buffer = &execution->buffers[place];
        if (!buffer->state.stale || !buffer->guard)
            continue;
        // Each transfer has a fixed cost, so reading a small buffer whole is quicker than reading
        // its two guards.
        bool read =
            buffer->size <= SMALL_BUFFER
                ? transfer_fetch(execution, buffer)
                : read_part(execution, buffer, 0, buffer->guard) &&
                      read_part(execution, buffer, buffer->guard + buffer->size, buffer->guard);
        if (!read)
            return false;
        buffer->state.has_new_guards = true;
    }
    return true;
}

bool transfers_check_guards(Execution *execution) {
    bool intact = true;
    for (size_t place = 0; place < execution->section->buffers.count; place++)
        intact &= check_guards(execution, &execution->buffers[place]);
    return intact;
}
