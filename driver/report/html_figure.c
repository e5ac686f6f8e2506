#include "report/html_figure.h"

#include "base/escape.h"

#include <math.h>

// In pixels.
enum { WIDEST = 384, HIGHEST = 256, THINNEST = 16, LARGEST_ELEMENT = 24, SMALLEST_CELL = 3 };

// One direction of the map.
typedef struct Axis {
    double length, cell; // in elements
    double pixels;
} Axis;

static void add_text(Buf *out, const char *text) {
    escape_add(out, str_of(text), ESCAPE_XML);
}

static void add_subscripts(Buf *out, const Indices *indices) {
    VEC_EACH (index, indices)
        buf_printf(out, "[%zu]", *index);
}

static Axis axis_of(double length, size_t cell, double scale) {
    double least = fmax(ceil(length / (double)cell) * SMALLEST_CELL, THINNEST);
    return (Axis){length, (double)cell, round(fmin(fmax(length * scale, least), WIDEST))};
}

// Where a cell begins, in pixels. The last cell may cover a single row or column, where errors at a
// ragged edge usually are, so it is at least SMALLEST_CELL wide.
static double edge_of(const Axis *axis, size_t cell) {
    double first = (double)cell * axis->cell;
    if (first >= axis->length)
        return axis->pixels;
    return fmin(round(first / axis->length * axis->pixels), axis->pixels - SMALLEST_CELL);
}

// Neighbours with the same digit make one rectangle.
static void add_row(Buf *out, const char *digits, size_t row, const Axis *across,
                    const Axis *down) {
    static const char shades[] = "123456789abcdef";
    double top = edge_of(down, row), bottom = edge_of(down, row + 1);
    for (size_t from = 0, to; digits[from]; from = to) {
        to = from + strspn(digits + from, (char[]){digits[from], '\0'});
        const char *shade = strchr(shades, digits[from]);
        double left = edge_of(across, from);
        if (shade)
            buf_printf(out, "<rect x=\"%g\" y=\"%g\" width=\"%g\" height=\"%g\" opacity=\"%.2f\"/>",
                       left, top, edge_of(across, to) - left, bottom - top,
                       0.5 + 0.5 * (double)(shade - shades) / 14);
    }
}

static void add_ends(Buf *out, const char *direction, const Axis *axis) {
    buf_printf(out, "<div class=\"%s\"><span>0</span>", direction);
    if (axis->length > 1)
        buf_printf(out, "<span>%.0f</span>", axis->length - 1);
    buf_puts(out, "</div>");
}

static void add_legend(Buf *out, const FailedExpect *expect, const Indices *outer) {
    buf_puts(out, "<p class=\"hint\">");
    if (outer->count > 1) {
        buf_puts(out, "Rows run through ");
        add_subscripts(out, outer);
        buf_puts(out, ". ");
    }
    if (expect->cell_rows > 1 || expect->cell_columns > 1)
        buf_printf(out,
                   "A cell is %zu &times; %zu elements, and is fainter where only some differ.",
                   expect->cell_rows, expect->cell_columns);
    buf_puts(out, "</p>");
}

static void add_map(Buf *out, const FailedExpect *expect) {
    Indices outer = expect->shape;
    double columns = (double)outer.items[--outer.count], rows = 1;
    VEC_EACH (extent, &outer)
        rows *= (double)*extent;
    if (rows < 1 || columns < 1)
        return;
    double scale = fmin(fmin(WIDEST / columns, HIGHEST / rows), LARGEST_ELEMENT);
    Axis across = axis_of(columns, expect->cell_columns, scale);
    Axis down = axis_of(rows, expect->cell_rows, scale);
    buf_puts(out, "<div class=\"map\"><span></span>");
    add_ends(out, "across", &across);
    add_ends(out, "down", &down);
    buf_printf(out,
               "<svg role=\"img\" aria-label=\"Where it differs\" width=\"%g\" height=\"%g\" "
               "viewBox=\"0 0 %g %g\" preserveAspectRatio=\"none\">",
               across.pixels, down.pixels, across.pixels, down.pixels);
    for (size_t row = 0; row < expect->map.count; row++)
        add_row(out, expect->map.items[row], row, &across, &down);
    buf_puts(out, "</svg></div>");
    add_legend(out, expect, &outer);
}

static void add_caption(Buf *out, const FailedExpect *expect) {
    buf_puts(out, "<figcaption>");
    add_text(out, expect->buffer);
    buf_putc(out, ' ');
    add_text(out, expect->type);
    add_subscripts(out, &expect->shape);
    buf_printf(out, " <small>line %d%s", expect->line, expect->combination ? ", with " : "");
    add_text(out, expect->combination);
    buf_puts(out, "</small></figcaption>");
}

static void add_counts(Buf *out, const FailedExpect *expect) {
    buf_printf(out, "<p>%zu of %zu differ", expect->differing, expect->checked);
    if (expect->unwritten)
        buf_printf(out, ", %zu unwritten", expect->unwritten);
    if (expect->box_from.count) {
        buf_puts(out, ", all within ");
        add_text(out, expect->buffer);
    }
    for (size_t axis = 0; axis < expect->box_from.count; axis++)
        buf_printf(out, "[%zu:%zu]", expect->box_from.items[axis], expect->box_to.items[axis]);
    buf_puts(out, "</p>");
}

static void add_value(Buf *out, const char *label, const char *buffer, const WrongValue *value) {
    buf_printf(out, "<p class=\"value\">%s: ", label);
    add_text(out, buffer);
    add_subscripts(out, &value->at);
    buf_puts(out, " is ");
    add_text(out, value->got ? value->got : "unwritten");
    buf_puts(out, ", wanted ");
    add_text(out, value->wanted);
    buf_puts(out, "</p>");
}

void html_figure_add(Buf *out, const FailedExpect *expect) {
    buf_puts(out, "<figure>");
    add_caption(out, expect);
    add_counts(out, expect);
    if (expect->map.count && expect->shape.count > 1)
        add_map(out, expect);
    if (expect->first.count)
        add_value(out, "first", expect->buffer, expect->first.items);
    if (expect->worst.wanted && expect->differing > 1)
        add_value(out, "worst", expect->buffer, &expect->worst);
    buf_puts(out, "</figure>");
}
