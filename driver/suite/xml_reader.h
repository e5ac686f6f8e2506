// Reads the XML that test frameworks write, an element at a time, through Expat. They copy their
// users' bytes into it unchecked, so any byte is accepted and comes out as it went in. Only a
// control character that XML forbids becomes a space.
#pragma once

#include "base/words.h"

// Valid only during the call that gets it.
typedef struct XmlElement {
    const char *name;
    Words attributes;                // a name, its value, the next name...
    Str text;                        // its own, without its children's; set once it closes
    const struct XmlElement *parent; // NULL for the root
} XmlElement;

typedef struct XmlVisitor {
    void *context;
    void (*close)(void *context, const XmlElement *element);
} XmlVisitor;

typedef enum DocumentEnd { DOCUMENT_WHOLE, DOCUMENT_CUT_SHORT, DOCUMENT_BROKEN } DocumentEnd;

// Visits the elements up to the end or the first fault. `roots` has the names that the root may
// have. Unless the document is whole, `fault` gets the line and the cause.
DocumentEnd xml_read(Arena *arena, Str text, Words roots, XmlVisitor visitor, const char **fault);
// False for NULL.
bool xml_is(const XmlElement *element, const char *name);
// "" if it has none of that name.
const char *xml_attribute(const XmlElement *element, const char *name);
