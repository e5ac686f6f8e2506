// The state of reading one AmberScript, and its tokens.
#pragma once

#include "launch/model.h"

typedef enum AmberTokenKind {
    AMBER_END_OF_FILE,
    AMBER_END_OF_LINE,
    AMBER_WORD,
    AMBER_STRING,
    AMBER_INTEGER,
    AMBER_HEX,
    AMBER_REAL, // it has a point, or is `nan`
} AmberTokenKind;

typedef struct AmberToken {
    AmberTokenKind kind;
    Str text;       // of a string, without its quotes and escapes
    uint64_t whole; // of an integer, which wraps if it is negative; 0 for a real
    double real;    // of any number
} AmberToken;

// What the device must have.
typedef struct AmberNeed {
    const char *feature;
    const char *statement; // "DEVICE_FEATURE shaderInt64"
} AmberNeed;

typedef struct AmberNeeds {
    VEC(AmberNeed) features;
    const char *unsupported; // why gpulit cannot run the script at all, or NULL
} AmberNeeds;

typedef struct AmberReader {
    Arena *arena;
    Diag *diag;
    LaunchScript *script;
    AmberNeeds *needs;
    Str rest;
    int line;                                                          // of `rest`
    Loc loc;                                                           // of the last token taken
    Map structs, buffers, samplers, shaders, pipelines, virtual_files; // by name
    Section section;        // its directives are the commands so far
    size_t made_bytes;      // of the buffers' values
    unsigned deepest_image; // the most dimensions of one that is sampled
} AmberReader;

// The reading functions of this folder are false after a diagnostic, or after `amber_lack`.
#define amber_error(reader, ...) diag_error((reader)->diag, (reader)->loc, __VA_ARGS__)
// Notes a form that gpulit does not have, which makes the script unsupported, and is false.
bool amber_lack(AmberReader *reader, const char *format, ...) PRINTF_LIKE(2, 3);

AmberToken amber_take(AmberReader *reader);
AmberToken amber_peek(const AmberReader *reader);
// The same as amber_take, past any ends of lines.
AmberToken amber_take_past_lines(AmberReader *reader);
bool amber_is(AmberToken token, const char *word);
bool amber_is_number(AmberToken token);
bool amber_ends_line(AmberToken token);
// Takes the word if it comes next.
bool amber_accept(AmberReader *reader, const char *word);
// Reports that `wanted` should stand in the token's place, and is false.
bool amber_unexpected(AmberReader *reader, AmberToken token, const char *wanted);

bool amber_expect(AmberReader *reader, const char *word);
bool amber_expect_end_of_line(AmberReader *reader);
bool amber_read_word(AmberReader *reader, const char *what, const char **word);
// One of the words. `choice` gets its place among them.
bool amber_read_choice(AmberReader *reader, Words words, size_t *choice);
// A decimal integer from `least` to `most`.
bool amber_read_count(AmberReader *reader, const char *what, size_t least, size_t most,
                      size_t *count);
// A name that is not in the map yet. It is added, for a new zeroed item of `size` bytes.
void *amber_declare(AmberReader *reader, Map *map, const char *sort, size_t size,
                    const char **name);
// The item whose name comes next, or NULL after a diagnostic.
void *amber_find(AmberReader *reader, const Map *map, const char *sort);
// From the end of this line to the next END, which is taken with the end of its line.
bool amber_read_block(AmberReader *reader, Clause *block);
// A file beside the script.
bool amber_read_file(AmberReader *reader, Str name, bool is_text, const char **path, Str *contents);
