// What the parser makes of a preprocessed source. It knows just enough of C++ to follow values
// through a kernel. What it cannot read becomes a NODE_OPAQUE, and is never an error.
#pragma once

#include "mutate/read/preprocess.h"

// A point in the flow of values; see flow/dependences.h. 0 is none.
typedef uint32_t Vertex;

typedef struct ValueType {
    BaseType base;
    Str name;       // of a type that is not built in
    int dimensions; // of an array, which are taken off before `pointers` are
    int pointers;
    bool is_reference; // also a shader's `out` parameter
    bool is_volatile;
} ValueType;

typedef enum Home {
    HOME_PRIVATE,
    HOME_SHARED,   // other threads see it
    HOME_DYNAMIC,  // `extern __shared__`: all of these are one memory
    HOME_WRITABLE, // a shader's buffer or image
    HOME_READABLE, // the same, but it can only be read
    HOME_CONSTANT, // a shader's push constants
} Home;

typedef struct Node Node;
typedef struct Function Function;
typedef VEC(Node *) Nodes;

typedef struct Variable {
    Str name;
    ValueType type;
    Home home;
    const Function *owner;    // NULL for a global one
    size_t semantic;          // the index of a lexeme such as SV_GroupID, or 0
    Str binding;              // of a shader's buffer, as written
    VEC(size_t) initializers; // where those of a global one start
    Nodes values;             // and what they are, once it is used
    const Node *first_value;  // of a local one
    bool is_const;
    bool is_member;         // a static one of a struct
    bool is_pinned;         // a type depends on it, or code that was not read
    Vertex vertex, address; // set by the analysis of flow, as `depth` is
    size_t depth;           // how many frames of control were open where it was declared
} Variable;
typedef VEC(Variable *) Variables;

typedef enum NodeKind {
    NODE_OPAQUE,
    NODE_LITERAL, // also `sizeof x`
    NODE_NAME,
    NODE_GROUP, // in parentheses
    NODE_PREFIX,
    NODE_POSTFIX,
    NODE_BINARY, // also a comma
    NODE_ASSIGNMENT,
    NODE_CHOICE,
    NODE_CALL, // the callee, and then the arguments
    NODE_SUBSCRIPT,
    NODE_MEMBER,
    NODE_CAST, // any number of operands, as in `float4(a, b, c, d)`
    NODE_LIST,
    NODE_LAMBDA,
    NODE_BLOCK,
    NODE_DECLARATIONS, // of NODE_DECLARATIONs, each with a value or none
    NODE_DECLARATION,
    NODE_EXPRESSION,
    NODE_IF,     // a condition, a statement, and perhaps another
    NODE_LOOP,   // see LOOP_START
    NODE_SWITCH, // a value and a statement
    NODE_JUMP,   // return, break, continue or goto
    NODE_ASSEMBLY,
} NodeKind;

// The parts of a loop. Those that are left out are empty blocks.
enum { LOOP_START, LOOP_CONDITION, LOOP_STEP, LOOP_BODY };

struct Node {
    NodeKind kind;
    size_t first, last; // lexemes
    size_t mark;        // the lexeme of its operator or keyword; the last word of a name
    Nodes parts;
    const Node *parent;
    int height;
    ValueType type;
    Variable *variable; // that it names or declares
    Function *lambda;
    bool is_backward; // of a goto
    bool has_effects; // it assigns or calls

    // Set by the analysis of flow.
    const struct Intrinsic *intrinsic;
    Vertex value;   // what it computes or assigns
    Vertex runs;    // whether a statement or a condition is carried out
    Vertex repeats; // how often a loop or a backward goto is
};

struct Function {
    Str name;  // with the operator, as in "operator+"
    Str scope; // the innermost namespace or struct, or no text
    bool is_member, is_kernel, is_for_device, is_for_host, is_constexpr;
    bool is_explicit, returns_reference;
    size_t first, open, brace, last; // lexemes: `open` is its `(`, or 0, and `brace` its `{`
    const Function *outer;           // of a lambda

    // Set once it is parsed.
    Variables parameters;
    Variable *self;
    Node *body;
    bool has_goto;
    Words unread_calls; // by types, as in `float x[size(4)]`, or by opaque code
    Words passed;       // the functions among the arguments of templates

    // Set by the analysis of flow.
    bool is_reached, is_indirect;
    bool is_implicit; // it may also be called where the graph does not show it
    Vertex result, runs, runs_more;
    VEC(Function *) callees;
};
typedef VEC(Function *) Functions;

// A run of lexemes.
typedef struct Extent {
    size_t first, last;
} Extent;
typedef VEC(Extent) Extents;

typedef struct Unit {
    Arena *arena;
    const Dialect *dialect;
    Str source;
    Preprocessed code;
    Functions functions;   // all that have a body, but for lambdas
    Map functions_by_name; // to Functions
    Map globals;           // to a Variable
    Map types;             // to a ValueType: structs, aliases, and the parameters of templates
    Map fields;            // to a ValueType: the members of all structs
    Map declarations;      // to Extents: of each struct, alias and global variable
    Map scopes;            // the names of namespaces and structs
    Map template_values;   // the parameters of templates that are no types
} Unit;

// Finds the functions, types and global variables. It leaves bodies and initialisers unread.
void ast_outline(Unit *unit);
// Reads a function's parameters and body, unless that has been done.
void ast_read_function(Unit *unit, Function *function);
// Fills a global variable's `values`.
void ast_read_values(Unit *unit, Variable *variable);

// Parentheses around either do not count.
bool ast_have_same_text(const Unit *unit, const Node *one, const Node *other);
// The instructions of an `asm` statement, with blanks for `\n` and `\t`.
Str ast_assembly_text(const Unit *unit, const Node *assembly);
// Whether a word of an `asm` statement's text is in a list, as names_have takes one.
bool ast_assembly_has(const Unit *unit, const Node *assembly, const char *words);
// Whether a loop is `do ... while (0)`.
bool ast_runs_once(const Unit *unit, const Node *loop);

static inline Str ast_text(const Unit *unit, size_t lexeme) {
    return lexemes_at(&unit->code.lexemes, lexeme)->text;
}

// Whether its operator, keyword or name is in a list, as names_have takes one.
static inline bool ast_is(const Unit *unit, const Node *node, const char *marks) {
    return names_have(marks, ast_text(unit, node->mark));
}

static inline const Node *ast_ungrouped(const Node *node) {
    while (node->kind == NODE_GROUP)
        node = node->parts.items[0];
    return node;
}

static inline bool ast_is_address(ValueType type) {
    return type.dimensions || type.pointers;
}

// Whether it is surely one number.
static inline bool ast_is_scalar(ValueType type) {
    return !ast_is_address(type) && (type.base == BASE_INTEGER || type.base == BASE_REAL);
}
