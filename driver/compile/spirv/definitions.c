// SPIR-V defines types and constants before it uses them, so one pass works them all out.
#include "compile/spirv/definitions.h"

#include "base/bounds.h"

// The encodings that OpTypeFloat may name.
enum { ENCODING_BFLOAT16 = 0, ENCODING_E4M3 = 4214, ENCODING_E5M2 = 4215 };
// Larger sizes count as this one, so that sums and products of them cannot overflow.
static const size_t LARGEST_SIZE = UINT32_MAX;

static const Instruction undefined = {SpvOpNop};
static const Type opaque = {TYPE_OPAQUE};

Definition *definitions_get(Definitions *definitions, uint32_t id) {
    Str key = {(const char *)&id, sizeof(id)};
    Definition *definition = map_get(&definitions->by_id, key);
    if (definition)
        return definition;
    definition = ARENA_NEW(definitions->arena, Definition);
    *definition = (Definition){&undefined, .type = &opaque};
    map_put(definitions->arena, &definitions->by_id, str_copy(definitions->arena, key), definition);
    return definition;
}

Definition *definitions_follow(Definitions *definitions, const Definition *from, size_t operand) {
    return definitions_get(definitions, instruction_operand(from->instruction, operand));
}

bool definition_decoration(const Definition *definition, uint32_t decoration, uint32_t *value) {
    VEC_EACH (note, &definition->notes) {
        if (note->opcode != SpvOpDecorate || instruction_operand(note, 1) != decoration)
            continue;
        if (value)
            *value = instruction_operand(note, 2);
        return true;
    }
    return false;
}

static size_t bounded(uint64_t size) {
    return size < LARGEST_SIZE ? size : LARGEST_SIZE;
}

static Type *new_number(Arena *arena, Scalar scalar, size_t count) {
    Type *type = type_of_element(arena, (ElementType){scalar, (unsigned)count, (unsigned)count});
    const char *name = scalar_facts[scalar].name;
    type->name = count > 1 ? str_printf(arena, "%s%zu", name, count) : name;
    type->size = count * scalar_facts[scalar].size;
    return type;
}

static const Type *integer_type(Arena *arena, const Instruction *instruction) {
    bool is_signed = instruction_operand(instruction, 2);
    for (Scalar scalar = SCALAR_CHAR; scalar <= SCALAR_ULONG; scalar++)
        if (8 * scalar_facts[scalar].size == instruction_operand(instruction, 1) &&
            scalar_facts[scalar].is_signed == is_signed)
            return new_number(arena, scalar, 1);
    return &opaque;
}

static const Type *float_type(Arena *arena, const Instruction *instruction) {
    static const struct {
        uint32_t width;
        int64_t encoding;
        Scalar scalar;
    } floats[] = {{16, -1, SCALAR_HALF},
                  {32, -1, SCALAR_FLOAT},
                  {64, -1, SCALAR_DOUBLE},
                  {16, ENCODING_BFLOAT16, SCALAR_BFLOAT16},
                  {8, ENCODING_E4M3, SCALAR_FP8_E4M3},
                  {8, ENCODING_E5M2, SCALAR_FP8_E5M2}};
    int64_t encoding = instruction->count > 2 ? (int64_t)instruction->operands[2] : -1;
    for (size_t i = 0; i < COUNT_OF(floats); i++)
        if (floats[i].width == instruction_operand(instruction, 1) &&
            floats[i].encoding == encoding)
            return new_number(arena, floats[i].scalar, 1);
    return &opaque;
}

static const Type *new_array(Arena *arena, const Type *element, uint64_t count, size_t stride) {
    stride = stride ? stride : element->size;
    return type_new(arena, (Type){TYPE_ARRAY, .count = bounded(count), .element = element,
                                  .size = bounded(bounded(count) * stride), .stride = stride});
}

typedef struct MemberNotes {
    const char *name;
    bool has_offset, is_row_major;
    uint32_t offset, matrix_stride;
} MemberNotes;

// It is the member, and not the type, that says how its matrices lie in memory.
static const Type *place_matrices(Arena *arena, const Type *type, const MemberNotes *notes) {
    if (type->kind != TYPE_ARRAY)
        return type;
    const Type *column = type->element;
    if (column->kind != TYPE_VECTOR)
        return new_array(arena, place_matrices(arena, column, notes), type->count, type->stride);
    if (!notes->is_row_major || type->count < 2 || type->count > MAX_VECTOR_WIDTH)
        return new_array(arena, column, type->count, notes->matrix_stride);
    return new_array(arena, new_number(arena, column->scalar, type->count), column->count,
                     notes->matrix_stride);
}

static MemberNotes *read_member_notes(Arena *arena, const Definition *definition, size_t count) {
    MemberNotes *all = ARENA_ARRAY(arena, MemberNotes, count);
    VEC_EACH (note, &definition->notes) {
        uint32_t member = instruction_operand(note, 1), decoration = instruction_operand(note, 2);
        if (note->opcode == SpvOpDecorate || member >= count)
            continue;
        MemberNotes *notes = &all[member];
        if (note->opcode == SpvOpMemberName) {
            notes->name = instruction_string(note, 2);
        } else if (decoration == SpvDecorationOffset) {
            notes->has_offset = true;
            notes->offset = instruction_operand(note, 3);
        } else if (decoration == SpvDecorationMatrixStride) {
            notes->matrix_stride = instruction_operand(note, 3);
        } else if (decoration == SpvDecorationRowMajor) {
            notes->is_row_major = true;
        }
    }
    return all;
}

// Members with no offsets, as in a work-group's memory, get the least room that they could take.
static const Type *struct_type(Definitions *definitions, Definition *definition) {
    Arena *arena = definitions->arena;
    size_t count = definition->instruction->count ? definition->instruction->count - 1 : 0;
    const MemberNotes *notes = read_member_notes(arena, definition, count);
    Type *type = type_new(arena, (Type){TYPE_STRUCT, definition->name, .is_placed = true});
    for (size_t i = 0; i < count; i++) {
        const Definition *own = definitions_follow(definitions, definition, i + 1);
        StructMember member = {notes[i].name ? notes[i].name : "", own->type,
                               notes[i].has_offset ? notes[i].offset : type->size};
        if (notes[i].matrix_stride)
            member.type = place_matrices(arena, own->type, &notes[i]);
        size_t end = bounded(member.offset + member.type->size);
        type->size = end > type->size ? end : type->size;
        definition->depth = own->depth >= definition->depth ? own->depth + 1 : definition->depth;
        VEC_PUSH(arena, &type->members, member);
    }
    return type;
}

// Structs may already have the type that a forward declaration made, so that one is completed.
static const Type *pointer_type(Arena *arena, Definition *definition, const Type *element) {
    if (!definition->pointer)
        definition->pointer = type_new(arena, (Type){TYPE_POINTER, .size = sizeof(uint64_t)});
    definition->pointer->element = element;
    return definition->pointer;
}

static const Type *composite_type(Definitions *definitions, Definition *definition) {
    Arena *arena = definitions->arena;
    const Instruction *instruction = definition->instruction;
    bool is_pointer = instruction->opcode == SpvOpTypePointer;
    const Definition *part = definitions_follow(definitions, definition, is_pointer ? 2 : 1);
    uint32_t count = instruction_operand(instruction, 2), stride = 0;
    definition->depth = part->depth + 1;
    definition_decoration(definition, SpvDecorationArrayStride, &stride);
    switch (instruction->opcode) {
    case SpvOpTypeVector:
        return part->type->kind == TYPE_SCALAR && count >= 2 && count <= MAX_VECTOR_WIDTH
                   ? new_number(arena, part->type->scalar, count)
                   : &opaque;
    case SpvOpTypeMatrix:
        return new_array(arena, part->type, count, 0);
    case SpvOpTypeArray:
        return new_array(arena, part->type, definitions_follow(definitions, definition, 2)->value,
                         stride);
    case SpvOpTypeRuntimeArray:
        return new_array(arena, part->type, 0, stride);
    default:
        definition->depth = 0;
        return pointer_type(arena, definition, part->type == &opaque ? NULL : part->type);
    }
}

static const Type *make_type(Definitions *definitions, Definition *definition) {
    Arena *arena = definitions->arena;
    switch (definition->instruction->opcode) {
    case SpvOpTypeBool:
        return new_number(arena, SCALAR_UINT, 1);
    case SpvOpTypeInt:
        return integer_type(arena, definition->instruction);
    case SpvOpTypeFloat:
        return float_type(arena, definition->instruction);
    case SpvOpTypeStruct:
        return struct_type(definitions, definition);
    case SpvOpTypeForwardPointer:
        return pointer_type(arena, definition, NULL);
    case SpvOpTypeVector:
    case SpvOpTypeMatrix:
    case SpvOpTypeArray:
    case SpvOpTypeRuntimeArray:
    case SpvOpTypePointer:
        return composite_type(definitions, definition);
    default:
        return &opaque;
    }
}

// Those that sizes are computed with, on 32 bits.
static uint32_t compute(uint32_t opcode, uint32_t a, uint32_t b, uint32_t c) {
    int64_t x = (int32_t)a, y = (int32_t)b;
    // clang-format off
    switch (opcode) {
    case SpvOpSConvert: case SpvOpUConvert: return a;
    case SpvOpSNegate: return 0 - a;
    case SpvOpNot: return ~a;
    case SpvOpIAdd: return a + b;
    case SpvOpISub: return a - b;
    case SpvOpIMul: return a * b;
    case SpvOpUDiv: return b ? a / b : 0;
    case SpvOpSDiv: return b ? (uint32_t)(x / y) : 0;
    case SpvOpUMod: return b ? a % b : 0;
    case SpvOpSRem: return b ? (uint32_t)(x % y) : 0;
    case SpvOpSMod: return b ? (uint32_t)((x % y + y) % y) : 0;
    case SpvOpShiftLeftLogical: return a << b % 32;
    case SpvOpShiftRightLogical: return a >> b % 32;
    case SpvOpShiftRightArithmetic: return (uint32_t)(x >> b % 32);
    case SpvOpBitwiseAnd: case SpvOpLogicalAnd: return a & b;
    case SpvOpBitwiseOr: case SpvOpLogicalOr: return a | b;
    case SpvOpBitwiseXor: return a ^ b;
    case SpvOpLogicalNot: return !a;
    case SpvOpIEqual: case SpvOpLogicalEqual: return a == b;
    case SpvOpINotEqual: case SpvOpLogicalNotEqual: return a != b;
    case SpvOpULessThan: return a < b;
    case SpvOpULessThanEqual: return a <= b;
    case SpvOpUGreaterThan: return a > b;
    case SpvOpUGreaterThanEqual: return a >= b;
    case SpvOpSLessThan: return x < y;
    case SpvOpSLessThanEqual: return x <= y;
    case SpvOpSGreaterThan: return x > y;
    case SpvOpSGreaterThanEqual: return x >= y;
    case SpvOpSelect: return a ? b : c;
    default: return 0;
    }
    // clang-format on
}

static uint64_t operation_value(Definitions *definitions, const Definition *constant) {
    uint32_t opcode = instruction_operand(constant->instruction, 2), operands[3];
    if (opcode == SpvOpCompositeExtract) {
        const Definition *whole = definitions_follow(definitions, constant, 3);
        size_t part = instruction_operand(constant->instruction, 4);
        return definitions_follow(definitions, whole, 2 + part)->value;
    }
    for (size_t i = 0; i < COUNT_OF(operands); i++)
        operands[i] = (uint32_t)definitions_follow(definitions, constant, 3 + i)->value;
    return compute(opcode, operands[0], operands[1], operands[2]);
}

static uint64_t default_value(Definitions *definitions, const Definition *constant) {
    const Instruction *instruction = constant->instruction;
    switch (instruction->opcode) {
    case SpvOpConstantTrue:
    case SpvOpSpecConstantTrue:
        return 1;
    case SpvOpConstant:
    case SpvOpSpecConstant:
        return (uint64_t)instruction_operand(instruction, 3) << 32 |
               instruction_operand(instruction, 2);
    case SpvOpSpecConstantOp:
        return operation_value(definitions, constant);
    default:
        return 0;
    }
}

static void specialise(Definition *constant, const Dispatch *dispatch) {
    uint32_t id = 0;
    if (!dispatch || !definition_decoration(constant, SpvDecorationSpecId, &id))
        return;
    VEC_EACH (argument, &dispatch->arguments) {
        if (argument->kind != ARGUMENT_CONSTANT || argument->place.constant_id != id ||
            argument->size > sizeof(constant->value))
            continue;
        constant->value = 0;
        memcpy(&constant->value, argument->bytes, argument->size);
        if (constant->instruction->opcode != SpvOpSpecConstant)
            constant->value = constant->value != 0;
    }
}

static Definition *define(Definitions *definitions, const Instruction *instruction, size_t id_at) {
    Definition *definition = definitions_get(definitions, instruction_operand(instruction, id_at));
    definition->instruction = instruction;
    return definition;
}

// A decoration of a group is one of each target, or of one member of each.
static void apply_group(Definitions *definitions, const Instruction *instruction) {
    enum { MOST_IN_GROUP = 16 };
    Arena *arena = definitions->arena;
    Instructions notes = definitions_get(definitions, instruction_operand(instruction, 0))->notes;
    bool has_members = instruction->opcode == SpvOpGroupMemberDecorate;
    for (size_t at = 1; at < instruction->count; at += 1 + has_members) {
        Definition *target = definitions_get(definitions, instruction->operands[at]);
        for (size_t i = 0; i < notes.count && i < MOST_IN_GROUP; i++) {
            Instruction note = notes.items[i];
            if (has_members) {
                uint32_t *words = ARENA_ARRAY(arena, uint32_t, 4);
                words[1] = instruction_operand(instruction, at + 1);
                words[2] = instruction_operand(&note, 1);
                words[3] = instruction_operand(&note, 2);
                note = (Instruction){SpvOpMemberDecorate, words, 4};
            }
            VEC_PUSH(arena, &target->notes, note);
        }
    }
}

static void read_global(Definitions *definitions, const Instruction *instruction,
                        const Dispatch *dispatch) {
    Arena *arena = definitions->arena;
    uint32_t opcode = instruction->opcode, first = instruction_operand(instruction, 0);
    if (opcode == SpvOpName && *instruction_string(instruction, 1)) {
        definitions_get(definitions, first)->name = instruction_string(instruction, 1);
    } else if (opcode == SpvOpMemberName || opcode == SpvOpDecorate ||
               opcode == SpvOpMemberDecorate) {
        Definition *target = definitions_get(definitions, first);
        VEC_PUSH(arena, &target->notes, *instruction);
    } else if (opcode == SpvOpGroupDecorate || opcode == SpvOpGroupMemberDecorate) {
        apply_group(definitions, instruction);
    } else if (opcode >= SpvOpTypeVoid && opcode <= SpvOpTypeForwardPointer) {
        Definition *definition = define(definitions, instruction, 0);
        const Type *type = make_type(definitions, definition);
        definition->type = definition->depth > MAX_NESTING ? &opaque : type;
    } else if (opcode >= SpvOpConstantTrue && opcode <= SpvOpSpecConstantOp) {
        Definition *constant = define(definitions, instruction, 1);
        constant->value = default_value(definitions, constant);
        specialise(constant, dispatch);
        VEC_PUSH(arena, &definitions->constants, constant);
    } else if (opcode == SpvOpVariable || opcode == OP_UNTYPED_VARIABLE) {
        Definition *variable = define(definitions, instruction, 1);
        variable->root = variable;
        VEC_PUSH(arena, &definitions->variables, variable);
    }
}

Definitions definitions_read(Arena *arena, const SpirvModule *module, const Dispatch *dispatch) {
    Definitions definitions = {arena};
    bool is_in_code = false;
    VEC_EACH (instruction, &module->instructions) {
        is_in_code |= instruction->opcode == SpvOpFunction;
        if (!is_in_code)
            read_global(&definitions, instruction, dispatch);
        else if (instruction->opcode == SpvOpFunction)
            define(&definitions, instruction, 1);
    }
    return definitions;
}
