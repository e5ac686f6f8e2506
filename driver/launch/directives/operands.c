#include "launch/directives/operands.h"

static bool check_passable(Reader *reader, const BufferPlan *plan, bool is_address) {
    const BufferPlan *root = reader->section.buffers.items[plan->root];
    if (plan->storage == STORAGE_HOST)
        return refuse(reader, "%s is a LET, which stays on the host; copy it into a BUFFER",
                      plan->name);
    if (root->storage == STORAGE_VARIABLE)
        return refuse(reader, "%s is a SYMBOL, which kernels reach by its name", root->name);
    if (plan->image && is_address)
        return refuse(reader, "%s is an image, and has no address", plan->name);
    if (plan->storage == STORAGE_PART && !plan->image && !is_address)
        return refuse(reader, "%s is spread over the structs of %s; pass %s, or &%s[0]", plan->name,
                      root->name, root->name, plan->name);
    return true;
}

static bool take_buffer(Reader *reader, OperandKind kind, bool is_address, Operand *operand) {
    const BufferPlan *plan = reader_buffer(reader);
    if (!plan || !check_passable(reader, plan, is_address))
        return false;
    *operand = (Operand){kind, plan->use->place};
    places_add(reader->arena, &reader->named, plan->root);
    return true;
}

static const BufferPlan *plan_of(const Reader *reader, const Operand *operand) {
    return reader->section.buffers.items[operand->buffer];
}

static bool read_pointer(Reader *reader, Operand *operand) {
    bool is_address = scanner_accept(reader->scanner, "&");
    if (!take_buffer(reader, OPERAND_BUFFER, is_address, operand))
        return false;
    return !is_address ||
           (reader_subscripts(reader, &operand->items) &&
            (operand->items.count ||
             refuse(reader, "& takes an element, as in &%s[16]", plan_of(reader, operand)->name)));
}

bool operands_read_address(Reader *reader, Operand *operand) {
    return read_pointer(reader, operand) && check_passable(reader, plan_of(reader, operand), true);
}

// After `texture(` or `surface(`.
static bool read_image_use(Reader *reader, OperandKind kind, Operand *operand) {
    if (!take_buffer(reader, kind, false, operand))
        return false;
    if (!plan_of(reader, operand)->image)
        return refuse(reader, "%s is no IMAGE", plan_of(reader, operand)->name);
    if (kind == OPERAND_TEXTURE && scanner_accept(reader->scanner, ",")) {
        const Operand *sampler = map_get(&reader->objects, scanner_peek(reader->scanner));
        if (!sampler || sampler->kind != OPERAND_SAMPLER)
            return scanner_unexpected(reader->scanner, "the name of a SAMPLER");
        scanner_take(reader->scanner);
        operand->sampler = sampler->sampler;
    }
    return scanner_expect(reader->scanner, ")");
}

static void take_object(Reader *reader, const Operand *object, Operand *operand) {
    scanner_take(reader->scanner);
    *operand = *object;
    if (!object->tensor_map)
        return;
    places_add(reader->arena, &reader->named,
               reader->section.buffers.items[object->tensor_map->buffer]->root);
    VEC_APPEND(reader->arena, &reader->seen, &object->tensor_map->formulas);
}

// Reads an argument that is not a value. `found` is false if something else comes next.
static bool read_reference(Reader *reader, Operand *operand, bool *found) {
    Scanner *scanner = reader->scanner;
    Str token = scanner_peek(scanner), second = scanner_peek_second(scanner);
    const BufferName *buffer = map_get(&reader->formulas.buffers, token);
    const Operand *object = map_get(&reader->objects, token);
    *found = true;
    if (str_is(token, "&") ||
        (buffer && !buffer->is_number && !str_is(second, "[") && !str_is(second, "(")))
        return read_pointer(reader, operand);
    if (reader_accept_call(scanner, "texture"))
        return read_image_use(reader, OPERAND_TEXTURE, operand);
    if (reader_accept_call(scanner, "surface"))
        return read_image_use(reader, OPERAND_SURFACE, operand);
    if (object)
        take_object(reader, object, operand);
    else if (scanner_accept(scanner, "null") || scanner_accept(scanner, "NULL") ||
             scanner_accept(scanner, "nullptr"))
        operand->kind = OPERAND_NULL;
    else
        *found = false;
    return true;
}

static ItemKind item_kind_of(const Reader *reader, const Operand *operand) {
    if (operand->kind == OPERAND_BUFFER)
        return plan_of(reader, operand)->image ? ITEM_TEXTURE : ITEM_POINTER;
    if (operand->kind == OPERAND_TEXTURE || operand->kind == OPERAND_SURFACE)
        return ITEM_TEXTURE;
    return operand->kind == OPERAND_TENSOR_MAP ? ITEM_TENSOR_MAP : ITEM_NUMBER;
}

static bool read_handle(Reader *reader, ItemKind kind, Values *values) {
    static const char *const wanted[] = {[ITEM_POINTER] = "a buffer, &x[k] or null",
                                         [ITEM_TEXTURE] = "an image",
                                         [ITEM_TENSOR_MAP] = "the name of a TENSORMAP"};
    Scanner start = *reader->scanner;
    Operand operand = {0};
    bool found = false;
    if (!read_reference(reader, &operand, &found))
        return false;
    if (!found && token_is_name(scanner_peek(&start)) &&
        !formula_find_buffer(&reader->formulas, scanner_peek(&start)))
        return false;
    if (!found || (operand.kind != OPERAND_NULL && item_kind_of(reader, &operand) != kind))
        return scanner_unexpected(&start, wanted[kind]);
    if (kind == ITEM_POINTER && operand.kind == OPERAND_BUFFER && !reader->is_trial)
        reader->section.buffers.items[plan_of(reader, &operand)->root]->is_addressed = true;
    VEC_PUSH(reader->arena, &values->handles, operand);
    return true;
}

static bool read_handles(Reader *reader, ItemKind kind, Values *values) {
    values->kind = VALUES_HANDLES;
    bool is_list = scanner_accept(reader->scanner, "{");
    do {
        if (!read_handle(reader, kind, values))
            return false;
    } while (is_list && scanner_accept(reader->scanner, ","));
    return !is_list || scanner_expect(reader->scanner, "}");
}

static bool read_numbers(Reader *reader, Values *values) {
    Scanner *scanner = reader->scanner;
    if (reader_accept_call(scanner, "file")) {
        Str name = reader_unquote(scanner_peek(scanner));
        if (!name.len)
            return scanner_unexpected(scanner, "a file's name in double quotes");
        *values = (Values){VALUES_FILE, .file = str_dup(reader->arena, name)};
        scanner_take(scanner);
        return scanner_expect(scanner, ")");
    }
    values->kind = scanner_accept(scanner, "{") ? VALUES_LIST : VALUES_FORMULA;
    return values->kind == VALUES_LIST ? reader_list(reader, &values->items)
                                       : reader_add_formula(reader, &values->items);
}

static bool read_members(Reader *reader, const StructPlan *record, const char *prefix,
                         Values *values);

static bool read_leaf(Reader *reader, const StructPlan *record, size_t leaf, Values *values) {
    Initializer initializer = {leaf};
    ItemKind kind = record->leaves.items[leaf].kind;
    VEC_EACH (earlier, &values->members)
        if (earlier->leaf == leaf)
            return refuse(reader, ".%s is given twice", record->leaves.items[leaf].path);
    if (!(kind == ITEM_NUMBER ? read_numbers(reader, &initializer.values)
                              : read_handles(reader, kind, &initializer.values)))
        return false;
    VEC_PUSH(reader->arena, &values->members, initializer);
    return true;
}

// `.name = values`, where the name may be that of a struct inside.
static bool read_member(Reader *reader, const StructPlan *record, const char *prefix,
                        Values *values) {
    Scanner *scanner = reader->scanner;
    Str name = scanner_peek(scanner);
    if (!str_skip(&name, STR(".")) || !token_is_name(name))
        return scanner_unexpected(
            scanner, str_printf(reader->arena, "a member, as in '.%s = ...',",
                                record->members.count ? record->members.items[0].name : "x"));
    scanner_take(scanner);
    if (!scanner_expect(scanner, "="))
        return false;
    const char *path = str_printf(reader->arena, "%s%.*s", prefix, STR_ARG(name));
    const char *inner = str_printf(reader->arena, "%s.", path);
    Words known = {0};
    VEC_EACH (leaf, &record->leaves) {
        if (strcmp(leaf->path, path) == 0)
            return read_leaf(reader, record, (size_t)(leaf - record->leaves.items), values);
        if (str_starts(str_of(leaf->path), str_of(inner)))
            return read_members(reader, record, inner, values);
        VEC_PUSH(reader->arena, &known, leaf->path);
    }
    return formula_unknown(&reader->formulas,
                           str_printf(reader->arena, "member of %s", record->name), str_of(path),
                           known);
}

// The braces may follow the struct's name.
static bool read_members(Reader *reader, const StructPlan *record, const char *prefix,
                         Values *values) {
    Scanner *scanner = reader->scanner;
    values->kind = VALUES_MEMBERS;
    if (map_get(&reader->structs, scanner_peek(scanner)))
        scanner_take(scanner);
    if (!scanner_accept(scanner, "{"))
        return scanner_unexpected(scanner, "the values of a struct, as in '{.n = 1}',");
    while (!scanner_accept(scanner, "}")) {
        if (!read_member(reader, record, prefix, values))
            return false;
        if (!scanner_accept(scanner, ",") && !str_is(scanner_peek(scanner), "}"))
            return scanner_unexpected(scanner, "',' or '}'");
    }
    return true;
}

bool operands_read_values(Reader *reader, ItemKind kind, const StructPlan *record, Values *values) {
    reader->formulas.has_index = true;
    bool read = kind == ITEM_NUMBER   ? read_numbers(reader, values)
                : kind == ITEM_STRUCT ? read_members(reader, record, "", values)
                                      : read_handles(reader, kind, values);
    reader->formulas.has_index = false;
    return read;
}

bool operands_read_argument(Reader *reader, Operand *operand) {
    Scanner *scanner = reader->scanner;
    Str token = scanner_peek(scanner), second = scanner_peek_second(scanner);
    const StructPlan *record = map_get(&reader->structs, token);
    ElementType type;
    bool found = false;
    if (record && str_is(second, "{")) {
        *operand = (Operand){OPERAND_STRUCT, .record = record};
        return operands_read_values(reader, ITEM_STRUCT, record, &operand->members);
    }
    if (token_is_name(token) && str_is(second, "{"))
        return refuse(reader, "no STRUCT: declares '%.*s'", STR_ARG(token));
    bool read = read_reference(reader, operand, &found);
    if (found)
        return read;
    if (!map_get(&reader->functions, token) && reader_accept_call(scanner, "bytes")) {
        read = read_pointer(reader, operand) && scanner_expect(scanner, ")");
        operand->is_raw = true;
        return read;
    }
    if (reader_accept_call(scanner, "local")) {
        operand->kind = OPERAND_LOCAL;
        return reader_add_formula(reader, &operand->items) && scanner_expect(scanner, ")");
    }
    if (element_type_parse(token, false, &type) && type.width > 1) {
        *operand = (Operand){OPERAND_TYPED, .type = str_dup(reader->arena, scanner_take(scanner))};
        return scanner_expect(scanner, "(") && reader_add_formulas(reader, &operand->items) &&
               scanner_expect(scanner, ")");
    }
    operand->kind = OPERAND_VALUE;
    if (!scanner_accept(scanner, "{"))
        return reader_add_formula(reader, &operand->items);
    if (str_starts(second, STR(".")) && !token_is_number(second))
        return refuse(reader, "a struct argument starts with the name of its STRUCT: name{.n = 1}");
    if (!scanner_accept(scanner, "}"))
        return reader_list(reader, &operand->items);
    operand->kind = OPERAND_ZEROS;
    return true;
}
