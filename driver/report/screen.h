// Standard output: buffered, in colour on a terminal, and with a progress bar under the text.
#pragma once

#include "base/buf.h"
#include "report/options.h"

typedef enum Color { COLOR_NONE, COLOR_RED, COLOR_GREEN, COLOR_YELLOW, COLOR_BOLD } Color;

typedef enum BarStyle {
    BAR_STYLE_NONE,
    BAR_STYLE_DOTS,    // lit's "Testing:  0.. 10..", which needs no terminal
    BAR_STYLE_REDRAWN, // one line, erased before any text
} BarStyle;

typedef struct Progress {
    size_t done, total, failed;
} Progress;

typedef struct Screen {
    Buf pending; // append trusted text here, after screen_clear_bar
    int error;   // the errno that ended writing, or 0
    bool colored;
    bool on_github; // whose runner obeys commands that it finds in the log
    BarStyle bar;
    bool bar_shown;
    int dots;
    double started, flushed;
    double bar_interval, bar_due; // it is not redrawn before then
    Progress progress;
} Screen;

Screen screen_open(const ReportOptions *options);
// Appends untrusted text with control characters escaped: on one line, or on as many as it has.
void screen_add_name(Screen *screen, const char *name);
void screen_add_lines(Screen *screen, Str text, const char *indent);
void screen_add_colored(Screen *screen, Color color, const char *text);
Color screen_verdict_color(Verdict verdict);

// Erases the progress bar before text is written.
void screen_clear_bar(Screen *screen);
// Moves the bar on. True if it is time to flush.
bool screen_advance(Screen *screen, Progress progress);
// Removes the bar for the rest of the run.
void screen_end_bar(Screen *screen);
void screen_flush(Screen *screen);
// Writes "gpulit: label: text" to standard error, in order with standard output.
void screen_message(Screen *screen, const char *label, const char *text);
