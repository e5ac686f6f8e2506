// What the grammars of all directives share: the state of the parse, names, lists and options.
#pragma once

#include "launch/model.h"

typedef struct Reader {
    Arena *arena;
    FormulaParser formulas;
    Scanner *scanner; // the one in `formulas`
    LaunchScript *script;
    Section section;
    Map structs;   // to StructPlan
    Map objects;   // samplers and tensor maps, each to the Operand that its name stands for
    Map functions; // see functions.c
    const struct Call *call; // of one of those, whose body is being parsed
    Formulas seen;           // in the current directive
    Places named;            // the whole buffers that its operands name
    bool is_trial;           // the line is only being tried, and may change no earlier plan
} Reader;

// An option after the main part of a directive: NAME=values, NAME=word, or NAME alone.
typedef struct Setting {
    const char *name;
    size_t most; // comma-separated values
    Formulas *values;
    bool *flag;  // set if the option is given. With no `words`, it takes no value
    Words words; // one of which may stand in place of values
    int *choice; // gets its place among them, counted from 1
    bool may_stand_alone;
} Setting;

#define refuse(reader, ...) diag_error((reader)->scanner->diag, (reader)->scanner->loc, __VA_ARGS__)

// Each is false after a diagnostic.
bool reader_formula(Reader *reader, const Formula **formula);
bool reader_add_formula(Reader *reader, Formulas *list);
// One or more, with commas between them.
bool reader_add_formulas(Reader *reader, Formulas *list);
// After the opening brace. Inner braces only group, as around the components of vectors.
bool reader_list(Reader *reader, Formulas *list);
// Any number of `[x]`.
bool reader_subscripts(Reader *reader, Formulas *list);
bool reader_settings(Reader *reader, const Setting *settings, size_t count);
// A name that nothing has yet.
bool reader_new_name(Reader *reader, const char **name);
// The same between any namespaces and template arguments, which `whole` keeps.
bool reader_qualified_name(Reader *reader, const char **name, const char **whole);
// The end of the directive.
bool reader_end(Reader *reader);

// Takes `name(` if that comes next.
bool reader_accept_call(Scanner *scanner, const char *name);
// The text between the quotes, or nothing.
Str reader_unquote(Str token);

// Takes a buffer's name. NULL after a diagnostic.
BufferPlan *reader_buffer(Reader *reader);
// Gives the plan its place, and makes its name known. Its root is itself, unless it is a part.
void reader_declare(Reader *reader, BufferPlan *plan);
