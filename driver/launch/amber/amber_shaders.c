#include "launch/amber/amber_shaders.h"

#include "base/path.h"

#include <stdlib.h>

typedef enum Language { GLSL, HLSL, ASSEMBLY, HEX, BINARY, OPENCL_C, LANGUAGE_COUNT } Language;

static const char *language_names[LANGUAGE_COUNT] = {"GLSL",      "HLSL",      "SPIRV-ASM",
                                                     "SPIRV-HEX", "SPIRV-BIN", "OPENCL-C"};
static const char *const suffixes[LANGUAGE_COUNT] = {".comp", ".hlsl", ".spvasm", ".spv", ".spv"};

// What a TARGET_ENV means to a compiler, which takes two versions. The first is the default.
static const struct {
    const char *name, *api, *spirv;
} targets[] = {
    {"spv1.0", "1.0", "1.0"},    {"spv1.1", "1.1", "1.1"},    {"spv1.2", "1.1", "1.2"},
    {"spv1.3", "1.1", "1.3"},    {"spv1.4", "1.2", "1.4"},    {"spv1.5", "1.2", "1.5"},
    {"spv1.6", "1.3", "1.6"},    {"vulkan1.0", "1.0", "1.0"}, {"vulkan1.1", "1.1", "1.3"},
    {"vulkan1.2", "1.2", "1.5"}, {"vulkan1.3", "1.3", "1.6"}, {"vulkan1.1spv1.4", "1.1", "1.4"},
};

static bool read_stage(AmberReader *reader, bool *is_multi) {
    Words stages = WORDS("compute", "multi", "vertex", "fragment", "geometry",
                         "tessellation_evaluation", "tessellation_control", "ray_generation",
                         "any_hit", "closest_hit", "miss", "intersection", "callable");
    enum { FIRST_OF_GRAPHICS = 2, FIRST_OF_RAYS = 7 };
    size_t stage = 0;
    if (!amber_read_choice(reader, stages, &stage))
        return false;
    *is_multi = stage == 1;
    return stage < FIRST_OF_GRAPHICS ||
           amber_lack(reader, "%s: SHADER %s", stage < FIRST_OF_RAYS ? "graphics" : "ray tracing",
                      stages.items[stage]);
}

static bool read_name(AmberReader *reader, const char *what, Str *name) {
    AmberToken token = amber_take(reader);
    *name = token.text;
    return token.kind == AMBER_WORD || token.kind == AMBER_STRING ||
           amber_unexpected(reader, token, what);
}

static bool read_target(AmberReader *reader, Language language, Words *options) {
    Arena *arena = reader->arena;
    Str name = str_of(targets[0].name);
    if (amber_accept(reader, "TARGET_ENV") && !read_name(reader, "a target environment", &name))
        return false;
    for (size_t i = 0; i < COUNT_OF(targets); i++) {
        if (!str_is(name, targets[i].name))
            continue;
        if (language == ASSEMBLY) {
            VEC_PUSH(arena, options, "--target-env");
            VEC_PUSH(arena, options, targets[i].name);
        } else if (language < ASSEMBLY) {
            VEC_PUSH(arena, options, str_printf(arena, "--target-env=vulkan%s", targets[i].api));
            VEC_PUSH(arena, options, str_printf(arena, "--target-spv=spv%s", targets[i].spirv));
        }
        return true;
    }
    return amber_error(reader, "unknown TARGET_ENV '%.*s'; write one such as spv1.3 or vulkan1.2",
                       STR_ARG(name));
}

static Str virtual_path(AmberReader *reader, Str name) {
    Str path = str_replace(reader->arena, name, STR("\\"), STR("/"));
    return str_of(path_clean(reader->arena, path.ptr));
}

bool amber_read_virtual_file(AmberReader *reader) {
    Clause *file = ARENA_NEW(reader->arena, Clause);
    Str name = {0};
    if (!read_name(reader, "a path", &name))
        return false;
    name = virtual_path(reader, name);
    if (map_get(&reader->virtual_files, name))
        return amber_error(reader, "there is already a VIRTUAL_FILE called '%s'", name.ptr);
    map_put(reader->arena, &reader->virtual_files, name, file);
    return amber_read_block(reader, file);
}

static bool read_source(AmberReader *reader, Language language, Clause *source) {
    Str name = {0};
    bool is_virtual = amber_accept(reader, "VIRTUAL_FILE");
    if (!is_virtual && !amber_accept(reader, "FILE"))
        return amber_read_block(reader, source);
    if (!read_name(reader, "a path", &name))
        return false;
    const Clause *file = map_get(&reader->virtual_files, virtual_path(reader, name));
    if (is_virtual && !file)
        return amber_error(reader, "no VIRTUAL_FILE is called '%.*s'", STR_ARG(name));
    *source = is_virtual ? *file : (Clause){.loc.line = 1};
    return (is_virtual ||
            amber_read_file(reader, name, language != BINARY, &source->loc.file, &source->text)) &&
           amber_expect_end_of_line(reader);
}

// Blank lines make the compiler's line numbers the script's. They follow a #version, before which
// OpenGL ES allows nothing.
static Str in_its_place(Arena *arena, Clause source) {
    Str before = {0}, line, rest = source.text;
    Buf text = {0};
    if (str_starts(str_trim_left(rest), STR("#version")))
        while (str_next_line(&rest, &line) && !str_trim(line).len)
            continue;
    before = str_slice(source.text, 0, source.text.len - rest.len);
    buf_add(&text, before);
    for (int number = 1; number < source.loc.line; number++)
        buf_putc(&text, '\n');
    buf_add(&text, rest);
    return buf_finish(&text, arena);
}

static bool decode_hex(AmberReader *reader, Clause source, Str *binary) {
    enum { LONGEST_BYTE = 4 };
    char *bytes = arena_alloc(reader->arena, source.text.len);
    *binary = (Str){bytes, 0};
    for (Str word; str_next_word(&source.text, &word);) {
        char text[LONGEST_BYTE + 1] = {0}, *end = NULL;
        memcpy(text, word.ptr, word.len < LONGEST_BYTE ? word.len : LONGEST_BYTE);
        unsigned long byte = strtoul(text, &end, 16);
        if ((size_t)(end - text) != word.len || byte > UINT8_MAX)
            return diag_error(reader->diag, source.loc, "'%.*s' is no byte in hexadecimal",
                              STR_ARG(word));
        bytes[binary->len++] = (char)byte;
    }
    return true;
}

bool amber_read_shader(AmberReader *reader) {
    const char *name = NULL;
    bool is_multi = false;
    size_t language = 0;
    Clause source = {0};
    AmberShader *shader =
        read_stage(reader, &is_multi)
            ? amber_declare(reader, &reader->shaders, "shader", sizeof *shader, &name)
            : NULL;
    if (!shader || !amber_read_choice(reader, (Words){language_names, LANGUAGE_COUNT}, &language))
        return false;
    if (language == OPENCL_C)
        return amber_lack(reader, "OPENCL-C shaders");
    *shader = (AmberShader){name, is_multi, {.suffix = suffixes[language]}};
    if (!read_target(reader, (Language)language, &shader->build.options) ||
        !read_source(reader, (Language)language, &source))
        return false;
    if (!str_trim(source.text).len)
        return amber_error(reader, "the shader %s is empty", name);
    // A script binds a register by its own number, and this keeps the preset from moving it.
    if (language == HLSL)
        VEC_PUSH(reader->arena, &shader->build.options, "-fhlsl-iomap");
    if (language == HLSL && reader->virtual_files.entries.count &&
        str_has(source.text, STR("#include")))
        return amber_lack(reader, "#include of a VIRTUAL_FILE");
    size_t size = source.text.len + (size_t)source.loc.line;
    if (size > MAX_AMBER_BYTES - reader->made_bytes)
        return amber_error(reader, "the script's data is past the limit of %zu MiB",
                           MAX_AMBER_BYTES / MIB);
    reader->made_bytes += size;
    shader->build.path = source.loc.file;
    shader->build.source = language < HEX ? in_its_place(reader->arena, source) : source.text;
    return language != HEX || decode_hex(reader, source, &shader->build.source);
}

size_t amber_build_shader(AmberReader *reader, AmberShader *shader, const char *entry_point) {
    KernelBuilds *builds = &reader->script->builds;
    if (!shader->place) {
        VEC_PUSH(reader->arena, builds, shader->build);
        shader->place = builds->count;
    }
    words_add_once(reader->arena, &builds->items[shader->place - 1].kernels, entry_point);
    return shader->place - 1;
}
