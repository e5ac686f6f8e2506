#include "report/mutant_results.h"

#include "base/buf.h"
#include "base/map.h"
#include "base/path.h"

const char *const mutant_outcome_names[MUTANT_OUTCOME_COUNT] = {
    [MUTANT_NOT_BUILT] = "not-built",
    [MUTANT_IDENTICAL] = "identical",
    [MUTANT_SURVIVED] = "survived",
    [MUTANT_KILLED] = "killed",
};

static int compare_texts(Str a, Str b) {
    if (a.len != b.len)
        return a.len < b.len ? -1 : 1;
    return a.len ? memcmp(a.ptr, b.ptr, a.len) : 0;
}

// 0 for the same mutant.
static int compare_changes(const MutantResult *a, const MutantResult *b) {
    int order = strcmp(a->file, b->file);
    order = order ? order : a->line - b->line;
    order = order ? order : a->column - b->column;
    order = order ? order : compare_texts(a->from, b->from);
    return order ? order : compare_texts(a->to, b->to);
}

static int by_place(const void *left, const void *right) {
    const MutantResult *a = left, *b = right;
    int order = compare_changes(a, b);
    order = order ? order : strcmp(a->test, b->test);
    return order ? order : strcmp(a->device, b->device);
}

static const MutatedFile *find_file(const MutantResults *results, const char *path) {
    VEC_EACH (file, &results->files)
        if (strcmp(file->path, path) == 0)
            return file;
    BUG("a mutant is of no file");
}

MutantScores mutant_results_score(Arena *arena, MutantResults *results) {
    MutantScores scores = {0};
    if (results->all.count)
        qsort(results->all.items, results->all.count, sizeof(MutantResult), by_place);
    words_sort(&results->unmutated);
    for (size_t at = 0; at < results->all.count;) {
        const MutantResult *best = &results->all.items[at];
        for (; at < results->all.count && !compare_changes(best, &results->all.items[at]); at++)
            best = results->all.items[at].outcome > best->outcome ? &results->all.items[at] : best;
        if (!scores.files.count || strcmp(VEC_LAST(&scores.files)->file->path, best->file) != 0)
            VEC_PUSH(arena, &scores.files, (MutantScore){find_file(results, best->file)});
        MutantScore *score = VEC_LAST(&scores.files);
        score->counts[best->outcome]++;
        scores.total.counts[best->outcome]++;
        if (best->outcome == MUTANT_SURVIVED)
            VEC_PUSH(arena, &score->survivors, best);
    }
    return scores;
}

// Among the first `count` files.
static const char *find_same(const MutantResults *results, size_t count, const MutatedFile *file) {
    const char *alike = NULL;
    for (const MutatedFile *each = results->files.items; count-- > 0; each++) {
        if (strcmp(each->path, file->path) == 0)
            return each->path;
        if (strcmp(path_base(each->path), path_base(file->path)) == 0 &&
            str_eq(each->text, file->text))
            alike = each->path;
    }
    return alike;
}

void mutant_results_join(Arena *arena, MutantResults *results, const MutantResults *more) {
    Map paths = {0};
    size_t earlier = results->files.count;
    VEC_EACH (file, &more->files) {
        const char *same = find_same(results, earlier, file);
        if (!same)
            VEC_PUSH(arena, &results->files, *file);
        map_put(arena, &paths, str_of(file->path), (void *)(same ? same : file->path));
    }
    VEC_EACH (each, &more->all) {
        VEC_PUSH(arena, &results->all, *each);
        VEC_LAST(&results->all)->file = map_get(&paths, str_of(each->file));
    }
    VEC_APPEND(arena, &results->unmutated, &more->unmutated);
    results->withheld += more->withheld;
    results->never_on_gpu += more->never_on_gpu;
    results->unchosen += more->unchosen;
}

size_t mutant_score_count(const MutantScore *score) {
    return score->counts[MUTANT_KILLED] + score->counts[MUTANT_SURVIVED];
}

double mutant_score_percent(const MutantScore *score) {
    size_t count = mutant_score_count(score);
    size_t tenths = count ? 1000 * score->counts[MUTANT_KILLED] / count : 0;
    return (double)tenths / 10;
}

const char *mutant_text(Arena *arena, Str code) {
    enum { LONGEST = 80 };
    Buf text = {0};
    for (Str word; str_next_word(&code, &word);) {
        if (text.len > LONGEST) {
            buf_puts(&text, " ...");
            break;
        }
        buf_puts(&text, text.len ? " " : "");
        buf_add(&text, word);
    }
    return buf_finish(&text, arena).ptr;
}
