// The sections and keys of a piglit test. Each [test] becomes buffers, a launch and expectations.
#include "launch/piglit/piglit.h"

#include "base/bounds.h"
#include "base/path.h"
#include "launch/piglit/piglit_args.h"
#include "launch/piglit/piglit_needs.h"
#include "launch/stages.h"
#include "os/file.h"

#include <errno.h>

typedef enum Place { IN_NOTHING = 0, IN_CONFIG = 1, IN_TEST = 2, IN_EITHER = 3 } Place;

typedef struct Sizes {
    bool is_null;
    uint64_t along[3];
} Sizes;

typedef VEC(PiglitArg) PiglitArgs;

// What a [test] says. [config] gives the defaults.
typedef struct Settings {
    Loc loc;
    Clause name, kernel;
    int64_t dimensions;
    Sizes global, local, offset;
    bool must_differ;
    PiglitArgs inputs, outputs;
} Settings;

typedef struct Reader {
    Arena *arena;
    Diag *diag;
    LaunchScript *script;
    Str rest;
    Loc loc; // of the last line taken
    Place place;
    bool has_config;
    int programs; // how many the file defines
    PiglitNeeds needs;
    Clause source_file, binary_file;
    Settings settings, defaults;
} Reader;

static bool set_text(Reader *reader, Clause value, void *field) {
    (void)reader;
    *(Clause *)field = value;
    return true;
}

static bool set_words(Reader *reader, Clause value, void *field) {
    *(Words *)field = words_split(reader->arena, value.text, " \t");
    return true;
}

static bool set_truth(Reader *reader, Clause value, void *field) {
    return piglit_truth(value.text, field) ||
           diag_error(reader->diag, value.loc, "expected true or false, not '%s'", value.text.ptr);
}

static bool set_count(Reader *reader, Clause value, void *field) {
    int64_t *count = field;
    return (str_to_int(value.text, count) && *count >= 0 && *count <= INT32_MAX) ||
           diag_error(reader->diag, value.loc, "expected a number, not '%s'", value.text.ptr);
}

static bool set_sizes(Reader *reader, Clause value, void *field) {
    Sizes *sizes = field;
    sizes->is_null = piglit_is_null(value.text);
    Words words = words_split(reader->arena, value.text, " \t");
    bool read = words.count == 3;
    for (size_t axis = 0; read && axis < 3; axis++)
        read = piglit_integer(reader->arena, str_of(words.items[axis]), &sizes->along[axis]);
    return read || sizes->is_null ||
           diag_error(reader->diag, value.loc, "expected three sizes, not '%s'", value.text.ptr);
}

static const PiglitArg *find_arg(const PiglitArgs *args, size_t index) {
    VEC_EACH (arg, args) {
        if (arg->index == index)
            return arg;
    }
    return NULL;
}

static bool add_arg(Reader *reader, Clause value, void *field) {
    PiglitArgs *args = field;
    PiglitArg arg;
    if (!piglit_arg_parse(reader->arena, value, args == &reader->settings.outputs, &arg,
                          reader->diag))
        return false;
    if (find_arg(args, arg.index))
        return diag_error(reader->diag, value.loc, "argument %zu is given twice", arg.index);
    if (arg.unsupported)
        reader->needs.unsupported = arg.unsupported;
    VEC_PUSH(reader->arena, args, arg);
    return true;
}

#define FIELD(name) offsetof(Reader, name)
static const struct {
    const char *name;
    Place places;
    bool (*set)(Reader *, Clause value, void *field);
    size_t offset;
} keys[] = {
    {"arg_in", IN_TEST, add_arg, FIELD(settings.inputs)},
    {"arg_out", IN_TEST, add_arg, FIELD(settings.outputs)},
    {"name", IN_EITHER, set_text, FIELD(settings.name)},
    {"kernel_name", IN_EITHER, set_text, FIELD(settings.kernel)},
    {"dimensions", IN_EITHER, set_count, FIELD(settings.dimensions)},
    {"global_size", IN_EITHER, set_sizes, FIELD(settings.global)},
    {"local_size", IN_EITHER, set_sizes, FIELD(settings.local)},
    {"global_offset", IN_EITHER, set_sizes, FIELD(settings.offset)},
    {"expect_test_fail", IN_EITHER, set_truth, FIELD(settings.must_differ)},
    {"clc_version_min", IN_CONFIG, set_count, FIELD(needs.version_min)},
    {"clc_version_max", IN_CONFIG, set_count, FIELD(needs.version_max)},
    {"platform_regex", IN_CONFIG, set_text, FIELD(needs.platform_regex)},
    {"device_regex", IN_CONFIG, set_text, FIELD(needs.device_regex)},
    {"require_platform_extensions", IN_CONFIG, set_words, FIELD(needs.platform_extensions)},
    {"require_device_extensions", IN_CONFIG, set_words, FIELD(needs.device_extensions)},
    {"need_image_support", IN_CONFIG, set_truth, FIELD(needs.images)},
    {"build_options", IN_CONFIG, set_words, FIELD(needs.options)},
    {"expect_build_fail", IN_CONFIG, set_truth, FIELD(needs.build_fails)},
    {"program_source_file", IN_CONFIG, set_text, FIELD(source_file)},
    {"program_binary_file", IN_CONFIG, set_text, FIELD(binary_file)},
};

static bool set_key(Reader *reader, Str key, Clause value) {
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        if (keys[i].places & reader->place && str_is(key, keys[i].name))
            return keys[i].set(reader, value, (char *)reader + keys[i].offset);
    }
    if (reader->place == IN_NOTHING)
        return diag_error(reader->diag, value.loc, "'%.*s' is in no section", STR_ARG(key));
    Words known = {0};
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        if (keys[i].places & reader->place)
            VEC_PUSH(reader->arena, &known, keys[i].name);
    }
    FormulaParser reporter = {reader->arena, {.loc = value.loc, reader->diag}};
    return formula_unknown(&reporter, reader->place == IN_TEST ? "[test] key" : "[config] key", key,
                           known);
}

static Directive *add_directive(Reader *reader, Section *section, DirectiveKind kind, Loc loc) {
    VEC_PUSH(reader->arena, &section->directives, (Directive){0});
    Directive *directive = VEC_LAST(&section->directives);
    directive->kind = kind;
    directive->loc = loc;
    return directive;
}

// An output with no input starts as poison.
static bool add_operand(Reader *reader, Section *section, LaunchPlan *launch) {
    const Settings *test = &reader->settings;
    size_t index = launch->operands.count;
    const PiglitArg *input = find_arg(&test->inputs, index);
    const PiglitArg *output = find_arg(&test->outputs, index), *arg = input ? input : output;
    if (!arg)
        return diag_error(reader->diag, test->loc, "argument %zu is not given", index);
    if (input && output) {
        if (input->operand.kind != OPERAND_BUFFER || input->size != output->size ||
            input->buffer.image || output->buffer.image)
            return diag_error(reader->diag, output->loc,
                              "argument %zu is in and out, so both must be buffers of one size",
                              index);
        if (strcmp(input->buffer.type.name, output->buffer.type.name) != 0)
            reader->needs.unsupported = "buffers that go in as one type and come out as another";
    }
    Operand operand = arg->operand;
    if (operand.kind == OPERAND_BUFFER) {
        BufferPlan *buffer = ARENA_NEW(reader->arena, BufferPlan);
        add_directive(reader, section, DIRECTIVE_BUFFER, arg->loc)->buffer = buffer;
        *buffer = arg->buffer;
        buffer->name = str_printf(reader->arena, "arg%zu", index);
        buffer->values = input ? input->buffer.values : (Values){VALUES_POISON};
        buffer->use = ARENA_NEW(reader->arena, BufferName);
        buffer->loc = arg->loc;
        buffer->storage = buffer->image ? STORAGE_IMAGE : STORAGE_MEMORY;
        operand.buffer = buffer->root = buffer->use->place = section->buffers.count;
        VEC_PUSH(reader->arena, &section->buffers, buffer);
        VEC_PUSH(reader->arena, &launch->taken, operand.buffer);
    }
    VEC_PUSH(reader->arena, &launch->operands, operand);
    return true;
}

static Formulas sizes_of(Reader *reader, const Sizes *sizes) {
    Formulas formulas = {0};
    for (int axis = 0; !sizes->is_null && axis < reader->settings.dimensions; axis++)
        VEC_PUSH(reader->arena, &formulas, piglit_count(reader->arena, sizes->along[axis]));
    return formulas;
}

static size_t count_args(const PiglitArgs *args, size_t at_least) {
    VEC_EACH (arg, args)
        at_least = arg->index < at_least ? at_least : arg->index + 1;
    return at_least;
}

static size_t group_size(const Sizes *local) {
    size_t size = 1;
    for (int axis = 0; axis < 3 && !local->is_null; axis++) {
        if (local->along[axis] && __builtin_mul_overflow(size, local->along[axis], &size))
            return SIZE_MAX;
    }
    return size;
}

static bool finish_test(Reader *reader) {
    const Settings *test = &reader->settings;
    if (!test->kernel.text.len || piglit_is_null(test->kernel.text))
        return diag_error(reader->diag, test->loc, "the test has no kernel_name");
    if (test->dimensions < 1 || test->dimensions > 3 || test->global.is_null)
        return diag_error(reader->diag, test->loc,
                          "a test needs a global_size in 1 to 3 dimensions");
    Section section = {test->name.text.ptr, .needs_group = group_size(&test->local),
                       .is_lax = true};
    LaunchPlan launch = {
        test->kernel.text.ptr, .local_rule = test->local.is_null ? LOCAL_BY_DEVICE : LOCAL_GIVEN,
        .global = sizes_of(reader, &test->global), .local = sizes_of(reader, &test->local),
        .offset = sizes_of(reader, &test->offset)};
    for (size_t left = count_args(&test->inputs, count_args(&test->outputs, 0)); left; left--) {
        if (!add_operand(reader, &section, &launch))
            return false;
    }
    add_directive(reader, &section, DIRECTIVE_LAUNCH, test->loc)->launch = launch;
    VEC_EACH (output, &test->outputs) {
        BUG_UNLESS(output->index < launch.operands.count);
        CheckPlan expect = output->expect;
        expect.buffer = launch.operands.items[output->index].buffer;
        expect.values = output->buffer.values;
        expect.must_differ = test->must_differ;
        add_directive(reader, &section, DIRECTIVE_EXPECT, output->loc)->check = expect;
    }
    stages_assign(reader->arena, &section);
    VEC_PUSH(reader->arena, &reader->script->sections, section);
    return true;
}

static bool finish_section(Reader *reader) {
    Place place = reader->place;
    reader->place = IN_NOTHING;
    if (place == IN_CONFIG) {
        if (!piglit_is_null(reader->settings.kernel.text))
            reader->script->required_kernel = reader->settings.kernel;
        reader->defaults = reader->settings;
        reader->defaults.name = (Clause){0};
    }
    return place != IN_TEST || finish_test(reader);
}

static bool is_heading(Str line, Str *name) {
    line = str_trim(line);
    *name = str_trim(str_slice(line, 1, line.len - 1));
    return str_starts(line, STR("[")) && str_ends(line, STR("]")) && token_is_name(*name);
}

// Takes the lines up to the next heading. Earlier lines become blank lines, so that the compiler's
// line numbers match the file's.
static Str take_program(Reader *reader) {
    Buf text = {0};
    for (int line = 0; line < reader->loc.line; line++)
        buf_putc(&text, '\n');
    Str ahead = reader->rest, line, name;
    for (; str_next_line(&ahead, &line) && !is_heading(line, &name); reader->rest = ahead) {
        reader->loc.line++;
        buf_add(&text, line);
        buf_putc(&text, '\n');
    }
    reader->programs++;
    return buf_finish(&text, reader->arena);
}

static bool start_section(Reader *reader, Str name) {
    Diag *diag = reader->diag;
    if (!finish_section(reader))
        return false;
    if (str_is(name, "config")) {
        if (reader->has_config)
            return diag_error(diag, reader->loc, "there is a [config] section already");
        reader->has_config = true;
        reader->place = IN_CONFIG;
    } else if (str_is(name, "test")) {
        if (!reader->has_config || reader->needs.build_fails)
            return diag_error(diag, reader->loc, "a [test] must follow a [config] that builds");
        reader->settings = reader->defaults;
        reader->settings.loc = reader->loc;
        reader->place = IN_TEST;
    } else if (str_is(name, "program source")) {
        reader->script->source = take_program(reader);
    } else if (str_is(name, "program binary")) {
        take_program(reader);
        reader->needs.unsupported = "[program binary]";
    } else {
        return diag_error(diag, reader->loc, "unknown section [%.*s]", STR_ARG(name));
    }
    return true;
}

// The next line without its remark.
static bool take_line(Reader *reader, Str *line) {
    Str remark;
    if (!str_next_line(&reader->rest, line))
        return false;
    reader->loc.line++;
    str_cut(*line, '#', line, &remark);
    *line = str_trim_right(*line);
    return true;
}

static Clause take_value(Reader *reader, Str piece) {
    Loc loc = reader->loc;
    Buf text = {0};
    for (bool more = true; more;) {
        more = str_ends(piece, STR("\\"));
        buf_add(&text, str_slice(piece, 0, piece.len - more));
        more = more && take_line(reader, &piece);
    }
    Clause value = {str_copy(reader->arena, str_trim(buf_str(&text))), loc};
    buf_release(&text);
    return value;
}

static bool read_config(Reader *reader) {
    for (Str line, name, value; take_line(reader, &line);) {
        if (!line.len)
            continue;
        if (is_heading(line, &name)) {
            if (!start_section(reader, name))
                return false;
        } else if (!str_cut(line, ':', &name, &value) || !str_trim(value).len) {
            return diag_error(reader->diag, reader->loc, "expected [section] or key: value");
        } else if (!set_key(reader, str_trim(name), take_value(reader, value))) {
            return false;
        }
    }
    return finish_section(reader) &&
           (reader->has_config ||
            diag_error(reader->diag, (Loc){reader->loc.file, 1}, "there is no [config] section"));
}

// Narrows the reader to what lies between the first `/*!` and the last `!*/`.
static bool find_block(Reader *reader) {
    size_t start = str_find(reader->rest, STR("/*!"));
    if (start == STR_NONE)
        return false;
    for (size_t at = 0; at < start; at++)
        reader->loc.line += reader->rest.ptr[at] == '\n';
    reader->rest = str_from(reader->rest, start + 3);
    Str block = reader->rest;
    while (block.len && !str_ends(block, STR("!*/")))
        block.len--;
    if (block.len)
        reader->rest.len = block.len - 3;
    // Doxygen's comments open the same way. A [config] that is never closed is still read, or its
    // tests would pass unrun.
    return block.len || str_has(reader->rest, STR("[config]"));
}

static bool read_source_file(Reader *reader) {
    LaunchScript *script = reader->script;
    const char *folder = path_folder(reader->arena, script->path);
    script->source_path = path_join(reader->arena, folder, reader->source_file.text.ptr);
    if (!file_read_text(reader->arena, script->source_path, MAX_SOURCE_BYTES, &script->source,
                        NULL))
        return diag_error(reader->diag, reader->source_file.loc, "cannot read %s: %s",
                          script->source_path, strerror(errno));
    return true;
}

static bool read_test(Arena *arena, LaunchScript *script, Diag *diag) {
    Reader *reader = ARENA_NEW(arena, Reader);
    *reader = (Reader){arena, diag, script, script->source, {script->path}};
    reader->settings = (Settings){.dimensions = 1, {false, {1, 1, 1}}, {false, {1, 1, 1}}, {true}};
    script->details = &reader->needs;
    // A source file with no block only has to build.
    bool is_source = !str_ends(str_of(script->path), STR(".program_test"));
    if ((!is_source || find_block(reader)) && !read_config(reader))
        return false;
    if (reader->binary_file.text.len)
        reader->needs.unsupported = "program_binary_file";
    bool names_source = !is_source && reader->source_file.text.len;
    if (reader->programs + is_source + names_source + (reader->binary_file.text.len > 0) != 1)
        return diag_error(diag, (Loc){script->path, 1}, "the test must define exactly one program");
    return !names_source || read_source_file(reader);
}

const ScriptFormat piglit_format = {
    .name = "piglit",
    .read = read_test,
    .admit = piglit_admit,
    .adjust_build = piglit_adjust_build,
    .may_only_build = true,
};
