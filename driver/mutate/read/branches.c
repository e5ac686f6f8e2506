#include "mutate/read/branches.h"

#include "mutate/read/precedence.h"

enum { MOST_DEPTH = 100 };

// Names that a compiler, its built-in headers or the system's may define.
static const char RESERVED[] = "_* cl_* CL_* CLK_* GL_* VULKAN CUDA* CU_* CUB_* NV_* HIP_* FP_* "
                               "FLT_* DBL_* HALF_* M_* INT_* UINT_* CHAR_* INFINITY NAN NULL";
static const char NEVER_DEFINED[] = "_MSC_VER _WIN32 _WIN64 __APPLE__ __HIP* __MUSA* __CUDACC__ "
                                    "__CUDA_ARCH__ __OPENCL_VERSION__ __OPENCL_C_VERSION__";

typedef struct Number {
    bool is_known;
    int64_t value;
} Number;

typedef struct Reader {
    const BranchFacts *facts;
    Lexemes code;
    size_t at;
    int depth;
} Reader;

Taken branches_defined(const BranchFacts *facts, Str name) {
    const Definition *definition = map_get(&facts->definitions->by_name, name);
    if (definition && definition->is_uncertain)
        return TAKEN_MAYBE;
    if (definition)
        return definition->is_removed ? TAKEN_NEVER : TAKEN_ALWAYS;
    if (names_have(facts->dialect->defined, name))
        return TAKEN_ALWAYS;
    if (names_have(NEVER_DEFINED, name))
        return TAKEN_NEVER;
    return facts->misses_header || names_have(RESERVED, name) ? TAKEN_MAYBE : TAKEN_NEVER;
}

static Number combine(Str mark, Number left, Number right) {
    if (str_is(mark, "&&") || str_is(mark, "||")) {
        bool decisive = str_is(mark, "||");
        if ((left.is_known && !!left.value == decisive) ||
            (right.is_known && !!right.value == decisive))
            return (Number){true, decisive};
        return (Number){left.is_known && right.is_known, !decisive};
    }
    // Larger numbers could overflow, or be unsigned.
    int64_t a = left.value, b = right.value;
    if (!left.is_known || !right.is_known || llabs(a) > INT32_MAX || llabs(b) > INT32_MAX)
        return (Number){0};
    bool can_shift = a >= 0 && b >= 0 && b < 32;
    const struct {
        const char *mark;
        Number result;
    } results[] = {
        {"+", {true, a + b}},
        {"-", {true, a - b}},
        {"*", {true, a * b}},
        {"/", {b != 0, b ? a / b : 0}},
        {"%", {b != 0, b ? a % b : 0}},
        {"<<", {can_shift, can_shift ? a << b : 0}},
        {">>", {can_shift, can_shift ? a >> b : 0}},
        {"&", {true, a & b}},
        {"|", {true, a | b}},
        {"^", {true, a ^ b}},
        {"<", {true, a < b}},
        {">", {true, a > b}},
        {"<=", {true, a <= b}},
        {">=", {true, a >= b}},
        {"==", {true, a == b}},
        {"!=", {true, a != b}},
    };
    for (size_t at = 0; at < sizeof results / sizeof *results; at++)
        if (str_is(mark, results[at].mark))
            return results[at].result;
    return (Number){0};
}

static Number read_binary(Reader *reader, int lowest);

static Number read_operand(Reader *reader) {
    const Lexeme *next = lexemes_at(&reader->code, reader->at++);
    if (next->kind == TOKEN_NUMBER) {
        uint64_t value = strtoull(str_dup(reader->facts->definitions->arena, next->text), NULL, 0);
        return (Number){value <= INT32_MAX, (int64_t)(value & INT32_MAX)};
    }
    if (next->kind == TOKEN_WORD && str_is(next->text, "true"))
        return (Number){true, 1};
    if (next->kind == TOKEN_WORD)
        return (Number){branches_defined(reader->facts, next->text) == TAKEN_NEVER, 0};
    bool is_group = str_is(next->text, "(");
    if (!is_group && !names_have("! - +", next->text))
        return (Number){0};
    Number inner = read_binary(reader, is_group ? 1 : PRECEDENCE_UNARY);
    inner.is_known &= !is_group || lexemes_is(&reader->code, reader->at++, ")");
    if (str_is(next->text, "!"))
        inner.value = !inner.value;
    else if (str_is(next->text, "-"))
        inner.value = -inner.value;
    return inner;
}

static Number read_binary(Reader *reader, int lowest) {
    if (reader->depth >= MOST_DEPTH)
        return (Number){0};
    reader->depth++;
    Number left = read_operand(reader);
    for (Str mark; precedence_of(mark = lexemes_at(&reader->code, reader->at)->text) >= lowest;) {
        reader->at++;
        left = combine(mark, left, read_binary(reader, precedence_of(mark) + 1));
    }
    reader->depth--;
    return left;
}

// Replaces each `defined NAME`, which has to be done before macros are.
static Lexemes answer_questions(const BranchFacts *facts, Lexemes condition) {
    static const Lexeme answers[] = {[TAKEN_NEVER] = {{"0", 1}, TOKEN_NUMBER},
                                     [TAKEN_ALWAYS] = {{"1", 1}, TOKEN_NUMBER},
                                     [TAKEN_MAYBE] = {{"?", 1}, TOKEN_MARK}};
    Lexemes answered = {0};
    for (size_t at = 0; at < condition.count; at++) {
        Lexeme next = condition.items[at];
        const Definition *definition = definitions_find(facts->definitions, next.text);
        if (str_is(next.text, "defined")) {
            bool has_brackets = lexemes_is(&condition, at + 1, "(");
            Str name = lexemes_at(&condition, at + 1 + has_brackets)->text;
            next = answers[branches_defined(facts, name)];
            at += has_brackets ? 3 : 1;
        } else if (definition && definition->is_uncertain) {
            next = answers[TAKEN_MAYBE];
        }
        VEC_PUSH(facts->definitions->arena, &answered, next);
    }
    return answered;
}

Taken branches_decide(const BranchFacts *facts, Lexemes condition) {
    Reader reader = {facts};
    facts->definitions->used_uncertain = false;
    definitions_expand(facts->definitions, answer_questions(facts, condition), &reader.code);
    Number result = read_binary(&reader, 1);
    if (!result.is_known || reader.at != reader.code.count || facts->definitions->used_uncertain)
        return TAKEN_MAYBE;
    return result.value ? TAKEN_ALWAYS : TAKEN_NEVER;
}
