// What the files of the parser share.
#pragma once

#include "mutate/read/ast.h"

// Deeper code is opaque, so that no walk over the tree can overflow the stack.
enum { PARSER_MOST_DEPTH = 250 };

typedef struct Parser {
    Unit *unit;
    size_t at, end;
    bool has_failed;
    int depth;
    Function *function; // the innermost
    Variables visible;  // the local ones, innermost last
    size_t block;       // how many of those are from outside the innermost block
    StrList declared;   // the types and global variables of the declaration that is being read
    Map labels;         // those that have been passed
} Parser;

// What comes before the names in a declaration.
typedef struct Specifiers {
    ValueType type;
    bool has_type, is_resource;
    size_t first, end;
} Specifiers;

// cursor.c
const Lexeme *parser_peek(const Parser *parser, size_t ahead);
// Whether that lexeme is in a list, as names_have takes one.
bool parser_sees(const Parser *parser, size_t ahead, const char *names);
bool parser_accept(Parser *parser, const char *text);
void parser_expect(Parser *parser, const char *text);
// Moves past one lexeme, or past a bracket with all that it holds.
void parser_skip(Parser *parser);
// Moves on to the first of these lexemes outside brackets, or to the end.
void parser_skip_to(Parser *parser, const char *names);
// Moves past `__attribute__((...))`, `[[...]]` and their like.
void parser_skip_attributes(Parser *parser);
// How many lexemes the template's arguments at that `<` take, or 0 if it is a comparison.
size_t parser_measure_angles(const Parser *parser, size_t ahead);
// Notes that types depend on the variables and calls from `first` up to the cursor.
void parser_pin(Parser *parser, size_t first);
// Notes that the analysis cannot follow the code at that lexeme.
void parser_obstruct(Parser *parser, size_t lexeme, const char *obstacle);
// Moves to the end of a default value, which is an obstacle unless it is made of constants.
void parser_skip_default(Parser *parser, const char *ends);
Variable *parser_find(const Parser *parser, Str name);
// Adds a local variable. One of that name in the same block, from another #if branch, is shared.
Variable *parser_declare(Parser *parser, Variable variable);
// A node from `first` up to the cursor.
Node *parser_node(Parser *parser, NodeKind kind, size_t first);
// Adds a part, and makes the node end before the cursor.
void parser_add(Parser *parser, Node *node, Node *part);

// declarators.c
bool parser_sees_type(const Parser *parser, size_t ahead);
bool parser_sees_declaration(const Parser *parser);
Specifiers parse_specifiers(Parser *parser);
bool specifiers_have(const Parser *parser, const Specifiers *specifiers, const char *names);
// The stars, the name, which may be missing, and the dimensions.
Variable parse_declarator(Parser *parser, const Specifiers *specifiers);
// From the `(`.
void parse_parameters(Parser *parser, Function *function);
// Notes whether a function returns a reference, which may be written before or after its name.
void parser_read_result(Parser *parser, Function *function);
// A `typedef` or a `using`, up to its `;`.
void parse_alias(Parser *parser);

// expressions.c
Node *parse_expression(Parser *parser);
// Without commas. It may be a list in braces.
Node *parse_value(Parser *parser);
// A list in parentheses or braces, as parts of `node`.
void parse_arguments(Parser *parser, Node *node);

// statements.c
// From the `{`, in the parser's function.
Node *parse_block(Parser *parser);
