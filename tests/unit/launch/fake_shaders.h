// Makes the fake device one that runs shaders. Its log shows where each argument goes, with the
// bytes of a small buffer in the order of memory. Every shader copies binding 1 to binding 0.
#pragma once

#include "unit/launch/fake_runtime.h"

static Type *array_type(Arena *arena, const Type *item, size_t count, size_t stride) {
    return type_new(arena, (Type){TYPE_ARRAY, .count = count, .element = item, .stride = stride});
}

// The members end with one that has no name.
static Type *block_type(Arena *arena, const char *name, const StructMember *members) {
    Type *type = type_new(arena, (Type){TYPE_STRUCT, name, .is_placed = true});
    for (; members->name; members++)
        VEC_PUSH(arena, &type->members, *members);
    return type;
}

#define NUMBER(name) type_named(arena, name)
#define ARRAY(name, count, stride) array_type(arena, NUMBER(name), count, stride)
#define BLOCK(name, ...) block_type(arena, name, (StructMember[]){__VA_ARGS__, {0}})

// Blocks with one array, as `buffer Data { uint y[]; }`. Each row is the shader's next binding.
static const struct {
    const char *shader, *item;
    size_t count, stride;
} fake_arrays[] = {
    {"main", "uint", 0, 4},      {"main", "uint", 0, 4},    {"floats", "float", 0, 4},
    {"padded", "uint", 0, 8},    {"padded", "uint", 0, 4},  {"four", "uchar", 4, 2},
    {"triples", "uchar3", 0, 4}, {"tight", "uchar3", 0, 3}, {"aliased", "float", 0, 4},
};

// Arrays of struct { uint16_t id; u8vec3 colour; uint8_t taps[2]; }, by offsets and strides.
static const struct {
    const char *shader;
    size_t colour, taps, tap_stride, stride;
} fake_items[] = {{"items", 4, 7, 1, 12}, {"tight_items", 2, 5, 1, 8}, {"wide_items", 4, 8, 4, 16}};

static void add_array(Arena *arena, Shader *shader, const Type *array) {
    unsigned binding = (unsigned)shader->resources.count;
    const Type *block = BLOCK("Data", {binding ? "x" : "y", array});
    VEC_PUSH(arena, &shader->resources,
             (Resource){RESOURCE_STORAGE_BUFFER, 0, binding, 1, NULL, block, .is_used = true});
}

static void add_arrays(Arena *arena, Shader *shader, Str name) {
    for (size_t i = 0; i < COUNT_OF(fake_arrays); i++)
        if (str_is(name, fake_arrays[i].shader))
            add_array(arena, shader,
                      ARRAY(fake_arrays[i].item, fake_arrays[i].count, fake_arrays[i].stride));
    for (size_t i = 0; i < COUNT_OF(fake_items); i++) {
        if (!str_is(name, fake_items[i].shader))
            continue;
        const Type *item = BLOCK(
            "Item", {"id", NUMBER("ushort")}, {"colour", NUMBER("uchar3"), fake_items[i].colour},
            {"taps", ARRAY("uchar", 2, fake_items[i].tap_stride), fake_items[i].taps});
        add_array(arena, shader, array_type(arena, item, 0, fake_items[i].stride));
    }
}

static void add_other_resources(Arena *arena, Shader *shader, Str name) {
    const Type *words = ARRAY("uint", 0, 4), *real = NUMBER("float");
    const Type *list = BLOCK("List", {"n", NUMBER("uchar")}, {"data", ARRAY("ushort", 0, 2), 2});
    const Type *bits = BLOCK("first", {"bits", words}),
               *pair = BLOCK("Pair", {"p", NUMBER("uint")});
    const struct {
        const char *shader;
        Resource resource;
    } rows[] = {
        {"headed", {RESOURCE_STORAGE_BUFFER, 0, 0, 1, "list", list, .is_used = true}},
        {"aliased", {RESOURCE_STORAGE_BUFFER, 0, 0, 1, NULL, bits, .is_alias = true}},
        {"sparse", {RESOURCE_STORAGE_BUFFER, 0, 2, 1, "spare", bits}},
        {"sparse", {RESOURCE_UNIFORM_BUFFER, 1, 5, 2, "pair", pair, .is_used = true}},
        {"shared", {RESOURCE_STORAGE_BUFFER, 1, 0, 1, "first", bits}},
        {"shared", {RESOURCE_STORAGE_BUFFER, 1, 1, 1, "second", bits}},
        {"endless", {RESOURCE_STORAGE_BUFFER, 0, 3, 0, "all", bits, .is_used = true}},
        {"pictures", {RESOURCE_STORAGE_IMAGE, 1, 0, 1, "canvas", real, .is_used = true}},
        {"pictures", {RESOURCE_COMBINED_IMAGE, 1, 1, 1, "photo", real, .is_used = true}},
        {"pictures", {RESOURCE_SAMPLER, 1, 2, 1, "smooth", .is_used = true}},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        if (str_is(name, rows[i].shader))
            VEC_PUSH(arena, &shader->resources, rows[i].resource);
}

static const Shader *fake_find_shader(Runtime *runtime, size_t build, const char *entry_point) {
    (void)build;
    Arena *arena = &((Fake *)runtime->state)->arena;
    Str name = str_of(entry_point);
    Shader *shader = ARENA_NEW(arena, Shader);
    *shader = (Shader){.local = {4, 1, 1}, .local_ids = {NO_CONSTANT, NO_CONSTANT, NO_CONSTANT}};
    add_arrays(arena, shader, name);
    add_other_resources(arena, shader, name);
    if (str_is(name, "pushed"))
        shader->push_constants =
            BLOCK("Push", {"scale", NUMBER("float")}, {"size", NUMBER("ushort2"), 8},
                  {"taps", ARRAY("uchar", 2, 2), 12});
    const Type *pointer = type_new(arena, (Type){TYPE_POINTER});
    if (str_is(name, "addressed"))
        shader->push_constants = BLOCK("Push", {"n", NUMBER("uint")}, {"to", pointer, 8});
    if (str_is(name, "tuned")) {
        *shader = (Shader){.local = {8, 2, 1}, .local_ids = {0, NO_CONSTANT, NO_CONSTANT}};
        VEC_PUSH(arena, &shader->constants, (ShaderConstant){0, "WIDTH", NUMBER("uint"), 8});
        VEC_PUSH(arena, &shader->constants, (ShaderConstant){7, NULL, NUMBER("float")});
    }
    bool takes_something =
        shader->resources.count || shader->push_constants || shader->constants.count;
    return takes_something || str_is(name, "idle") ? shader : NULL;
}

static Ending fake_find_entry_point(Runtime *runtime, Arena *arena, size_t build, const char *name,
                                    KernelInfo *info) {
    *info = (KernelInfo){ARENA_NEW(arena, RuntimeKernel), .max_local = 64,
                         .shader = fake_find_shader(runtime, build, name)};
    info->kernel->name = build ? str_printf(arena, "%s of build %zu", name, build) : name;
    if (!info->shader) {
        diag_report_error(runtime->diag, runtime->loc, "there is no entry point '%s'", name);
        return ENDED_MALFORMED;
    }
    memcpy(info->required_local, info->shader->local, sizeof info->required_local);
    return ENDED_PASSED;
}

static size_t range_of(const Argument *argument) {
    return argument->size ? argument->size : argument->memory->size - argument->offset;
}

static void log_shader_argument(Buf *log, const Argument *argument) {
    enum { MOST_SHOWN = 64 };
    const ArgumentPlace *place = &argument->place;
    Str bytes = {argument->bytes, argument->size};
    if (argument->kind == ARGUMENT_CONSTANT)
        buf_printf(log, "constant%u=", place->constant_id);
    else if (argument->kind != ARGUMENT_MEMORY)
        buf_printf(log, "push%zu=%s", place->push_offset, argument->memory ? "&" : "");
    else
        buf_printf(log, "%u.%u%s%.0u%s%.0zu%s=", place->set, place->binding,
                   place->element ? "/" : "", place->element, place->is_dynamic ? "+" : "",
                   place->dynamic_offset, argument->sampler ? "s" : "");
    if (argument->memory)
        bytes = (Str){argument->memory->bytes + argument->offset, range_of(argument)};
    for (size_t at = 0; at < bytes.len && bytes.len <= MOST_SHOWN; at++)
        buf_printf(log, "%02x", (unsigned char)bytes.ptr[at]);
}

static Ending fake_dispatch(Runtime *runtime, const Dispatch *dispatch, RuntimeEvent **done) {
    Buf *log = log_of(runtime);
    const Argument *bound[2] = {0};
    buf_printf(log, "%s(", dispatch->kernel->name);
    VEC_EACH (argument, &dispatch->arguments) {
        buf_puts(log, argument == dispatch->arguments.items ? "" : " ");
        log_shader_argument(log, argument);
        if (argument->kind == ARGUMENT_MEMORY && !argument->place.set &&
            argument->place.binding < COUNT_OF(bound))
            bound[argument->place.binding] = argument;
    }
    log_sizes(log, ") global=", dispatch->global, 3);
    log_sizes(log, " local=", dispatch->local, 3);
    log_sizes(log, " sub_group=", &dispatch->sub_group, 1);
    buf_printf(log, "%s%s\n", dispatch->full_sub_groups ? " full" : "",
               dispatch->varying_sub_groups ? " varying" : "");
    if (done)
        *done = (RuntimeEvent *)((Fake *)runtime->state)->events;
    if (bound[0] && bound[1]) {
        size_t size = range_of(bound[1]), room = range_of(bound[0]) + bound[0]->memory->guard;
        memmove(bound[0]->memory->bytes + bound[0]->offset,
                bound[1]->memory->bytes + bound[1]->offset, size < room ? size : room);
    }
    return ENDED_PASSED;
}

static Ending fake_choose_sub_group(Runtime *runtime, const Dispatch *dispatch, size_t *size) {
    *size = dispatch->sub_group ? dispatch->sub_group : 16;
    runtime->reason = "no sub-groups of that size";
    return *size == 8 || *size == 16 ? ENDED_PASSED : ENDED_SELF_SKIPPED;
}

static void fake_take_shaders(Fake *fake) {
    Runtime *runtime = &fake->runtime;
    runtime->chooses_local = false;
    runtime->find_shader = fake_find_shader;
    runtime->find_kernel = fake_find_entry_point;
    runtime->launch = fake_dispatch;
    runtime->sub_group_size = fake_choose_sub_group;
}
