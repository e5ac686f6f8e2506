// Any bytes as text that is safe in a report or a record. Bad UTF-8, and what a format cannot hold
// or would act on, is spelt \xNN, so it stays visible. Nothing else decides what becomes of them.
#pragma once

#include "base/buf.h"

typedef enum EscapeForm {
    ESCAPE_LINES,         // for a terminal: newline and tab are the only controls
    ESCAPE_ONE_LINE,      // and not even newline
    ESCAPE_JSON,          // the inside of a string, in JSON or in YAML's double quotes
    ESCAPE_XML,           // character data
    ESCAPE_XML_ATTRIBUTE, // between double quotes
} EscapeForm;

void escape_add(Buf *out, Str bytes, EscapeForm form);
// The text as it reads back from ESCAPE_JSON: valid UTF-8, with its ASCII unchanged. It is what to
// give Jansson, and what to look a name up by in a stored report. NULL stays NULL.
const char *escape_utf8(Arena *arena, const char *text);
