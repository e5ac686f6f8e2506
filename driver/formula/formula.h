// The C-like expressions of launch scripts, as parsed.
#pragma once

#include "base/bounds.h"
#include "base/map.h"
#include "formula/operations.h"
#include "formula/scanner.h"

typedef enum FormulaKind {
    FORMULA_NUMBER,
    FORMULA_LOOP,    // a FOR's name; `place` says which
    FORMULA_DEVICE,  // device.NAME
    FORMULA_LAUNCH,  // launch.NAME
    FORMULA_SIZE,    // sizeof, which the scope answers
    FORMULA_INDEX,   // place 0 is `i`, and the rest count the enclosing reductions
    FORMULA_AXIS,    // `i0`, `i1` and so on; `place` says which
    FORMULA_ELEMENT, // of the buffer in `place`, as it is now; the operands are its subscripts
    FORMULA_INITIAL, // the same, as it was declared
    FORMULA_CAST,    // to the type in `name`
    FORMULA_BITS,    // as_TYPE: the same bits, read as the type in `name`
    FORMULA_OPERATION,
    FORMULA_CHOICE,    // condition, then, else
    FORMULA_REDUCTION, // from, to, term; its index is in `place`
    FORMULA_RANDOM,    // low, high, seed
    FORMULA_NORMAL,    // mean, deviation, seed
} FormulaKind;

typedef enum Reduction {
    REDUCE_SUM,
    REDUCE_PROD,
    REDUCE_MAX,
    REDUCE_MIN,
    REDUCE_ARGMAX,
    REDUCE_ARGMIN,
    REDUCTION_COUNT,
} Reduction;
extern const char *const reduction_names[REDUCTION_COUNT];

typedef struct Formula Formula;
struct Formula {
    FormulaKind kind;
    int depth;
    bool uses_launch;
    bool spells_nan;    // it has the word `nan`, or makes a value of bits
    bool is_on_purpose; // an element written as now(x), so its present value is meant
    Number number;
    const char *name;
    size_t place;
    const Operation *operation;
    const Formula *operands[MAX_RANK]; // NULL after the last
    Reduction reduction;
};
typedef VEC(const Formula *) Formulas;

// A buffer that expressions may name.
typedef struct BufferName {
    size_t place;
    bool initial_is_used;
    bool is_watched; // a check needs to know which launches change it
    bool is_number;  // it has one element, which its bare name stands for
} BufferName;

typedef struct FormulaParser FormulaParser;
struct FormulaParser {
    Arena *arena;
    Scanner scanner;
    Words loops;    // the FOR names
    Map buffers;    // to BufferName
    bool has_index; // `i` means something here
    // Optional. Gets each name first, and is true if it has parsed what starts with that name.
    // After a diagnostic it leaves the formula NULL.
    bool (*extension)(FormulaParser *, Str name, const Formula **formula);

    Words indices; // of the reductions being parsed
    int nesting;
    size_t nodes;
};

// Parses one expression and stops before whatever cannot continue it. NULL after a diagnostic.
const Formula *formula_parse(FormulaParser *parser);
// The same within another, whose limits it counts towards.
const Formula *formula_parse_part(FormulaParser *parser);
const Formula *formula_of_number(Arena *arena, Number number);
// The buffer of this name, or NULL after a diagnostic.
BufferName *formula_find_buffer(FormulaParser *parser, Str name);
// The next token, or all the words of a type such as `unsigned long long`.
Str formula_take_name(Arena *arena, Scanner *scanner);
// Whether the name is a type, or a FOR's name, which may stand for one.
bool formula_names_type(const FormulaParser *parser, Str name);
// Whether `name(` starts a call or a cast.
bool formula_names_function(const FormulaParser *parser, Str name);
// Whether the name is a constant or a FOR's name.
bool formula_names_number(const FormulaParser *parser, Str name);
// Whether an expression can start with the token.
bool formula_can_start(const FormulaParser *parser, Str token);
// Reports an unknown name of some sort, with the nearest known one. False.
bool formula_unknown(FormulaParser *parser, const char *sort, Str name, Words known);
