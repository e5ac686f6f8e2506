#include "launch/directives/steps.h"

#include "launch/directives/operands.h"

// A C++ name runs up to the first parenthesis outside its template arguments.
static bool read_kernel_name(Reader *reader, const char **name) {
    Str text = str_trim_left(reader->scanner->rest);
    int angles = 0, parentheses = 0;
    for (size_t at = 0; token_is_name(text) || str_starts(text, STR("::")); at++) {
        if (at == text.len || !text.ptr[at])
            break;
        char byte = text.ptr[at];
        if (byte == '(' && !angles) {
            *name = str_dup(reader->arena, str_trim(str_slice(text, 0, at)));
            reader->scanner->rest = str_from(text, at + 1);
            return true;
        }
        if (byte == '=' && !angles)
            break;
        parentheses += (byte == '(') - (byte == ')');
        if (!parentheses)
            angles += (byte == '<') - (byte == '>');
    }
    return refuse(reader, "a launch is written kernel(arguments) global=SIZE");
}

// Takes `name=` if that comes next.
static const char *read_argument_name(Reader *reader) {
    Scanner *scanner = reader->scanner;
    if (!token_is_name(scanner_peek(scanner)) || !str_is(scanner_peek_second(scanner), "="))
        return NULL;
    const char *name = str_dup(reader->arena, scanner_take(scanner));
    scanner_take(scanner);
    return name;
}

static bool read_operands(Reader *reader, LaunchPlan *launch) {
    if (scanner_accept(reader->scanner, ")"))
        return true;
    do {
        Operand operand = {0};
        if (launch->operands.count == MAX_ARGUMENTS)
            return refuse(reader, "the launch is past the limit of %d arguments", MAX_ARGUMENTS);
        const char *name = read_argument_name(reader);
        if (!operands_read_argument(reader, &operand))
            return false;
        operand.name = name;
        VEC_PUSH(reader->arena, &launch->operands, operand);
    } while (scanner_accept(reader->scanner, ","));
    return scanner_expect(reader->scanner, ")");
}

// A kernel reaches its arguments, the program's variables, and all that their pointers lead to.
static void find_taken(Reader *reader, Places *taken) {
    VEC_APPEND(reader->arena, taken, &reader->named);
    VEC_EACH (plan, &reader->section.buffers)
        if ((*plan)->storage == STORAGE_VARIABLE)
            VEC_PUSH(reader->arena, taken, (*plan)->root);
    for (size_t i = 0; i < taken->count && reader->section.buffers.items; i++)
        VEC_EACH (reached, &reader->section.buffers.items[taken->items[i]]->reaches)
            places_add(reader->arena, taken, *reached);
}

static bool read_sizes(Reader *reader, LaunchPlan *launch) {
    int is_largest = 0;
    const Setting settings[] = {
        {"global", 3, &launch->global},
        {"grid", 3, &launch->grid},
        {"local", 3, &launch->local, .words = WORDS("max"), .choice = &is_largest},
        {"block", 3, &launch->local, .words = WORDS("max"), .choice = &is_largest},
        {"cluster", 3, &launch->cluster},
        {"offset", 3, &launch->offset},
        {"shared", 1, &launch->shared},
        {"sub_group", 1, &launch->sub_group},
        {"grf", 1, &launch->grf},
        {"queue", 1, &launch->queue},
        {"cooperative", .flag = &launch->is_cooperative},
    };
    if (!reader_settings(reader, settings, COUNT_OF(settings)) || !reader_end(reader))
        return false;
    launch->local_rule = is_largest ? LOCAL_MAX : LOCAL_GIVEN;
    if (launch->global.count && launch->grid.count)
        return refuse(reader, "global= counts work-items and grid= counts work-groups; give one");
    return launch->global.count || launch->grid.count ||
           refuse(reader, "the launch needs global=, its count of work-items, or grid= and block=");
}

bool steps_read_launch(Reader *reader) {
    LaunchPlan launch = {0};
    if (!read_kernel_name(reader, &launch.kernel) || !read_operands(reader, &launch) ||
        !read_sizes(reader, &launch))
        return false;
    find_taken(reader, &launch.taken);
    VEC_PUSH(reader->arena, &reader->section.directives,
             (Directive){DIRECTIVE_LAUNCH, reader->scanner->loc, reader->seen, .launch = launch});
    return true;
}

// After the opening bracket.
static bool read_range(Reader *reader, CheckPlan *check) {
    Scanner *scanner = reader->scanner;
    RangePlan range = {0};
    const Formula **parts[] = {&range.from, &range.to, &range.step};
    size_t count = 0;
    if (check->ranges.count == MAX_RANK)
        return refuse(reader, "this is past the limit of %d dimensions", MAX_RANK);
    do {
        Str next = scanner_peek(scanner);
        bool left_out = str_is(next, ":") || (count && str_is(next, "]"));
        if (!left_out && !reader_formula(reader, parts[count]))
            return false;
    } while (++count < COUNT_OF(parts) && scanner_accept(scanner, ":"));
    range.single = count == 1;
    VEC_PUSH(reader->arena, &check->ranges, range);
    if (str_is(scanner_peek(scanner), ","))
        return refuse(reader, "each dimension has brackets of its own, as in [0:4][:]");
    return scanner_expect(scanner, "]");
}

// `x[0:4].qs[2]` is `x.qs[0:4][2]`.
static bool read_checked(Reader *reader, CheckPlan *check, const BufferPlan **plan) {
    Scanner *scanner = reader->scanner;
    Str name = scanner_take(scanner);
    if (!token_is_name(name))
        return formula_find_buffer(&reader->formulas, name);
    for (;;) {
        Str next = scanner_peek(scanner);
        if (str_starts(next, STR(".")))
            name = str_of(str_printf(reader->arena, "%.*s%s", STR_ARG(name),
                                     str_dup(reader->arena, scanner_take(scanner))));
        else if (!scanner_accept(scanner, "["))
            break;
        else if (!read_range(reader, check))
            return false;
    }
    const BufferName *buffer = formula_find_buffer(&reader->formulas, name);
    if (!buffer) {
        if (str_is(scanner_peek(scanner), "(") || words_has_str(reader->formulas.loops, name))
            diag_hint(scanner->diag, "EXPECT checks a buffer; ASSERT: checks any condition");
        return false;
    }
    check->buffer = buffer->place;
    *plan = reader->section.buffers.items[buffer->place];
    return true;
}

// Whether the values read `x && buffer == y`, which looks like a second check but is not one.
static bool looks_like_two_checks(const Reader *reader, Scanner ahead) {
    Words conditions = WORDS("==", "!=", "<", "<=", ">", ">=", "!");
    bool joined = false, compared = false;
    int depth = 0;
    for (Str token; (token = scanner_take(&ahead)).len;) {
        depth += str_has(STR("([{"), token) - str_has(STR(")]}"), token);
        if (depth)
            continue;
        if (str_is(token, "?") || (!joined && words_has_str(conditions, token)))
            return false;
        if (str_is(token, "&&") || str_is(token, "||"))
            joined |= map_get(&reader->formulas.buffers, scanner_peek(&ahead)) != NULL;
        compared |= str_is(token, "==");
    }
    return compared;
}

static bool read_wanted(Reader *reader, const BufferPlan *checked, Values *values) {
    Scanner start = *reader->scanner;
    const StructPlan *record = checked->type.record;
    if (record && record->leaves.count && !str_is(scanner_peek(&start), "{"))
        return refuse(reader, "%s holds structs; check a member, such as %s.%s", checked->name,
                      checked->name, record->leaves.items[0].path);
    return operands_read_values(reader, record ? ITEM_STRUCT : ITEM_NUMBER, record, values) &&
           (!looks_like_two_checks(reader, start) ||
            diag_error(start.diag, start.loc,
                       "all that follows the first == is one wanted value; give each check an "
                       "EXPECT of its own, or put the value in parentheses"));
}

static bool is_ordering(const Formula *formula) {
    return formula->kind == FORMULA_OPERATION &&
           words_has(WORDS("<", "<=", ">", ">="), formula->operation->name);
}

static void notice_chain(void *found, const Formula *part) {
    *(bool *)found |= is_ordering(part) && is_ordering(part->operands[0]);
}

static bool read_condition(Reader *reader, const Formula **condition) {
    bool is_chained = false;
    if (!reader_formula(reader, condition))
        return false;
    model_walk(*condition, notice_chain, &is_chained);
    return !is_chained || refuse(reader, "a < b < c compares 0 or 1 with c; write a < b && b < c");
}

static bool read_comparison(Reader *reader, CheckPlan *check) {
    int by_rows = 0;
    const Setting settings[] = {
        {"ulp", 1, &check->ulp},
        {"abs", 1, &check->abs},
        {"rel", 1, &check->rel},
        {"atol", 1, &check->base},
        {"rtol", 1, &check->slope},
        {"nmse", 1, &check->nmse},
        {"close", .flag = &check->is_close},
        {"nan", .flag = &check->nan_equal, .words = WORDS("equal")},
        {"unordered", .flag = &check->is_unordered, .words = WORDS("rows"), .choice = &by_rows,
         .may_stand_alone = true},
    };
    if (scanner_accept(reader->scanner, "where")) {
        reader->formulas.has_index = true;
        bool read = read_condition(reader, &check->condition);
        reader->formulas.has_index = false;
        if (!read)
            return false;
    }
    for (Scanner ahead = *reader->scanner; scanner_peek(&ahead).len;)
        if (str_is(scanner_take(&ahead), "where"))
            return refuse(reader, "`where` and its condition come before the tolerances");
    if (!reader_settings(reader, settings, COUNT_OF(settings)))
        return false;
    check->by_rows = by_rows;
    return !check->is_unordered || (!check->nmse.count && !check->condition) ||
           refuse(reader, "`unordered` goes with neither nmse= nor `where`");
}

static void add_check(Reader *reader, DirectiveKind kind, const CheckPlan *check) {
    VEC_PUSH(reader->arena, &reader->section.directives,
             (Directive){kind, reader->scanner->loc, reader->seen, .check = *check});
}

// `x == {.a = 1, .b = 2}` is an EXPECT for each of those members.
static bool add_member_checks(Reader *reader, const BufferPlan *checked, CheckPlan whole) {
    if (!whole.values.members.count)
        return refuse(reader, "this names no member of %s, and would check nothing", checked->name);
    if (whole.ranges.count || whole.is_unordered)
        return refuse(reader, "a range or `unordered` needs one member of %s, not its structs",
                      checked->name);
    VEC_EACH (member, &whole.values.members) {
        CheckPlan check = whole;
        check.buffer = whole.buffer + 1 + member->leaf;
        check.values = member->values;
        if (member->values.kind == VALUES_HANDLES)
            return refuse(reader, "%s is no number, and cannot be checked",
                          reader->section.buffers.items[check.buffer]->name);
        add_check(reader, DIRECTIVE_EXPECT, &check);
    }
    return true;
}

bool steps_read_expect(Reader *reader) {
    CheckPlan check = {0};
    const BufferPlan *checked = NULL;
    if (str_is(reader->scanner->rest, "runs")) {
        scanner_take(reader->scanner);
        return reader->script->checks = true;
    }
    if (!read_checked(reader, &check, &checked) || !checked)
        return false;
    bool is_inequality =
        words_has_str(WORDS("!=", "<", "<=", ">", ">="), scanner_peek(reader->scanner));
    if (!scanner_expect(reader->scanner, "==")) {
        if (is_inequality)
            diag_hint(reader->scanner->diag,
                      "ASSERT: checks any condition, such as max(k, 0, N, y[k]) <= 1");
        return false;
    }
    if (!read_wanted(reader, checked, &check.values) || !read_comparison(reader, &check))
        return false;
    if (checked->type.record)
        return add_member_checks(reader, checked, check);
    add_check(reader, DIRECTIVE_EXPECT, &check);
    return true;
}

bool steps_read_assert(Reader *reader) {
    CheckPlan check = {0};
    if (!read_condition(reader, &check.condition))
        return false;
    add_check(reader, DIRECTIVE_ASSERT, &check);
    return true;
}
