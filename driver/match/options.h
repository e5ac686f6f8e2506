// FileCheck's command line, which follows LLVM's rules and not lit's.
#pragma once

#include "match/log.h"
#include "match/tool.h"

// If the option is repeated, the value that is latest in this list wins.
typedef enum DumpWhen { DUMP_UNSET, DUMP_NEVER, DUMP_FAIL, DUMP_ALWAYS, DUMP_HELP } DumpWhen;
typedef enum DumpFilter {
    FILTER_UNSET,
    FILTER_ERROR,
    FILTER_ANNOTATION,
    FILTER_ANNOTATION_FULL,
    FILTER_ALL,
} DumpFilter;

typedef struct CheckOptions {
    const char *check_file, *input_file; // "-" is standard input
    Words prefixes, comment_prefixes;
    bool default_prefix;
    Words defines, implicit_nots;
    bool allow_empty, allow_unused_prefixes, allow_dag_overlap;
    bool strict_whitespace, match_full_lines, ignore_case, enable_var_scope;
    bool verbose, very_verbose;
    int dump_when, dump_filter, dump_context;
    bool colour, help, version;
} CheckOptions;

// Reads FILECHECK_OPTS, then the arguments, and fills in the defaults. False after an error.
bool check_options_parse(Log *log, const ToolCall *call, CheckOptions *options);
void check_options_help(Buf *out);
