// A suite, and what its lit.yml files say about one folder. suite/ fills these in.
#pragma once

#include "base/diag.h"
#include "base/env.h"
#include "base/hash.h"
#include "base/regex.h"
#include "model/device.h"
#include "model/sanitize.h"

typedef struct Substitution {
    const char *key, *value;
    bool is_regex; // a Python pattern, whose value may name groups
    bool is_path;  // the value is one word, quoted as needed, and is not scanned again
    Loc loc;
} Substitution;
typedef VEC(Substitution) Substitutions;

// How files are built and run on one back end. Files with a suffix that some toolchain names run
// only on such toolchains' back ends.
typedef struct Toolchain {
    const char *backend;
    Words suffixes;              // none: any file
    Substitutions substitutions; // %{build} and the like; may use %{device.NAME}
    Words environment;           // NAME=value entries that %{run} adds
    Words launch_options;        // compiler options that %{launch} puts first
} Toolchain;

// compile/compiler.h has the struct.
typedef VEC(const struct Compiler *) Compilers;

typedef struct ParallelismGroup {
    const char *name;
    int limit;
} ParallelismGroup;

typedef enum Framework { FRAMEWORK_NONE, FRAMEWORK_CATCH2, FRAMEWORK_GTEST } Framework;

enum { RULE_KEEPS_DEVICES = -1, RULE_NO_DEVICE = -2 };

// Extra directives for the cases that match this name and have all of these tags.
typedef struct CaseRule {
    Regex *name; // NULL matches any name
    Words tags;
    Clauses required, unsupported, xfail;
    int devices; // as DEVICES:, where 0 is all twins; or a RULE_ value
    bool exclusive;
    Loc loc;
} CaseRule;

// Where programs find their own lists of disabled cases. Either may be NULL.
typedef struct DisabledLists {
    const char *variable, *folder;
} DisabledLists;

typedef struct Suite {
    const char *name;
    const char *file;                    // its lit.yml
    const char *source_root, *exec_root; // clean and absolute
    Words backends;  // if empty, this is a plain lit suite and nothing is probed
    Devices devices; // the selected ones of those back ends
    Outages outages; // failures that may have hidden other devices
    // The features that are known for a Device.target_only. `name*` covers all names with that
    // prefix.
    Words known_when_building;
    VEC(ParallelismGroup) groups;
    const char *shared_name; // the name that it had in common with another suite, or NULL
    Sanitize sanitize;
} Suite;

// A lit.yml, a lit.local.yml, or a file that one of those uses.
typedef struct ConfigFile {
    const char *path;
    Hash lines;
} ConfigFile;

typedef struct Config {
    Suite *suite;
    Words suffixes, excludes;
    Words no_directives; // the suffixes of files whose text is not searched for directives
    Features features;
    Words known_features;        // names that may be absent without being taken for typos
    Substitutions substitutions; // in the order they apply
    int recursion_limit;         // rounds of substitution; 0 is one round, with no check
    VEC(Toolchain) toolchains;   // a later one overrides an earlier one
    Compilers compilers;         // those that `compilers:` describes
    Env env;                     // a test's whole environment
    double timeout;              // 0: none
    int retries;
    Clauses required, unsupported, xfail; // added to every test's own
    Clauses run;                          // for files with no RUN line
    Clauses preamble;                     // commands before every test's own
    Clause disabled;                      // why the folder is switched off; no text if it is on
    const char *shell;                    // a program such as bash, or NULL for the internal one
    const char *filecheck;                // an external FileCheck, or NULL for the built-in one
    const char *launch_format;            // "piglit", or NULL for launch scripts
    bool pipefail, strict;
    bool extra_directives;     // whether RUN-IF:, driver versions and trackers are read
    bool shared_build;         // one build serves all of a test's devices
    bool unmarked_lines_build; // every line with no run substitution is a build line
    bool expand_run_twice;     // on a line with %{run}, `%%%%` gives one `%`
    Words all_twins_features;  // a test that requires one of them has `DEVICES: all`
    const char *parallelism_group;
    Words skip_markers; // text by which a program skips itself
    VEC(int) skip_statuses;
    Words cached_programs; // base names of the compilers whose commands go through the cache
    Clause recover;        // a command that may bring a failed card back
    const char *broken;    // the errors in a lit.local.yml at or above this folder, or NULL
    Framework framework;
    VEC(CaseRule) case_rules;
    VEC(ConfigFile) files; // the files that it was read from
    Hash values;           // of all values in those files and in presets, with `${...}` filled in
    DisabledLists disabled_lists;
} Config;
