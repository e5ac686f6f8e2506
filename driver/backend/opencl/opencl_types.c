#include "backend/opencl/opencl_types.h"

#include "backend/opencl/opencl_spelling.h"
#include "compile/survey.h"

typedef struct StructQuestion {
    const char *spelling; // `struct name`, or a typedef's name
    SourceStruct layout;  // only the members marked as existing are asked about
    bool skips_types;     // do not ask for the members' types
} StructQuestion;
typedef VEC(StructQuestion) StructQuestions;

typedef struct Inquiry {
    Arena *arena;
    const OpenClState *opencl;
    OpenClRebuild *rebuild;
    void *context;
    Program *program;
} Inquiry;

static Words opaque_names(Arena *arena, const Program *program) {
    Words names = {0};
    VEC_EACH (kernel, &program->kernels)
        VEC_EACH (param, &kernel->params)
            if ((*param)->kind == TYPE_OPAQUE)
                words_add_once(arena, &names, (*param)->name);
    return names;
}

// "struct" or "union" if this token is the name in such a definition, perhaps after an attribute.
// Otherwise NULL.
static const char *tag_defined_at(const Tokens *tokens, size_t at) {
    if (!tokens_is(tokens, at + 1, "{"))
        return NULL;
    while (tokens_at(tokens, --at)->kind != TOKEN_NONE &&
           !strchr(";{}", *tokens_at(tokens, at)->text.ptr)) {
        if (tokens_is(tokens, at, "struct"))
            return "struct";
        if (tokens_is(tokens, at, "union"))
            return "union";
    }
    return NULL;
}

// As in `typedef struct {...} name;`, `typedef other name;`, or `name *pointer` of a macro's
// making.
static bool is_typedef_at(const Tokens *tokens, size_t at) {
    if (tokens_is(tokens, at - 1, "struct") || tokens_is(tokens, at - 1, "union"))
        return false;
    if (tokens_at(tokens, at + 1)->kind == TOKEN_WORD || tokens_is(tokens, at + 1, "*"))
        return true;
    int depth = 0;
    while (tokens_at(tokens, --at)->kind != TOKEN_NONE) {
        depth += tokens_is(tokens, at, "}") - tokens_is(tokens, at, "{");
        if (depth < 0 || (!depth && tokens_is(tokens, at, ";")))
            break;
        if (!depth && tokens_is(tokens, at, "typedef"))
            return true;
    }
    return false;
}

// C has no way to ask whether a type exists, so the text says which spellings are worth a build.
static Words spellings_of(const Survey *survey, const char *name) {
    Arena *arena = survey->arena;
    Words spellings = {0};
    VEC_EACH (file, &survey->files) {
        for (size_t at = 0; at < file->tokens.all.count; at++) {
            if (!tokens_is(&file->tokens, at, name))
                continue;
            const char *tag = tag_defined_at(&file->tokens, at);
            if (tag || is_typedef_at(&file->tokens, at))
                words_add_once(arena, &spellings,
                               tag ? str_printf(arena, "%s %s", tag, name) : name);
        }
    }
    bool is_hidden = !map_get(&survey->words, str_of(name)) && survey_may_have(survey, name);
    if (is_hidden && !strchr(name, ':'))
        VEC_PUSH(arena, &spellings, name);
    return spellings;
}

static StructQuestion question_for(const Survey *survey, const StructQuery *query,
                                   const char *spelling) {
    StructQuestion question = {spelling, {query->name}};
    VEC_EACH (name, &query->members)
        VEC_PUSH(survey->arena, &question.layout.members,
                 (SourceMember){*name, survey_may_have(survey, *name)});
    return question;
}

static void ask_struct(Arena *arena, Speller *speller, const StructQuestion *question) {
    const char *type = question->spelling;
    opencl_ask_number(speller, str_printf(arena, "sizeof(%s)", type));
    VEC_EACH (member, &question->layout.members) {
        if (!member->exists)
            continue;
        const char *lvalue = str_printf(arena, "((%s *)0)->%s", type, member->name);
        opencl_ask_number(speller,
                          str_printf(arena, "__builtin_offsetof(%s, %s)", type, member->name));
        opencl_ask_number(speller, str_printf(arena, "sizeof(%s)", lvalue));
        if (!question->skips_types)
            opencl_ask_type(arena, speller, opencl_name_element(arena, speller, lvalue));
    }
}

static void read_struct(Arena *arena, Speller *speller, StructQuestion *question) {
    SourceStruct *layout = &question->layout;
    layout->size = opencl_read_number(speller);
    VEC_EACH (member, &layout->members) {
        if (!member->exists)
            continue;
        member->offset = opencl_read_number(speller);
        member->size = opencl_read_number(speller);
        const Type *type = question->skips_types ? NULL : opencl_read_type(arena, speller);
        member->type = type && type->kind != TYPE_OPAQUE ? type : NULL;
    }
}

static void read_typedef(const Inquiry *inquiry, Speller *speller, const char *name) {
    Type *type = opencl_read_type(inquiry->arena, speller);
    type->name = name;
    type->size = opencl_read_number(speller);
    VEC_EACH (kernel, &inquiry->program->kernels)
        VEC_EACH (param, &kernel->params)
            if (!speller->is_broken && (*param)->kind == TYPE_OPAQUE &&
                strcmp((*param)->name, name) == 0)
                *param = type;
}

// Asks all the questions in one build. False if that does not compile.
static bool ask(const Inquiry *inquiry, Words typedefs, StructQuestions structs) {
    Arena *arena = inquiry->arena;
    Speller speller = {.opencl = inquiry->opencl};
    if (!typedefs.count && !structs.count)
        return true;
    VEC_EACH (name, &typedefs) {
        opencl_ask_type(arena, &speller, *name);
        opencl_ask_number(&speller, str_printf(arena, "sizeof(%s)", *name));
    }
    VEC_EACH (question, &structs)
        ask_struct(arena, &speller, question);
    speller.built = inquiry->rebuild(inquiry->context, buf_finish(&speller.source, arena));
    if (!speller.built)
        return false;
    VEC_EACH (name, &typedefs)
        read_typedef(inquiry, &speller, *name);
    VEC_EACH (question, &structs)
        read_struct(arena, &speller, question);
    inquiry->opencl->cl.ReleaseProgram(speller.built);
    return !speller.is_broken;
}

static bool ask_members(const Inquiry *inquiry, StructQuestion *question, size_t from,
                        size_t count) {
    StructQuestion part = *question;
    part.layout.members.items += from;
    part.layout.members.count = count;
    bool is_answered = ask(inquiry, (Words){0}, (StructQuestions){&part, 1});
    question->layout.size = part.layout.size;
    return is_answered;
}

// Bisects the members to find those that the struct lacks.
static void sort_members(const Inquiry *inquiry, StructQuestion *question, size_t from,
                         size_t count) {
    if (!count || ask_members(inquiry, question, from, count))
        return;
    if (count == 1) {
        StructQuestion plain = *question;
        plain.skips_types = true;
        question->layout.members.items[from].exists = ask_members(inquiry, &plain, from, 1);
        return;
    }
    sort_members(inquiry, question, from, count / 2);
    sort_members(inquiry, question, from + count / 2, count - count / 2);
}

static void ask_alone(const Inquiry *inquiry, const Survey *survey, const StructQuery *query) {
    Words spellings = spellings_of(survey, query->name);
    VEC_EACH (spelling, &spellings) {
        StructQuestion question = question_for(survey, query, *spelling);
        if (!ask_members(inquiry, &question, 0, 0))
            continue;
        sort_members(inquiry, &question, 0, query->members.count);
        VEC_PUSH(inquiry->arena, &inquiry->program->structs, question.layout);
        return;
    }
}

void opencl_types_resolve(const Compilation *compilation, OpenClRebuild *rebuild, void *context,
                          Program *program) {
    Arena *arena = compilation->arena;
    const KernelBuild *build = compilation->build;
    Inquiry inquiry = {arena, compilation->driver->state, rebuild, context, program};
    Survey survey =
        build->structs.count ? survey_make(arena, compilation->task, build) : (Survey){0};
    Words typedefs = opaque_names(arena, program);
    StructQuestions structs = {0};
    VEC_EACH (query, &build->structs) {
        Words spellings = spellings_of(&survey, query->name);
        if (spellings.count)
            VEC_PUSH(arena, &structs, question_for(&survey, query, spellings.items[0]));
    }
    if (ask(&inquiry, typedefs, structs)) {
        VEC_EACH (question, &structs)
            VEC_PUSH(arena, &program->structs, question->layout);
    } else if (structs.count) {
        ask(&inquiry, typedefs, (StructQuestions){0});
        VEC_EACH (query, &build->structs)
            ask_alone(&inquiry, &survey, query);
    }
}
