// The report files. Each is streamed from the journal, so memory does not grow with the output.
#pragma once

#include "os/file.h"
#include "report/journal.h"
#include "report/options.h"
#include "report/tally.h"

typedef struct Writer {
    const Tally *tally; // sorted
    const Journal *journal;
    double elapsed;
    VEC(const Entry *) entries; // those to write
    Buf out;                    // append here
    Arena *arena;               // lasts for one file
    Arena scratch;              // lasts for one test
    Draft draft;
} Writer;

// Checks, before any test runs, that each report file can be written.
bool writer_check(Arena *arena, const ReportOptions *options, Diag *diag);
// Marks each existing report that the options name as outdated, so that none stays green if this
// run ends early. An -o file keeps its results, which may be needed as a baseline. A file that is
// not such a report is left alone, since its name may be a typo.
void writer_outdate(const ReportOptions *options);
bool writer_has_files(const ReportOptions *options);
// Writes each file that the options name, even if another fails.
bool writer_write_all(const ReportOptions *options, const Tally *tally, const Journal *journal,
                      double elapsed, Diag *diag);

// For the formats. Each call reads one test, and frees what the previous call returned.
Str writer_record(Writer *writer, const Entry *entry);
TestResult writer_result(Writer *writer, const Entry *entry);

void write_json(Writer *writer);
void write_resultdb(Writer *writer);
void write_time_trace(Writer *writer);
void write_junit(Writer *writer);
void write_html(Writer *writer);
