#include "report/mutant_record.h"

#include "base/map.h"

// One item a line, so that grep and diff work on the file.
static void open_line(Buf *out) {
    fields_separate(out);
    buf_puts(out, "\n{");
}

static void add_score(Buf *out, const MutantScore *score) {
    for (MutantOutcome outcome = MUTANT_OUTCOME_COUNT; outcome-- > 0;)
        fields_add_count(out, mutant_outcome_names[outcome], score->counts[outcome]);
    if (!mutant_score_count(score))
        return;
    fields_add_key(out, "score");
    buf_printf(out, "%.1f", mutant_score_percent(score));
}

static void add_file(Buf *out, const MutantScore *score) {
    open_line(out);
    fields_add_name(out, "file", score->file->path);
    add_score(out, score);
    fields_add_text(out, "text", score->file->text);
}

static void add_mutant(Buf *out, const MutantResult *mutant) {
    open_line(out);
    fields_add_name(out, "test", mutant->test);
    fields_add_name(out, "device", mutant->device);
    fields_add_name(out, "file", mutant->file);
    fields_add_count(out, "line", (size_t)mutant->line);
    fields_add_count(out, "column", (size_t)mutant->column);
    fields_add_name(out, "operator", mutant->kind);
    fields_add_text(out, "from", mutant->from);
    fields_add_text(out, "to", mutant->to);
    fields_add_name(out, "outcome", mutant_outcome_names[mutant->outcome]);
    fields_add_name(out, "cause", mutant->cause);
    buf_putc(out, '}');
}

// Leaves the list of files open.
static void open_summary(Buf *out, const MutantResults *results, const MutantScores *scores) {
    fields_open(out, "mutation", '{');
    add_score(out, &scores->total);
    fields_add_count(out, "withheld", results->withheld);
    fields_add_count(out, "never_on_gpu", results->never_on_gpu);
    fields_add_count(out, "unchosen", results->unchosen);
    fields_add_words(out, "unmutated", results->unmutated);
    fields_open(out, "files", '[');
}

void mutant_record_add(Buf *out, const MutantResults *results, const MutantScores *scores) {
    open_summary(out, results, scores);
    VEC_EACH (score, &scores->files) {
        add_file(out, score);
        buf_putc(out, '}');
    }
    buf_puts(out, "\n]}");
    fields_open(out, "mutants", '[');
    VEC_EACH (mutant, &results->all)
        add_mutant(out, mutant);
    buf_puts(out, "\n]");
}

void mutant_record_add_for_page(Buf *out, Arena *arena, const MutantResults *results,
                                const MutantScores *scores) {
    open_summary(out, results, scores);
    VEC_EACH (score, &scores->files) {
        add_file(out, score);
        fields_open(out, "survivors", '[');
        VEC_EACH (survivor, &score->survivors) {
            fields_open(out, NULL, '[');
            fields_add_count(out, NULL, (size_t)(*survivor)->line);
            fields_add_name(out, NULL, (*survivor)->kind);
            fields_add_text(out, NULL, str_of(mutant_text(arena, (*survivor)->from)));
            fields_add_text(out, NULL, str_of(mutant_text(arena, (*survivor)->to)));
            buf_putc(out, ']');
        }
        buf_puts(out, "]}");
    }
    buf_puts(out, "]}");
}

static MutantResult read_mutant(Fields *fields, const json_t *object) {
    MutantResult mutant = {.test = fields_required_name(fields, object, "test"),
                           .device = fields_required_name(fields, object, "device"),
                           .file = fields_required_name(fields, object, "file"),
                           .line = fields_count(fields, object, "line"),
                           .column = fields_count(fields, object, "column"),
                           .kind = fields_required_name(fields, object, "operator"),
                           .from = fields_text(fields, object, "from"),
                           .to = fields_text(fields, object, "to"),
                           .cause = fields_name(fields, object, "cause")};
    Str outcome = fields_text(fields, object, "outcome");
    while (mutant.outcome < MUTANT_OUTCOME_COUNT &&
           !str_is(outcome, mutant_outcome_names[mutant.outcome]))
        mutant.outcome++;
    if (mutant.outcome == MUTANT_OUTCOME_COUNT)
        fields_refuse(fields, "outcome");
    return mutant;
}

const MutantResults *mutant_record_read(Fields *fields, const json_t *object) {
    Arena *arena = fields->arena;
    const json_t *mutants = fields_get(fields, object, "mutants", JSON_ARRAY);
    const json_t *summary = fields_get(fields, object, "mutation", JSON_OBJECT);
    if (!mutants || !summary)
        return NULL;
    MutantResults *results = ARENA_NEW(arena, MutantResults);
    results->unmutated = fields_words(fields, summary, "unmutated");
    results->withheld = fields_size(fields, summary, "withheld");
    results->never_on_gpu = fields_size(fields, summary, "never_on_gpu");
    results->unchosen = fields_size(fields, summary, "unchosen");
    const json_t *files = fields_get(fields, summary, "files", JSON_ARRAY);
    Map known = {0};
    for (size_t i = 0; i < json_array_size(files); i++) {
        const json_t *item = json_array_get(files, i);
        MutatedFile file = {fields_required_name(fields, item, "file"),
                            fields_text(fields, item, "text")};
        VEC_PUSH(arena, &results->files, file);
        map_put(arena, &known, str_of(file.path), results);
    }
    for (size_t i = 0; i < json_array_size(mutants); i++) {
        VEC_PUSH(arena, &results->all, read_mutant(fields, json_array_get(mutants, i)));
        if (!map_get(&known, str_of(VEC_LAST(&results->all)->file)))
            fields_refuse(fields, "file");
    }
    return results;
}
