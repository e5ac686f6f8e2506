// What the readers of lit.yml's keys share. docs/lit-yml.md describes the language.
#pragma once

#include "base/yaml_tree.h"
#include "suite/ctest/entry.h"
#include "suite/discovery.h"

typedef struct Variable {
    const char *value;
    bool is_path;  // quoted where it goes into a command
    bool is_param; // declared by `params`, or given with -D
    bool given;    // with -D
    bool read;
} Variable;

// An entry of `folders`: keys for one folder and all below it, written in a file further up.
typedef struct FolderBlock {
    const char *folder; // from the source root; "" for that itself
    const YamlNode *block;
} FolderBlock;

// A folder's configuration, plus the state that is needed only to load the folders below it.
typedef struct FolderSettings {
    Config config;
    Map variables;         // to Variable
    const Map *given;      // the -D parameters, even those that a variable hides
    Words used;            // presets and included files, each of which applies once
    Words programs;        // patterns for the names of prebuilt programs
    CtestQuery build_tree; // if `program` is not NULL, ctest lists the tests
    Env probe_env;         // added for the search for devices alone
    bool preset_suffixes;  // the suffixes are a preset's, and give way to the suite's own
    bool standalone;
    VEC(FolderBlock) folders;    // what `folders` says of this one and others
    const struct Import *import; // NULL unless the suite was imported
} FolderSettings;

// The file that is being read.
typedef struct Reading {
    const char *folder; // relative paths start here
    bool is_preset;
    size_t inserted; // how many substitutions it has put before the inherited ones
} Reading;

typedef struct Deferred {
    const YamlNode *block;
    Reading reading;
} Deferred;

typedef struct Loader {
    Arena *arena;
    Discovery *discovery;
    FolderSettings *scope;
    Reading reading;
    bool is_local; // under a lit.local.yml
    bool has_devices, is_named;
    ListerRequest listing;  // with no lister, the back ends are probed
    VEC(Deferred) deferred; // `with_devices` blocks
    size_t spent;
    int depth;
    Diag *diag;
} Loader;

// Every function below is false after a diagnostic.
typedef bool KeyReader(Loader *loader, const YamlNode *node);

// keys.c
KeyReader block_apply;
// Checks the names of its keys, for a block that may not apply on this machine.
bool block_check(const YamlNode *block, Diag *diag);

// load.c
KeyReader key_use, key_imported, key_folders, key_with_devices, key_sycl_ls;
bool loader_check_backend(Loader *loader, Loc loc, const char *name);
// Finds the suite's devices, once, and applies the blocks that waited for them.
bool loader_need_devices(Loader *loader);

// sanitizers.c
KeyReader key_sanitize;
// Gives the suite these checks, and the features that stand for them.
void loader_set_sanitize(Loader *loader, Sanitize checks);
// Adds to the tests' environment what gives their builds line information.
void loader_prepare_sanitizers(Loader *loader);

// conditions.c
KeyReader key_when;

// substitutions.c
KeyReader key_substitutions, key_toolchains;
// Replaces the one with its key, or else adds it where the file's new substitutions go.
void loader_substitute(Loader *loader, Substitution substitution);

// compilers.c
KeyReader key_compilers;

// lookups.c
KeyReader key_features, key_variables, key_tools;

// environment.c
KeyReader key_environment, key_pass_environment, key_path, key_probe_environment;
// Lets through the variables that hide devices, such as CUDA_VISIBLE_DEVICES. Every suite with a
// back end must honour them.
bool environment_pass_masks(Loader *loader, const YamlNode *node);
// Applies a value of the form that `environment` takes. NULL changes nothing.
bool environment_read(Loader *loader, const YamlNode *node, Env *env);
// What lit gives a test before any configuration is read.
Env environment_default(Arena *arena, Words path);

// case_rules.c
KeyReader key_framework, key_ctest, key_cases, key_disabled_lists;
