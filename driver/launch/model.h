// A parsed launch script. Launch directives, piglit's files and AmberScript are read into this.
#pragma once

#include "formula/formula.h"
#include "launch/build.h"
#include "launch/runtime.h"
#include "model/device.h"

typedef struct Operand Operand;
typedef struct Initializer Initializer;
typedef struct StructPlan StructPlan;
typedef VEC(Operand) Operands;
typedef VEC(size_t) Places;

typedef enum ValuesKind {
    VALUES_POISON,
    VALUES_FORMULA, // one, of the index
    VALUES_LIST,    // one for each scalar
    VALUES_CYCLE,   // a list that repeats
    VALUES_FILE,
    VALUES_NOISE,   // arbitrary bits
    VALUES_MEMBERS, // of a struct; the others are zero
    VALUES_HANDLES, // pointers, textures or tensor maps: one for all elements, or one for each
    VALUES_KEPT,    // those that the program gave its variable
    VALUES_BYTES,   // which repeat; zeros if there are none
} ValuesKind;

typedef struct Values {
    ValuesKind kind;
    Formulas items;
    const char *file; // its name, as written
    VEC(Initializer) members;
    Operands handles;
    Str bytes;
} Values;

struct Initializer {
    size_t leaf;
    Values values;
};

// What an array's elements are. Only the device can give the bytes of the last three.
typedef enum ItemKind {
    ITEM_NUMBER,
    ITEM_STRUCT,
    ITEM_POINTER,
    ITEM_TEXTURE,
    ITEM_TENSOR_MAP,
} ItemKind;

// A type as written, such as `float4[M][N]`.
typedef struct TypePlan {
    ItemKind kind;
    const char *name; // of the scalar or vector; may be a FOR's
    const StructPlan *record;
    Formulas extents;
} TypePlan;

typedef struct MemberPlan {
    const char *name;
    TypePlan type;
    Formulas alignment; // one, or none
} MemberPlan;

// A member that is no struct, at any depth.
typedef struct Leaf {
    const char *path; // "inner.scale"
    Places steps;     // the member that is taken at each depth
    ItemKind kind;
    const char *type_name; // of a number
    int rank;              // the dimensions on the way to it, without a vector's components
} Leaf;

struct StructPlan {
    const char *name;
    const char *source_name; // with its namespace
    Loc loc;
    VEC(MemberPlan) members;
    VEC(Leaf) leaves;
    Formulas alignment; // one, or none
    bool is_packed;
};

typedef enum Storage {
    STORAGE_MEMORY,
    STORAGE_IMAGE,
    STORAGE_VARIABLE, // the program's own
    STORAGE_HOST,     // a LET
    STORAGE_PART,     // of another buffer: a member of its structs, or an image over it
} Storage;

typedef struct BufferPlan {
    const char *name;
    Loc loc;
    Storage storage;
    TypePlan type;
    Values values;
    const ImageShape *image; // a width of 0 leaves the sizes to the type's extents
    const char *symbol;      // a variable's name in the source
    BufferName *use;
    size_t root;       // the buffer that it is a part of, or its own place
    Places reaches;    // the buffers that its pointers lead to
    bool is_addressed; // a kernel reaches it through a pointer that is no argument
} BufferPlan;

typedef struct TensorMapPlan {
    Loc loc;
    size_t buffer;
    Formulas start;                 // subscripts of its first element
    Formulas box, extents, strides; // the last two are the buffer's, if empty
    Formulas swizzle;
    Formulas formulas; // all of those
} TensorMapPlan;

typedef enum OperandKind {
    OPERAND_BUFFER,
    OPERAND_VALUE, // takes the parameter's type
    OPERAND_TYPED, // has `type`, whatever the parameter's
    OPERAND_LOCAL,
    OPERAND_NULL,
    OPERAND_NULL_OR_LOCAL, // piglit's NULL buffer: whichever the parameter is
    OPERAND_SAMPLER,
    OPERAND_ZEROS, // `{}`
    OPERAND_STRUCT,
    OPERAND_TEXTURE,
    OPERAND_SURFACE,
    OPERAND_TENSOR_MAP,
} OperandKind;

// An argument as written, or what a pointer in a struct is given.
struct Operand {
    OperandKind kind;
    size_t buffer;
    Formulas items; // a value's components, the bytes of local memory, or the subscripts after `&`
    const char *type;
    SamplerShape sampler;
    const StructPlan *record;
    Values members;
    const TensorMapPlan *tensor_map;
    const char *name; // before its `=`, or NULL
    bool is_raw;      // bytes(x): a shader's block neither places nor checks the buffer
};

typedef enum LocalRule {
    LOCAL_GIVEN, // by `local`; if that is empty, we choose
    LOCAL_MAX,
    LOCAL_BY_DEVICE,
} LocalRule;

// An argument of a shader, whose place the script gives.
typedef struct ShaderPipelineArgument {
    ArgumentKind kind;     // a descriptor, a buffer of push constants, or a constant
    ResourceKind resource; // of a descriptor
    ArgumentPlace place;
    size_t buffer;
    size_t offset, size; // of a descriptor's range in bytes; a size of 0 is all the rest
    SamplerShape sampler;
    uint32_t bits; // of a constant
} ShaderPipelineArgument;
typedef VEC(ShaderPipelineArgument) ShaderPipelineArguments;

#define SUB_GROUP_SMALLEST SIZE_MAX
#define SUB_GROUP_LARGEST (SIZE_MAX - 1)

// A shader with its arguments in place, so that nothing is matched by order or by name.
typedef struct ShaderPipeline {
    size_t build; // among the script's own
    ShaderPipelineArguments arguments;
    size_t sub_group; // a size, one of those two, or 0
    bool full_sub_groups, varying_sub_groups;
} ShaderPipeline;

// Each list is empty where its option was left out.
typedef struct LaunchPlan {
    const char *kernel;
    Operands operands;
    LocalRule local_rule;
    Formulas global, grid, local, cluster, offset; // one for each dimension
    Formulas shared, sub_group, grf, queue;        // one
    bool is_cooperative;
    Places taken;                   // the whole buffers that the kernel can reach, in any way
    const ShaderPipeline *pipeline; // in place of the operands, or NULL
} LaunchPlan;

// A buffer that values are computed from.
typedef struct InputRead {
    size_t buffer;
    size_t at; // the place of the directive that reads it
    // A launch reads it to compute this other buffer, as a reference kernel does; or SIZE_MAX.
    size_t through;
} InputRead;
typedef VEC(InputRead) InputReads;

typedef struct RangePlan {
    const Formula *from, *to, *step; // NULL where left out
    bool single;                     // only the element at `from`
} RangePlan;

// An EXPECT, or an ASSERT, which has only a condition and inputs.
typedef struct CheckPlan {
    size_t buffer;
    VEC(RangePlan) ranges; // a single range indexes the buffer flat
    Values values;
    const Formula *condition; // of an EXPECT, which elements count; may be NULL
    Formulas ulp, abs, rel, nmse;
    Formulas base, slope; // atol= and rtol=
    bool is_close;
    bool is_unordered, by_rows;
    bool ulp_of_wanted; // see Tolerance.gaps_of_wanted
    bool must_differ;
    bool nan_equal;
    // The launch that writes the whole buffer `result` must leave these as they are.
    InputReads inputs;
    size_t result;
    const void *details; // for ScriptFormat.check, which then needs only `buffer` besides; or NULL
} CheckPlan;

// From one whole buffer to another of its size, on the host.
typedef struct CopyPlan {
    size_t from, to;
} CopyPlan;

typedef enum DirectiveKind {
    DIRECTIVE_BUFFER, // also a LET, a SYMBOL or an IMAGE
    DIRECTIVE_LAUNCH,
    DIRECTIVE_EXPECT,
    DIRECTIVE_ASSERT,
    DIRECTIVE_COPY,
} DirectiveKind;

// When a directive may be carried out. See stages.h.
typedef enum Stage {
    STAGE_BEFORE, // before the first launch, wherever it is written
    STAGE_DURING, // in its place
    STAGE_AFTER,  // in its place, or after the last launch
} Stage;

typedef struct Directive {
    DirectiveKind kind;
    Loc loc;
    Formulas formulas; // all that it has
    Stage stage;
    Places reads; // the whole buffers whose values it uses
    union {
        BufferPlan *buffer;
        LaunchPlan launch;
        CheckPlan check;
        CopyPlan copy;
    };
} Directive;

// The `place` of a FORMULA_SIZE is a buffer's, with the count of its subscripts in `number`; or
// one of these, for the type in `name`.
#define SIZE_OF_ELEMENT SIZE_MAX
#define SIZE_OF_STRUCT (SIZE_MAX - 1)

bool places_have(Places places, size_t place);
void places_add(Arena *arena, Places *places, size_t place);
// Calls `visit` for the formula, and then for each of its parts.
void model_walk(const Formula *formula, void (*visit)(void *context, const Formula *part),
                void *context);
// Whether its value is known before the script runs: it has no buffer, struct or `launch.NAME`.
bool model_is_known_early(const Formula *formula);
// Whether it has random() or normal().
bool model_draws(const Formula *formula);
// Whether it is a launch that can reach that whole buffer.
bool directive_takes(const Directive *directive, size_t buffer);
// Whether it is a launch that can reach any other.
bool directive_takes_another(const Directive *directive, size_t buffer);

// Directives that share buffers: all of a launch script, or one [test] of piglit's.
typedef struct Section {
    const char *name; // or NULL
    VEC(Directive) directives;
    VEC(BufferPlan *) buffers; // by place. The members of a buffer of structs follow it
    size_t needs_group;        // it is left out on a device whose work-groups are smaller
    // As in piglit and Amber: a changed guard is only a warning, and the device judges the launch.
    bool is_lax;
} Section;

// One item after `in`: a word, or else an expression, which may be a list of the device's.
typedef struct LoopItem {
    const char *text;
    const Formula *formula;
} LoopItem;

// A value for each of the loop's names, or else `range(from, to, step)`.
typedef struct LoopRow {
    VEC(LoopItem) items;
    Formulas range;
} LoopRow;

typedef enum LoopKind {
    LOOP_FOR, // its names are macros too
    LOOP_EACH,
    LOOP_LET, // a number that is known before the build
} LoopKind;

typedef struct Loop {
    LoopKind kind;
    Words names;
    Loc loc;
    VEC(LoopRow) rows;
} Loop;

// What the command line and the test's substitutions add to a script.
typedef struct ScriptOptions {
    Words with; // "M=33": only the combinations that have one of the given values for each name
    bool with_may_miss;      // the script need not have those names, since other tests get them too
    const char *save_folder; // where a failure's buffers are written, or NULL
    bool update_golden;
    bool stops_at_failure; // no combination is tried after one that has failed
    // Where costly values are kept for other runs of the script, or NULL. See references.h.
    const char *reference_folder;
    bool keeps_references; // it adds to that folder
    // Each name in a file("...") or in `earlier_sources`, as written, and then the same after
    // substitutions. One that is not among them is taken as written.
    Words files;
} ScriptOptions;

typedef struct LaunchScript LaunchScript;
struct Execution;

// A way of writing launch scripts. Those marked optional may be NULL.
typedef struct ScriptFormat {
    const char *name;
    // Optional: how its files end, and a suffix that stands for the sources in them when
    // `gpulit launch` chooses a back end.
    const char *suffix, *source_suffix;
    // Reads `script->source`, and replaces it if the program is another text.
    bool (*read)(Arena *arena, LaunchScript *script, Diag *diag);
    // Optional. ENDED_SELF_SKIPPED, with a reason, where the script does not apply.
    Ending (*admit)(Arena *arena, const LaunchScript *script, const Device *device,
                    const char **reason, Diag *diag);
    // Optional.
    void (*adjust_build)(Arena *arena, const LaunchScript *script, const Device *device,
                         KernelBuild *build);
    // Optional. Carries out an EXPECT whose comparison is the format's own.
    bool (*check)(struct Execution *execution, const CheckPlan *plan);
    bool may_only_build; // a script with no launch is the test that it compiles
} ScriptFormat;

struct LaunchScript {
    const char *path;
    const ScriptFormat *format;
    const void *details; // the format's own
    Str source;          // what is compiled
    const char *source_path;
    KernelBuilds builds; // of a script that holds its shaders; they take the place of `source`
    // After SOURCE:, as written; whoever builds it replaces `source` and `source_path`.
    Clause source_name;
    Clauses earlier_sources; // if it names several, those before that last one
    Clause compiler;         // after COMPILER:
    Clause required_kernel;  // it must exist, even if nothing launches it
    bool checks;             // a wrong kernel can make it fail, or it says `EXPECT: runs`
    VEC(Loop) loops;
    VEC(const StructPlan *) structs;
    VEC(Section) sections;
    ScriptOptions options; // set after parsing, by whoever runs it
    Words unseen_macros; // FOR names that the source cannot see, so that their values share builds
};

// The name of a file, as it is after the substitutions in the script's options.
const char *script_file_name(const LaunchScript *script, const char *written);
