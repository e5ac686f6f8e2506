// What gpulit has to know of a framework to list its cases, run one, and learn how it went.
// suite/gtest.c and suite/catch2.c each have one, and suite/frameworks.h finds it.
#pragma once

#include "base/map.h"
#include "suite/case_report.h"
#include "suite/test_case.h"

// What one run of a program left.
typedef struct ListOutput {
    Str out;  // its standard output
    Str file; // what it wrote to CaseProgram.file; `ptr` is NULL if it made no such file
} ListOutput;

// A program that is asked for its cases.
typedef struct CaseProgram {
    const char *file; // where it is to write them
    void *context;
    // Runs it with more arguments. False if it could not start, or was stopped. Its status says
    // nothing, since Catch2 2 exits with its count of cases.
    bool (*ask)(void *context, Words args, ListOutput *answer);
} CaseProgram;

typedef struct Listing {
    Arena *arena;
    const Config *config;
    CaseProgram program;
    Map cases;         // from a name to its TestCase
    const char *fault; // in the list, if the program gave one that cannot be used
} Listing;

// Where a run is to write. Every file in the folder is taken for a report.
typedef struct ReportPlace {
    const char *folder;
    const char *details; // a file for a second reporter's text, where the first only gives results
} ReportPlace;

typedef struct Protocol {
    const char *name;
    // False unless the program gave a whole list.
    bool (*list)(Listing *listing);
    // The arguments that run one case.
    Words (*select)(Arena *arena, const char *name);
    // The arguments that ask for a report. `own_options` are the command's own about reports.
    Words (*ask_for_report)(Arena *arena, ReportPlace place, StrList own_options);
    CaseReport (*read_report)(Arena *arena, const char *name, Str text, Str details);

    // The options and variables that say what is reported, and where. NULL ends a list.
    const char *report_options[7], *report_variables[3];
    // Variables that would keep a case from being listed or run.
    const char *sharding_variables[3];
    bool has_one_report;   // gpulit's report would replace one that the command asks for
    bool replaces_console; // and also replace what the framework prints
    // Each run writes over the same file, whose name ends the arguments of `ask_for_report`.
    bool overwrites_report;
    const char *outside_advice; // advice for a case that exits the program in order to skip

    // The rest is for a framework that writes its report only at the end.
    const char *stop_option;        // makes the first failure end the program
    const char *repeat_settings[3]; // with these, the report is only that of the last iteration
    const char *running_variable;   // names a file that exists while it runs cases
    // The console's line about a failure that a report may leave out.
    const char *(*unreported_failure)(Arena *arena, const char *name);

    const struct Protocol *older; // for the cases whose `is_older` is set
} Protocol;

extern const Protocol catch2_protocol, gtest_protocol;

// The listing's case of that name, which is added if it is new.
TestCase *protocol_add_case(Listing *listing, Str name);
