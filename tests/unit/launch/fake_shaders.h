// Makes the fake device one that runs shaders. Its log shows where each argument goes, with the
// bytes of a small buffer in the order of memory. Every shader copies binding 1 to binding 0.
#pragma once

#include "unit/launch/fake_runtime.h"

#define SCALAR(type) (&(Type){TYPE_SCALAR, .scalar = SCALAR_##type, .count = 1})
#define VECTOR(type, width) (&(Type){TYPE_VECTOR, .scalar = SCALAR_##type, .count = (width)})
#define ARRAY(item, length, step)                                                                  \
    (&(Type){TYPE_ARRAY, .count = (length), .element = (item), .stride = (step)})
#define BLOCK(title, ...)                                                                          \
    (&(Type){TYPE_STRUCT, title, .members = CONSTANT_LIST(StructMember, __VA_ARGS__),              \
             .is_placed = true})
#define STORAGE(number, title, ...)                                                                \
    {                                                                                              \
        RESOURCE_STORAGE_BUFFER, 0, number, 1, NULL, BLOCK("Data", {title, __VA_ARGS__}),          \
            .is_used = true                                                                        \
    }
#define RESOURCES(...) .resources = CONSTANT_LIST(Resource, __VA_ARGS__)
#define FIXED_GROUP .local = {4, 1, 1}, .local_ids = {NO_CONSTANT, NO_CONSTANT, NO_CONSTANT}
#define UINTS ARRAY(SCALAR(UINT), 0, 4)
// struct { uint16_t id; u8vec3 colour; uint8_t taps[2]; } under these strides and offsets.
#define ITEMS(colour, taps, tap_stride, stride)                                                    \
    ARRAY(BLOCK("Item", {"id", SCALAR(USHORT)}, {"colour", VECTOR(UCHAR, 3), colour},              \
                {"taps", ARRAY(SCALAR(UCHAR), 2, tap_stride), taps}),                              \
          0, stride)

static const struct {
    const char *name;
    Shader shader;
} fake_shaders[] = {
    {"main", {RESOURCES(STORAGE(0, "y", UINTS), STORAGE(1, "x", UINTS)), FIXED_GROUP}},
    {"idle", {FIXED_GROUP}},
    {"floats", {RESOURCES(STORAGE(0, "y", ARRAY(SCALAR(FLOAT), 0, 4))), FIXED_GROUP}},
    {"padded",
     {RESOURCES(STORAGE(0, "y", ARRAY(SCALAR(UINT), 0, 8)), STORAGE(1, "x", UINTS)), FIXED_GROUP}},
    {"four", {RESOURCES(STORAGE(0, "y", ARRAY(SCALAR(UCHAR), 4, 2))), FIXED_GROUP}},
    {"triples", {RESOURCES(STORAGE(0, "y", ARRAY(VECTOR(UCHAR, 3), 0, 4))), FIXED_GROUP}},
    {"tight", {RESOURCES(STORAGE(0, "y", ARRAY(VECTOR(UCHAR, 3), 0, 3))), FIXED_GROUP}},
    {"items", {RESOURCES(STORAGE(0, "y", ITEMS(4, 7, 1, 12))), FIXED_GROUP}},
    {"tight_items", {RESOURCES(STORAGE(0, "y", ITEMS(2, 5, 1, 8))), FIXED_GROUP}},
    {"wide_items", {RESOURCES(STORAGE(0, "y", ITEMS(4, 8, 4, 16))), FIXED_GROUP}},
    {"headed",
     {RESOURCES({RESOURCE_STORAGE_BUFFER, 0, 0, 1, "list",
                 BLOCK("List", {"n", SCALAR(UCHAR)}, {"data", ARRAY(SCALAR(USHORT), 0, 2), 2}),
                 .is_used = true}),
      FIXED_GROUP}},
    {"aliased",
     {RESOURCES(STORAGE(0, "y", ARRAY(SCALAR(FLOAT), 0, 4)),
                {RESOURCE_STORAGE_BUFFER, 0, 0, 1, NULL, BLOCK("Bits", {"bits", UINTS}),
                 .is_alias = true}),
      FIXED_GROUP}},
    {"sparse",
     {RESOURCES({RESOURCE_STORAGE_BUFFER, 0, 2, 1, "spare", BLOCK("Spare", {"s", UINTS})},
                {RESOURCE_UNIFORM_BUFFER, 1, 5, 2, "pair", BLOCK("Pair", {"p", SCALAR(UINT)}),
                 .is_used = true}),
      FIXED_GROUP}},
    {"shared",
     {RESOURCES({RESOURCE_STORAGE_BUFFER, 1, 0, 1, "first", BLOCK("first", {"data", UINTS})},
                {RESOURCE_STORAGE_BUFFER, 1, 1, 1, "second", BLOCK("first", {"data", UINTS})}),
      FIXED_GROUP}},
    {"endless",
     {RESOURCES(
          {RESOURCE_STORAGE_BUFFER, 0, 3, 0, "all", BLOCK("All", {"a", UINTS}), .is_used = true}),
      FIXED_GROUP}},
    {"pushed",
     {.push_constants = BLOCK("Push", {"scale", SCALAR(FLOAT)}, {"size", VECTOR(USHORT, 2), 8},
                              {"taps", ARRAY(SCALAR(UCHAR), 2, 2), 12}),
      FIXED_GROUP}},
    {"addressed",
     {.push_constants = BLOCK("Push", {"n", SCALAR(UINT)}, {"to", &(Type){TYPE_POINTER}, 8}),
      FIXED_GROUP}},
    {"tuned",
     {.constants =
          CONSTANT_LIST(ShaderConstant, {0, "WIDTH", SCALAR(UINT), 8}, {7, NULL, SCALAR(FLOAT)}),
      .local = {8, 2, 1},
      .local_ids = {0, NO_CONSTANT, NO_CONSTANT}}},
    {"pictures",
     {RESOURCES({RESOURCE_STORAGE_IMAGE, 1, 0, 1, "canvas", SCALAR(FLOAT), .is_used = true},
                {RESOURCE_COMBINED_IMAGE, 1, 1, 1, "photo", SCALAR(FLOAT), .is_used = true},
                {RESOURCE_SAMPLER, 1, 2, 1, "smooth", .is_used = true}),
      FIXED_GROUP}},
};

static const Shader *fake_find_shader(Runtime *runtime, size_t build, const char *name) {
    (void)runtime, (void)build;
    for (size_t i = 0; i < COUNT_OF(fake_shaders); i++)
        if (strcmp(fake_shaders[i].name, name) == 0)
            return &fake_shaders[i].shader;
    return NULL;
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
