// What the files share that turn a syntax tree into a graph.
#pragma once

#include "mutate/flow/flow.h"

// A part of a function that is carried out as a whole or not at all.
typedef struct Frame {
    Vertex runs;      // whether it is
    Vertex runs_more; // whether it is when it should not be, which can make its accesses stray
    const Node *node; // NULL for a function's two
} Frame;

// The frames that every function starts with. A `return` cuts the second short.
enum { FRAME_CALL, FRAME_BODY };

// The result of an expression. If it can be assigned to, it has a variable or an address.
typedef struct Evaluated {
    Vertex value;
    Variable *variable;
    Vertex address;
    Vertex index; // what chose the part of the variable
} Evaluated;

// Arguments beyond these share the last.
enum { INDIRECT_PARAMETERS = 8 };

// Stands between every call through a variable and every function that may be meant.
typedef struct Switchboard {
    Vertex values[INDIRECT_PARAMETERS], addresses[INDIRECT_PARAMETERS];
    Vertex self, result, runs, runs_more;
    bool has_callers, has_callees;
} Switchboard;

typedef struct Walker {
    Unit *unit;
    Flow *flow;
    FlowGraph *graph;
    Function *function;
    VEC(Frame) frames;
    int doubts; // how many of the statements around this one the compiler may see otherwise
    Variables variables; // all that have a vertex
    Map mentioned;       // the structs that the code names
    Extents extents;     // all code that is in reach
    Switchboard switchboard;
    Vertex exposed;                     // what code that we cannot follow can read and write
    Vertex unknown_memory;              // where its own pointers lead
    Vertex memories[HOME_CONSTANT + 1]; // the one vertex of each home from HOME_DYNAMIC on
    bool has_unknown_call;
} Walker;

// places.c
Vertex walker_join(Walker *walker, Vertex one, LinkKind kind, Vertex other);
Frame walker_open(Walker *walker, const Node *node);
void walker_close(Walker *walker);
// Makes `vertex` depend on whether the frames from `depth` on are carried out.
void walker_guard(Walker *walker, size_t depth, Vertex vertex);
// Whether this point is reached must not change, or only at that risk.
void walker_warn_runs(Walker *walker, MutantRisk risk);
// Reaching this point more often has that risk. `access` may be NULL.
void walker_warn_more(Walker *walker, MutantRisk risk, const Node *access);
void walker_expose(Walker *walker, Vertex vertex);
// Code that we cannot follow runs here.
void walker_lose_track(Walker *walker);
Vertex walker_vertex_of(Walker *walker, Variable *variable);
Vertex walker_address_of(Walker *walker, Evaluated term);
// A term for what `address` points to, with no value yet.
Evaluated walker_follow(Walker *walker, Vertex address, const Node *access);
Vertex walker_read(Walker *walker, Evaluated term);
void walker_write(Walker *walker, Evaluated term, Vertex value);

// computations.c
Evaluated walk_expression(Walker *walker, Node *node);
// The same where the result is copied, which in a shader takes the elements of an array.
Vertex walk_copy(Walker *walker, Node *node);

// invocations.c
void walker_reach(Walker *walker, Function *function);
// Lets calls through variables reach the functions of that name.
void walker_pass(Walker *walker, Str name);
void walker_pass_function(Walker *walker, Function *function);

// Links a call of whatever functions of the source have that name, as for an operator or a
// constructor. False if there are none.
bool walker_call_named(Walker *walker, Str name, Evaluated object, const Evaluated *arguments,
                       size_t count, Vertex result);
Evaluated walk_call(Walker *walker, Node *call);

// obstacles.c
// Does nothing for NULL.
void walker_obstruct(Walker *walker, const char *obstacle);
// A type that we cannot see may be a reference, or have operators.
void walker_check_type(Walker *walker, ValueType type);
// Brings the declaration of a struct, an alias or a global variable of that name into reach.
void walker_mention(Walker *walker, Str word);
// True if the statement only computes its outputs from its inputs.
bool walker_check_assembly(Walker *walker, const Node *node);
// Call it once all that is in reach has been parsed.
void walker_check_extents(Walker *walker);

// control.c
void walk_function(Walker *walker, Function *function);

// launches.c
// Links the kernels' parameters to the script's buffers, and those to later launches.
void walker_launch(Walker *walker, Words kernels, const LaunchScript *script);
