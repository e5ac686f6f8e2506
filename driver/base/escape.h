// Turns any bytes into text that is safe in a report or a record. Bad UTF-8, and characters that
// the format cannot hold or would act on, are written as \xNN so that they stay visible. All
// escaping of output is done here.
#pragma once

#include "base/buf.h"

typedef enum EscapeForm {
    ESCAPE_LINES,         // for a terminal: newline and tab are the only controls
    ESCAPE_ONE_LINE,      // the same, with newline escaped too
    ESCAPE_JSON,          // the inside of a string, in JSON or in YAML's double quotes
    ESCAPE_XML,           // character data
    ESCAPE_XML_ATTRIBUTE, // between double quotes
} EscapeForm;

void escape_add(Buf *out, Str bytes, EscapeForm form);
// The text as a JSON report stores it: valid UTF-8, with its ASCII unchanged. Use it for strings
// given to Jansson, and for names to look up in a stored report. NULL stays NULL.
const char *escape_utf8(Arena *arena, const char *text);
