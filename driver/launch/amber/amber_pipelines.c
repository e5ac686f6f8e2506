#include "launch/amber/amber_pipelines.h"

#include "launch/amber/amber_buffers.h"
#include "launch/amber/amber_samplers.h"
#include "launch/amber/amber_shaders.h"

typedef struct AmberPipeline {
    AmberShader *shader;
    LaunchPlan launch;
    ShaderPipeline fixed;
} AmberPipeline;

// Each ARGUMENT_BYTES is the one buffer of push constants.
static bool has_same_place(const ShaderPipelineArgument *a, const ShaderPipelineArgument *b) {
    return a->kind == b->kind && a->place.set == b->place.set &&
           a->place.binding == b->place.binding && a->place.constant_id == b->place.constant_id;
}

// They replace whatever had their place.
static bool set_arguments(AmberReader *reader, ShaderPipeline *pipeline,
                          ShaderPipelineArguments given) {
    ShaderPipelineArguments *all = &pipeline->arguments;
    size_t kept = 0;
    VEC_OWN(reader->arena, all);
    VEC_EACH (earlier, all)
        if (!has_same_place(earlier, given.items))
            all->items[kept++] = *earlier;
    all->count = kept;
    VEC_APPEND(reader->arena, all, &given);
    return all->count <= MAX_AMBER_BINDINGS ||
           amber_error(reader, "the pipeline is past the limit of %d bindings and constants",
                       MAX_AMBER_BINDINGS);
}

static bool read_constant(AmberReader *reader, ShaderPipeline *pipeline) {
    enum { FLOAT = 2 };
    ShaderPipelineArgument constant = {ARGUMENT_CONSTANT};
    size_t id = 0, type = 0;
    if (!amber_read_count(reader, "a constant's id", 0, UINT32_MAX, &id) ||
        !amber_expect(reader, "AS") ||
        !amber_read_choice(reader, WORDS("uint32", "int32", "float"), &type))
        return false;
    AmberToken value = amber_take(reader);
    if (type == FLOAT ? !amber_is_number(value) : value.kind != AMBER_INTEGER)
        return amber_unexpected(reader, value, type == FLOAT ? "a number" : "a decimal integer");
    constant.place.constant_id = (unsigned)id;
    amber_store((char *)&constant.bits, (AmberField){0, type == FLOAT ? SCALAR_FLOAT : SCALAR_UINT},
                value.whole, value.real);
    return set_arguments(reader, pipeline, (ShaderPipelineArguments){&constant, 1});
}

// A second shader replaces the first, and keeps its entry point and constants.
static bool read_attach(AmberReader *reader, AmberPipeline *pipeline) {
    AmberShader *shader = amber_find(reader, &reader->shaders, "shader");
    if (!shader)
        return false;
    if (shader == pipeline->shader)
        return amber_error(reader, "%s is attached already", shader->name);
    pipeline->shader = shader;
    bool has_type = amber_accept(reader, "TYPE");
    if (shader->is_multi && !has_type)
        return amber_error(reader, "a multi shader needs TYPE compute and an ENTRY_POINT");
    if (has_type && !(amber_expect(reader, "compute") && amber_expect(reader, "ENTRY_POINT")))
        return false;
    if ((has_type || amber_accept(reader, "ENTRY_POINT")) &&
        !amber_read_word(reader, "the name of an entry point", &pipeline->launch.kernel))
        return false;
    while (amber_accept(reader, "SPECIALIZE"))
        if (!read_constant(reader, &pipeline->fixed))
            return false;
    return true;
}

static bool is_requested(AmberReader *reader, const char *feature) {
    VEC_EACH (need, &reader->needs->features)
        if (strcmp(need->feature, feature) == 0)
            return true;
    return amber_error(reader, "this needs DEVICE_FEATURE SubgroupSizeControl.%s above it",
                       feature);
}

static bool read_switch(AmberReader *reader, const char *feature, bool *is_on) {
    size_t choice = 0;
    bool read =
        is_requested(reader, feature) && amber_read_choice(reader, WORDS("off", "on"), &choice);
    *is_on = choice;
    return read;
}

static bool read_required_size(AmberReader *reader, ShaderPipeline *pipeline) {
    enum { LARGEST = 128 };
    size_t *size = &pipeline->sub_group;
    if (!is_requested(reader, "subgroupSizeControl"))
        return false;
    *size = amber_accept(reader, "MIN")   ? SUB_GROUP_SMALLEST
            : amber_accept(reader, "MAX") ? SUB_GROUP_LARGEST
                                          : 0;
    return *size || (amber_read_count(reader, "MIN, MAX or a size", 1, LARGEST, size) &&
                     (!(*size & (*size - 1)) ||
                      amber_error(reader, "REQUIRED_SIZE must be a power of two")));
}

static bool read_subgroup(AmberReader *reader, AmberPipeline *pipeline) {
    ShaderPipeline *fixed = &pipeline->fixed;
    const AmberShader *shader = amber_find(reader, &reader->shaders, "shader");
    if (!shader)
        return false;
    if (shader != pipeline->shader)
        return amber_error(reader, "%s is not attached to this pipeline", shader->name);
    for (AmberToken token; !amber_is(token = amber_take_past_lines(reader), "END");) {
        bool read = amber_is(token, "FULLY_POPULATED")
                        ? read_switch(reader, "computeFullSubgroups", &fixed->full_sub_groups)
                    : amber_is(token, "VARYING_SIZE")
                        ? read_switch(reader, "subgroupSizeControl", &fixed->varying_sub_groups)
                    : amber_is(token, "REQUIRED_SIZE")
                        ? read_required_size(reader, fixed)
                        : amber_unexpected(reader, token,
                                           "FULLY_POPULATED, VARYING_SIZE, REQUIRED_SIZE or END");
        if (!read)
            return false;
    }
    return true;
}

static bool read_place(AmberReader *reader, ShaderPipelineArguments *arguments) {
    size_t set = 0, binding = 0;
    if (!amber_expect(reader, "DESCRIPTOR_SET") ||
        !amber_read_count(reader, "a set", 0, UINT32_MAX, &set) ||
        !amber_expect(reader, "BINDING") ||
        !amber_read_count(reader, "a binding", 0, UINT32_MAX, &binding))
        return false;
    VEC_EACH (argument, arguments) {
        argument->place.set = (unsigned)set;
        argument->place.binding = (unsigned)binding;
        argument->place.element = (unsigned)(argument - arguments->items);
    }
    return true;
}

// Each option has a number for each buffer. A range of -1 is all the rest.
static bool read_window(AmberReader *reader, ShaderPipelineArguments *arguments) {
    bool is_dynamic = arguments->items[0].place.is_dynamic;
    if (is_dynamic && !amber_expect(reader, "OFFSET"))
        return false;
    VEC_EACH (argument, arguments)
        if (is_dynamic &&
            !amber_read_count(reader, "an offset", 0, UINT32_MAX, &argument->place.dynamic_offset))
            return false;
    bool has_offset = amber_accept(reader, "DESCRIPTOR_OFFSET");
    VEC_EACH (argument, arguments)
        if (has_offset && !amber_read_count(reader, "an offset", 0, UINT32_MAX, &argument->offset))
            return false;
    bool has_range = amber_accept(reader, "DESCRIPTOR_RANGE");
    VEC_EACH (argument, arguments) {
        if (has_range && str_is(amber_peek(reader).text, "-1"))
            amber_take(reader);
        else if (has_range && !amber_read_count(reader, "a range", 1, UINT32_MAX, &argument->size))
            return false;
    }
    return true;
}

static const struct {
    const char *name;
    ResourceKind kind;
    bool is_dynamic;
} binding_kinds[] = {
    {"storage", RESOURCE_STORAGE_BUFFER},
    {"uniform", RESOURCE_UNIFORM_BUFFER},
    {"storage_dynamic", RESOURCE_STORAGE_BUFFER, true},
    {"uniform_dynamic", RESOURCE_UNIFORM_BUFFER, true},
    {"storage_texel_buffer", RESOURCE_STORAGE_TEXELS},
    {"uniform_texel_buffer", RESOURCE_UNIFORM_TEXELS},
    {"storage_image", RESOURCE_STORAGE_IMAGE},
    {"sampled_image", RESOURCE_SAMPLED_IMAGE},
    {"combined_image_sampler", RESOURCE_COMBINED_IMAGE},
};

// After AS.
static bool read_binding_kind(AmberReader *reader, ShaderPipelineArgument *argument) {
    AmberToken token = amber_take(reader);
    for (size_t i = 0; i < COUNT_OF(binding_kinds); i++) {
        *argument = (ShaderPipelineArgument){
            ARGUMENT_MEMORY, binding_kinds[i].kind, {.is_dynamic = binding_kinds[i].is_dynamic}};
        if (amber_is(token, binding_kinds[i].name))
            return argument->resource != RESOURCE_COMBINED_IMAGE ||
                   (amber_expect(reader, "SAMPLER") &&
                    amber_use_sampler(reader, &argument->sampler));
    }
    if (words_has_str(WORDS("color", "depth_stencil", "resolve"), token.text))
        return amber_lack(reader, "graphics: BIND BUFFER AS %.*s", STR_ARG(token.text));
    return amber_unexpected(reader, token, "a kind of binding, such as storage or uniform");
}

static bool bind_push_constants(AmberReader *reader, ShaderPipeline *pipeline,
                                AmberBuffer *buffer) {
    VEC_EACH (argument, &pipeline->arguments)
        if (argument->kind == ARGUMENT_BYTES)
            return amber_error(reader, "the pipeline has push constants already");
    buffer->is_on_host = true;
    ShaderPipelineArgument push = {ARGUMENT_BYTES, .buffer = buffer->plan->root};
    return set_arguments(reader, pipeline, (ShaderPipelineArguments){&push, 1});
}

static void note_sampled(AmberReader *reader, const AmberBuffer *buffer, ResourceKind kind) {
    unsigned type = buffer->shape.type;
    unsigned dimensions = type == IMAGE_TYPE_3D ? 3 : type == IMAGE_TYPE_2D ? 2 : 1;
    if ((kind == RESOURCE_SAMPLED_IMAGE || kind == RESOURCE_COMBINED_IMAGE) &&
        dimensions > reader->deepest_image)
        reader->deepest_image = dimensions;
}

static bool bind_buffers(AmberReader *reader, ShaderPipeline *pipeline, bool is_array) {
    VEC(AmberBuffer *) buffers = {0};
    ShaderPipelineArguments arguments = {0};
    ShaderPipelineArgument argument;
    size_t level = 0;
    do {
        AmberBuffer *buffer = amber_find_buffer(reader);
        if (!buffer)
            return false;
        VEC_PUSH(reader->arena, &buffers, buffer);
    } while (is_array && !amber_is(amber_peek(reader), "AS"));
    if (!amber_expect(reader, "AS"))
        return false;
    if (amber_accept(reader, "push_constant"))
        return bind_push_constants(reader, pipeline, buffers.items[0]);
    if (!read_binding_kind(reader, &argument))
        return false;
    VEC_EACH (buffer, &buffers) {
        if (!amber_use_buffer(reader, *buffer, argument.resource, &argument.buffer))
            return false;
        note_sampled(reader, *buffer, argument.resource);
        VEC_PUSH(reader->arena, &arguments, argument);
    }
    if (!read_place(reader, &arguments) ||
        (argument.resource <= RESOURCE_UNIFORM_BUFFER && !read_window(reader, &arguments)))
        return false;
    if (buffers.items[0]->is_image && amber_accept(reader, "BASE_MIP_LEVEL") &&
        !amber_read_count(reader, "a level", 0, 0, &level))
        return false;
    return set_arguments(reader, pipeline, arguments);
}

static bool bind_samplers(AmberReader *reader, ShaderPipeline *pipeline, bool is_array) {
    ShaderPipelineArguments arguments = {0};
    do {
        ShaderPipelineArgument argument = {ARGUMENT_MEMORY, RESOURCE_SAMPLER};
        if (!amber_use_sampler(reader, &argument.sampler))
            return false;
        VEC_PUSH(reader->arena, &arguments, argument);
    } while (is_array && !amber_is(amber_peek(reader), "DESCRIPTOR_SET"));
    return read_place(reader, &arguments) && set_arguments(reader, pipeline, arguments);
}

static bool read_bind(AmberReader *reader, AmberPipeline *pipeline) {
    size_t choice = 0;
    return amber_read_choice(reader, WORDS("BUFFER", "BUFFER_ARRAY", "SAMPLER", "SAMPLER_ARRAY"),
                             &choice) &&
           (choice < 2 ? bind_buffers : bind_samplers)(reader, &pipeline->fixed, choice % 2);
}

static bool read_setting(AmberReader *reader, AmberPipeline *pipeline, AmberToken keyword) {
    if (amber_is(keyword, "ATTACH"))
        return read_attach(reader, pipeline);
    if (amber_is(keyword, "BIND"))
        return read_bind(reader, pipeline);
    if (amber_is(keyword, "SUBGROUP"))
        return read_subgroup(reader, pipeline);
    if (words_has_str(WORDS("SHADER_OPTIMIZATION", "COMPILE_OPTIONS", "SET", "FRAMEBUFFER_SIZE",
                            "VIEWPORT", "VERTEX_DATA", "INDEX_DATA", "POLYGON_MODE", "DEPTH",
                            "STENCIL", "BLEND", "PATCH_CONTROL_POINTS"),
                      keyword.text))
        return amber_lack(reader, "%.*s in a pipeline", STR_ARG(keyword.text));
    return amber_unexpected(reader, keyword, "ATTACH, BIND, SUBGROUP or END");
}

static bool read_body(AmberReader *reader, AmberPipeline *pipeline) {
    LaunchPlan *launch = &pipeline->launch;
    if (!amber_expect_end_of_line(reader))
        return false;
    for (AmberToken token; !amber_is(token = amber_take_past_lines(reader), "END");)
        if (!read_setting(reader, pipeline, token) || !amber_expect_end_of_line(reader))
            return false;
    if (!pipeline->shader)
        return amber_error(reader, "the pipeline has no shader; ATTACH one");
    pipeline->fixed.build = amber_build_shader(reader, pipeline->shader, launch->kernel);
    launch->pipeline = &pipeline->fixed;
    VEC_EACH (argument, &pipeline->fixed.arguments)
        if (argument->kind == ARGUMENT_MEMORY && argument->resource != RESOURCE_SAMPLER)
            places_add(reader->arena, &launch->taken,
                       reader->section.buffers.items[argument->buffer]->root);
    return amber_expect_end_of_line(reader);
}

static AmberPipeline *declare(AmberReader *reader) {
    const char *name = NULL;
    return amber_declare(reader, &reader->pipelines, "pipeline", sizeof(AmberPipeline), &name);
}

bool amber_read_pipeline(AmberReader *reader) {
    size_t kind = 0;
    if (!amber_read_choice(reader, WORDS("compute", "graphics", "raytracing"), &kind))
        return false;
    if (kind)
        return amber_lack(reader, "%s pipelines", kind == 1 ? "graphics" : "ray tracing");
    AmberPipeline *pipeline = declare(reader);
    if (pipeline)
        pipeline->launch.kernel = "main";
    return pipeline && read_body(reader, pipeline);
}

// As in Amber, it inherits neither push constants nor samplers.
bool amber_read_derived_pipeline(AmberReader *reader) {
    AmberPipeline *pipeline = declare(reader);
    const AmberPipeline *parent = pipeline && amber_expect(reader, "FROM")
                                      ? amber_find(reader, &reader->pipelines, "pipeline")
                                      : NULL;
    if (!parent)
        return false;
    if (parent == pipeline)
        return amber_error(reader, "a pipeline cannot derive from itself");
    *pipeline = (AmberPipeline){parent->shader, {parent->launch.kernel}, parent->fixed};
    pipeline->fixed.arguments = (ShaderPipelineArguments){0};
    VEC_EACH (argument, &parent->fixed.arguments)
        if (argument->kind != ARGUMENT_BYTES && argument->resource != RESOURCE_SAMPLER)
            VEC_PUSH(reader->arena, &pipeline->fixed.arguments, *argument);
    return read_body(reader, pipeline);
}

bool amber_find_launch(AmberReader *reader, LaunchPlan *launch) {
    const AmberPipeline *pipeline = amber_find(reader, &reader->pipelines, "pipeline");
    if (pipeline)
        *launch = pipeline->launch;
    return pipeline;
}
