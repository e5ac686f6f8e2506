// Every limit on input, in one place. A refusal names the limit; docs/limits.md lists them.
#pragma once

#include <stddef.h>

#define MIB ((size_t)1 << 20)

#define MAX_SOURCE_BYTES (256 * MIB)  // a test file, a check file, a header
#define MAX_CONFIG_BYTES (16 * MIB)   // a YAML file
#define MAX_CONFIG_GROWTH (64 * MIB)  // what one lit.yml makes of its ${}, loops and `use`
#define MAX_QUERY_SECONDS 120         // a command in lit.yml, or a listing of cases
#define MAX_LISTING_SECONDS 1800      // for ctest to list a tree, which may run each program in it
#define MAX_DATA_BYTES (2048 * MIB)   // a builtin's input, a results file, a data file
#define MAX_REPORT_BYTES (256 * MIB)  // a framework's report, or its list of cases
#define MAX_NESTING 200               // expressions, %if, YAML, XML
#define MAX_YAML_NODES 1000000        // with aliases expanded
#define MAX_COMMAND_BYTES (16 * MIB)  // one RUN line after substitution
#define MAX_PCRE_STEPS 10000000       // one match of a lit pattern
#define MAX_CAPTURE_BYTES (1 * MIB)   // kept of one stream: half head, half tail
#define MAX_SLURM_SHARDS 100000       // tasks of `gpulit slurm`
#define MAX_BUFFER_BYTES (4096 * MIB) // one BUFFER
#define MAX_PROFILE_DEVICES 4096      // in all of a run's profiles, or in a toolchain's listing

// The text that one test's substitutions write, over all passes.
#define MAX_EXPANSION_BYTES (256 * MIB)
#define MAX_DEFINITIONS 2000         // DEFINE lines in one test
#define MAX_PIPELINE_COMMANDS 200    // in one pipeline
#define MAX_UNREAD_BYTES (256 * MIB) // drained from a pipe whose reader has ended
#define MAX_TRACED_PATHS 100000 // places tried for the includes of one kernel; past it, no caching
#define MAX_QUEUES 64           // of one launch script

#define MAX_KEPT_MISMATCHES 8     // failed EXPECTs kept in one result; the rest are counted
#define MAX_KEPT_FINDINGS 32      // of a sanitizer, at different places, in one result
#define MAX_KEPT_COMBINATIONS 256 // failed combinations kept in one result

#define MAX_REGEX_BYTES 65536      // one {{regex}} of FileCheck
#define MAX_PATTERN_STATES 1000000 // one FileCheck pattern, with repetitions and variables expanded
#define MAX_PATTERN_STEPS 100000000 // one search, plus the allowance below for its input
#define PATTERN_STEPS_PER_BYTE 1024
#define MAX_NUMBER_BITS 1024 // a numeric variable of FileCheck

// Launch scripts.
#define MAX_COMBINATIONS 4096      // combinations of FOR and EACH values
#define MAX_FORMULA_NODES 10000    // numbers, names and operators in one expression
#define MAX_SUM_TERMS (1LL << 36)  // per directive; a matrix product's term counts as 1/16
#define MAX_REDUCTION_DEPTH 20     // reductions inside one another
#define MAX_RANK 8                 // dimensions of a shape
#define MAX_BUFFERS 4096           // in one script
#define MAX_STRUCTS 64             // STRUCT lines in one script
#define MAX_MEMBERS 256            // of one struct, with those of the structs in it
#define MAX_STRUCT_BYTES (1 * MIB) // one struct
#define MAX_HANDLES 65536          // pointers, textures and tensor maps in one buffer
#define MAX_LOOP_NAMES 1024        // of FOR, EACH and LET numbers in one script
#define MAX_ARGUMENTS 4096         // of one kernel
#define MAX_PUSH_BYTES 4096        // of a shader's push constants

// AmberScript. MAX_STRUCTS, MAX_MEMBERS and MAX_BUFFER_BYTES apply too.
#define MAX_AMBER_NAMES 1024        // each of buffers, samplers, shaders, pipelines, and features
#define MAX_AMBER_BINDINGS 1024     // descriptors and constants of one pipeline
#define MAX_AMBER_COMMANDS 65536    // RUN, EXPECT and COPY, with REPEAT unrolled
#define MAX_AMBER_BYTES (256 * MIB) // of DATA, series, files and shaders in one script
