#include "suite/xml_reader.h"

#include "base/bounds.h"
#include "base/buf.h"

#include <expat.h>

typedef struct Level {
    XmlElement element;
    Arena arena;
    Buf text;
} Level;

typedef struct XmlReader {
    Arena *arena;
    XML_Parser parser;
    Words roots;
    XmlVisitor visitor;
    Level *levels; // the open elements, from the root down
    size_t depth;
    const char *refusal;
} XmlReader;

// Expat is told that the input is Latin-1, and hands over UTF-8. This undoes that.
static void add_bytes(Buf *out, Str utf8) {
    for (size_t i = 0; i < utf8.len; i++) {
        unsigned char byte = utf8.ptr[i];
        if ((byte == 0xC2 || byte == 0xC3) && i + 1 < utf8.len)
            byte = (unsigned char)(byte << 6 | (utf8.ptr[++i] & 0x3F));
        buf_putc(out, (char)byte);
    }
}

static void refuse(XmlReader *reader, const char *cause) {
    reader->refusal = cause;
    XML_StopParser(reader->parser, XML_FALSE);
}

static void leave_level(XmlReader *reader) {
    Level *level = &reader->levels[--reader->depth];
    arena_release(&level->arena);
    buf_release(&level->text);
}

static void on_start(void *context, const char *name, const char **attributes) {
    XmlReader *reader = context;
    if (reader->depth == MAX_NESTING)
        refuse(reader, str_printf(reader->arena, "past the limit on nesting (%d)", MAX_NESTING));
    if (!reader->depth && !words_has(reader->roots, name))
        refuse(reader, str_printf(reader->arena, "expected <%s>, and found <%s>",
                                  reader->roots.items[0], name));
    if (reader->refusal)
        return;
    Level *level = &reader->levels[reader->depth++];
    level->element = (XmlElement){str_dup(&level->arena, str_of(name)),
                                  .parent = reader->depth > 1 ? &level[-1].element : NULL};
    for (; *attributes; attributes++) {
        Buf bytes = {0};
        add_bytes(&bytes, str_of(*attributes));
        VEC_PUSH(&level->arena, &level->element.attributes, buf_finish(&bytes, &level->arena).ptr);
    }
}

static void on_text(void *context, const char *text, int length) {
    XmlReader *reader = context;
    if (!reader->refusal)
        add_bytes(&reader->levels[reader->depth - 1].text, (Str){text, (size_t)length});
}

static void on_end(void *context, const char *name) {
    (void)name;
    XmlReader *reader = context;
    if (reader->refusal)
        return;
    Level *level = &reader->levels[reader->depth - 1];
    level->element.text = buf_str(&level->text);
    reader->visitor.close(reader->visitor.context, &level->element);
    leave_level(reader);
}

// No framework writes one, and its entities could expand past any limit.
static void on_doctype(void *context, const char *name, const char *url, const char *id,
                       int has_subset) {
    (void)name, (void)url, (void)id, (void)has_subset;
    refuse(context, "a DOCTYPE is not allowed");
}

static bool parse(XML_Parser parser, Str text) {
    char *copy = XML_GetBuffer(parser, (int)text.len + 1);
    BUG_UNLESS(copy);
    for (size_t i = 0; i < text.len; i++) {
        char byte = text.ptr[i];
        bool allowed = (unsigned char)byte >= ' ' || byte == '\t' || byte == '\n' || byte == '\r';
        copy[i] = (char)(allowed ? byte : ' ');
    }
    return XML_ParseBuffer(parser, (int)text.len, XML_TRUE) == XML_STATUS_OK;
}

static bool means_cut_short(enum XML_Error error) {
    return error == XML_ERROR_NO_ELEMENTS || error == XML_ERROR_UNCLOSED_TOKEN ||
           error == XML_ERROR_UNCLOSED_CDATA_SECTION;
}

DocumentEnd xml_read(Arena *arena, Str text, Words roots, XmlVisitor visitor, const char **fault) {
    XML_Parser parser = XML_ParserCreate("ISO-8859-1");
    BUG_UNLESS(parser && text.len <= MAX_REPORT_BYTES);
    XmlReader reader = {arena, parser, roots, visitor, ARENA_ARRAY(arena, Level, MAX_NESTING)};
    XML_SetUserData(parser, &reader);
    XML_SetElementHandler(parser, on_start, on_end);
    XML_SetCharacterDataHandler(parser, on_text);
    XML_SetStartDoctypeDeclHandler(parser, on_doctype);
    DocumentEnd end = DOCUMENT_WHOLE;
    if (!parse(parser, text)) {
        enum XML_Error error = XML_GetErrorCode(parser);
        end = means_cut_short(error) ? DOCUMENT_CUT_SHORT : DOCUMENT_BROKEN;
        *fault = str_printf(arena, "line %lu: %s", (unsigned long)XML_GetCurrentLineNumber(parser),
                            reader.refusal              ? reader.refusal
                            : end == DOCUMENT_CUT_SHORT ? "it is cut short"
                                                        : XML_ErrorString(error));
    }
    while (reader.depth)
        leave_level(&reader);
    XML_ParserFree(parser);
    return end;
}

bool xml_is(const XmlElement *element, const char *name) {
    return element && strcmp(element->name, name) == 0;
}

const char *xml_attribute(const XmlElement *element, const char *name) {
    for (size_t i = 0; i + 1 < element->attributes.count; i += 2)
        if (strcmp(element->attributes.items[i], name) == 0)
            return element->attributes.items[i + 1];
    return "";
}
