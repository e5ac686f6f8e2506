// The statements of a script, and what it needs of the device.
#include "launch/amber/amber.h"

#include "launch/amber/amber_commands.h"
#include "launch/amber/amber_features.h"
#include "launch/amber/amber_pipelines.h"
#include "launch/amber/amber_probes.h"
#include "launch/amber/amber_samplers.h"
#include "launch/amber/amber_shaders.h"

#include <ctype.h>

static bool add_need(AmberReader *reader, const char *keyword, const char *name,
                     const char *feature) {
    if (reader->needs->features.count == MAX_AMBER_NAMES)
        return amber_error(reader, "the script is past the limit of %d features and extensions",
                           MAX_AMBER_NAMES);
    VEC_PUSH(reader->arena, &reader->needs->features,
             (AmberNeed){feature, str_printf(reader->arena, "%s %s", keyword, name)});
    return amber_expect_end_of_line(reader);
}

// Amber writes the name of the bit's structure before it, which our features leave out.
static bool read_bit(AmberReader *reader, const char *keyword,
                     bool (*check)(AmberReader *, const char *)) {
    const char *name = NULL;
    if (!amber_read_word(reader, "a name", &name) || !check(reader, name))
        return false;
    Str bit = str_of(name), group;
    // A worker's device serves many tests, and this one would hide their stray accesses.
    if (str_is(bit, "robustBufferAccess"))
        return amber_lack(reader, "%s %s", keyword, name);
    if (str_skip(&bit, STR("SubgroupSupportedOperations.")) && bit.len)
        return add_need(reader, keyword, name,
                        str_printf(reader->arena, "subgroup%c%s", toupper((unsigned char)*bit.ptr),
                                   bit.ptr + 1));
    if (str_skip(&bit, STR("SubgroupSupportedStages.")))
        return str_is(bit, "compute") ? add_need(reader, keyword, name, "subgroupBasic")
                                      : amber_lack(reader, "graphics: %s %s", keyword, name);
    return add_need(reader, keyword, name, str_cut(bit, '.', &group, &bit) ? bit.ptr : name);
}

static bool read_feature(AmberReader *reader) {
    return read_bit(reader, "DEVICE_FEATURE", amber_check_feature);
}

static bool read_property(AmberReader *reader) {
    return read_bit(reader, "DEVICE_PROPERTY", amber_check_property);
}

static bool read_device_extension(AmberReader *reader) {
    const char *name = NULL;
    return amber_read_word(reader, "the name of an extension", &name) &&
           add_need(reader, "DEVICE_EXTENSION", name, name);
}

// This one is part of Vulkan 1.1, and is the only one that a compute pipeline has a use for.
static bool read_instance_extension(AmberReader *reader) {
    const char *name = NULL;
    return amber_read_word(reader, "the name of an extension", &name) &&
           (strcmp(name, "VK_KHR_get_physical_device_properties2") == 0 ||
            amber_lack(reader, "INSTANCE_EXTENSION %s", name)) &&
           amber_expect_end_of_line(reader);
}

// The test's own timeout applies in its place.
static bool read_fence_timeout(AmberReader *reader) {
    size_t milliseconds = 0;
    return amber_expect(reader, "ENGINE_DATA") && amber_expect(reader, "fence_timeout_ms") &&
           amber_read_count(reader, "a time", 0, UINT32_MAX, &milliseconds) &&
           amber_expect_end_of_line(reader);
}

static const struct {
    const char *keyword;
    bool (*read)(AmberReader *);
    const char *part_of; // for one that we lack
} statements[] = {
    {"BUFFER", amber_read_buffer},
    {"IMAGE", amber_read_image},
    {"SAMPLER", amber_read_sampler},
    {"STRUCT", amber_read_struct},
    {"SHADER", amber_read_shader},
    {"VIRTUAL_FILE", amber_read_virtual_file},
    {"PIPELINE", amber_read_pipeline},
    {"DERIVE_PIPELINE", amber_read_derived_pipeline},
    {"RUN", amber_read_run},
    {"EXPECT", amber_read_expect},
    {"COPY", amber_read_copy},
    {"REPEAT", amber_read_repeat},
    {"DEVICE_FEATURE", read_feature},
    {"DEVICE_PROPERTY", read_property},
    {"DEVICE_EXTENSION", read_device_extension},
    {"INSTANCE_EXTENSION", read_instance_extension},
    {"SET", read_fence_timeout},
    {"CLEAR", .part_of = "graphics"},
    {"CLEAR_COLOR", .part_of = "graphics"},
    {"CLEAR_DEPTH", .part_of = "graphics"},
    {"CLEAR_STENCIL", .part_of = "graphics"},
    {"ACCELERATION_STRUCTURE", .part_of = "ray tracing"},
};

static bool read_statement(AmberReader *reader, AmberToken keyword) {
    for (size_t i = 0; i < COUNT_OF(statements); i++)
        if (amber_is(keyword, statements[i].keyword))
            return statements[i].read
                       ? statements[i].read(reader)
                       : amber_lack(reader, "%s: %s", statements[i].part_of, statements[i].keyword);
    Words known = {0};
    for (size_t i = 0; i < COUNT_OF(statements); i++)
        VEC_PUSH(reader->arena, &known, statements[i].keyword);
    const char *nearest = words_nearest(known, keyword.text);
    amber_unexpected(reader, keyword, "a statement of AmberScript");
    if (nearest)
        diag_hint(reader->diag, "did you mean '%s'?", nearest);
    return false;
}

// Amber takes any other file for VkScript, whose sections have headings in brackets.
static bool check_first_line(AmberReader *reader) {
    if (str_starts(reader->rest, STR("#!amber")))
        return true;
    if (str_starts(reader->rest, STR("[")) || str_has(reader->rest, STR("\n[")))
        return amber_lack(reader, "other language, VkScript");
    return amber_error(reader, "an AmberScript starts with #!amber");
}

static bool read_statements(AmberReader *reader) {
    Section section = {.is_lax = true};
    for (AmberToken token; (token = amber_take_past_lines(reader)).kind != AMBER_END_OF_FILE;)
        if (!read_statement(reader, token))
            return false;
    if (!reader->pipelines.entries.count)
        return amber_lack(reader, "scripts with no pipeline");
    if (!amber_check_samplers(reader) || !amber_declare_buffers(reader, &section))
        return false;
    VEC_APPEND(reader->arena, &section.directives, &reader->section.directives);
    VEC_PUSH(reader->arena, &reader->script->sections, section);
    return true;
}

static bool read_script(Arena *arena, LaunchScript *script, Diag *diag) {
    AmberNeeds *needs = ARENA_NEW(arena, AmberNeeds);
    AmberReader reader = {arena, diag, script, needs, script->source, 1, {script->path, 1}};
    script->details = needs;
    return (check_first_line(&reader) && read_statements(&reader)) || needs->unsupported;
}

static Ending admit(Arena *arena, const LaunchScript *script, const Device *device,
                    const char **reason, Diag *diag) {
    const AmberNeeds *needs = script->details;
    const char *why = needs->unsupported;
    (void)diag;
    VEC_EACH (need, &needs->features)
        if (!why && !features_has(&device->features, str_of(need->feature)))
            why = str_printf(arena, "%s is missing", need->statement);
    if (why)
        *reason = why;
    return why ? ENDED_SELF_SKIPPED : ENDED_PASSED;
}

const ScriptFormat amber_format = {
    .name = "amber",
    .suffix = ".amber",
    .source_suffix = ".comp",
    .read = read_script,
    .admit = admit,
    .check = amber_probe,
    .may_only_build = true,
};
