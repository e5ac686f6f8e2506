#include "launch/values.h"

#include "base/bounds.h"
#include "base/hash.h"
#include "os/file.h"

#include <errno.h>
#include <math.h>

// From the name, so that two buffers differ and a new directive changes neither.
static uint64_t seed_of(const ValueStream *stream) {
    return hash_of(str_of(stream->target->name)).low;
}

static Term *bind_for(Arena *arena, ValueStream *stream, const Formula *formula, Cell *index,
                      size_t lanes) {
    bool reals = scalar_is_real(stream->target->type.scalar);
    TermOptions options = {lanes, index, reals, seed_of(stream)};
    return term_bind(arena, stream->scope, formula, options);
}

static bool check_count(ValueStream *stream, const char *what, size_t count) {
    return count == stream->slice.count ||
           scope_error(stream->scope, "%s has %zu value%s, and %s needs %zu", what, count,
                       count == 1 ? "" : "s", stream->target->name, stream->slice.count);
}

static bool open_file(ValueStream *stream) {
    const char *path = stream->values->path;
    Str bytes;
    if (!file_read(&stream->arena, path, MAX_DATA_BYTES, &bytes, NULL)) {
        if (errno == EFBIG)
            return scope_error(stream->scope, "%s is past the limit of %zu MiB", path,
                               MAX_DATA_BYTES / MIB);
        return scope_error(stream->scope, "cannot read %s: %s", path, strerror(errno));
    }
    const char *fault = npy_parse(bytes, &stream->file);
    if (fault)
        return scope_error(stream->scope, "cannot use %s: %s", path, fault);
    return check_count(stream, path, stream->file.count);
}

bool value_stream_init(ValueStream *stream, Scope *scope, const Values *values,
                       const BufferView *target, Slice slice) {
    *stream = (ValueStream){.scope = scope, values, target, slice};
    if (values->kind == VALUES_FILE)
        return open_file(stream);
    if (values->kind == VALUES_LIST)
        return check_count(stream, "the list", values->items.count);
    if (values->kind != VALUES_FORMULA)
        return true;
    size_t lanes = slice.count < MAX_LANES ? slice.count : MAX_LANES;
    stream->term = bind_for(&stream->arena, stream, values->items.items[0], stream->index, lanes);
    return stream->term;
}

static bool put_number(ValueStream *stream, size_t lane, Number number) {
    const BufferView *target = stream->target;
    if (number_encode(number, target->type.scalar, &stream->bits[lane]))
        return true;
    return scope_error(stream->scope, "%s[%zu] is an integer, and cannot be %g; int(x) truncates",
                       target->name, (size_t)stream->index[lane].bits, number.cell.real);
}

static bool put_item(ValueStream *stream, size_t lane) {
    const Formulas *items = &stream->values->items;
    const Formula *item = items->items[(stream->done + lane) % items->count];
    if (item->kind == FORMULA_NUMBER)
        return put_number(stream, lane, item->number);
    Arena arena = {0};
    Term *term = bind_for(&arena, stream, item, &stream->index[lane], 1);
    bool put = term && term_evaluate(term, stream->scope, 1) &&
               put_number(stream, lane, (Number){term->type, term->lanes[0]});
    arena_release(&arena);
    return put;
}

static bool put_from_file(ValueStream *stream, size_t lane) {
    Scalar type = stream->file.type;
    stream->bits[lane] = npy_bits(&stream->file, stream->done + lane);
    return type == stream->target->type.scalar ||
           put_number(stream, lane, (Number){type, scalar_decode(type, stream->bits[lane])});
}

static bool put_poison(ValueStream *stream, size_t lane) {
    stream->bits[lane] = stream->target->poison;
    return true;
}

static bool put_noise(ValueStream *stream, size_t lane) {
    uint64_t state = seed_of(stream) + stream->index[lane].bits;
    stream->bits[lane] = random_next(&state);
    return true;
}

static bool put_results(ValueStream *stream, size_t count) {
    Term *term = stream->term;
    if (!term_evaluate(term, stream->scope, count))
        return false;
    Scalar type = stream->target->type.scalar;
    size_t done = numbers_encode(term->type, term->lanes, count, type, stream->bits);
    return done == count || put_number(stream, done, (Number){term->type, term->lanes[done]});
}

bool value_stream_next(ValueStream *stream) {
    static bool (*const putters[])(ValueStream *, size_t lane) = {
        [VALUES_POISON] = put_poison,  [VALUES_LIST] = put_item,   [VALUES_CYCLE] = put_item,
        [VALUES_FILE] = put_from_file, [VALUES_NOISE] = put_noise,
    };
    const Slice slice = stream->slice;
    size_t left = slice.count - stream->done, count = left < MAX_LANES ? left : MAX_LANES;
    for (size_t lane = 0; lane < count; lane++)
        stream->index[lane].bits = slice.from + (stream->done + lane) * slice.step;
    if (!scope_spend(stream->scope, count) || (stream->term && !put_results(stream, count)))
        return false;
    for (size_t lane = 0; !stream->term && lane < count; lane++) {
        if (!putters[stream->values->kind](stream, lane))
            return false;
    }
    stream->count = count;
    stream->done += count;
    return true;
}

void value_stream_release(ValueStream *stream) {
    arena_release(&stream->arena);
}

bool values_spell_nan(const Values *values, const Scope *scope) {
    if (values->kind != VALUES_FORMULA)
        return values->kind != VALUES_POISON;
    VEC_EACH (binding, &scope->bindings)
        if (!binding->is_word && isnan(number_real(binding->number)))
            return true;
    return values->items.items[0]->spells_nan;
}
