#include "plan/phases.h"

#include "base/path.h"
#include "plan/commands.h"

// The offset of the first of `marks` outside quotes, or the length.
static size_t find_unquoted(Str text, Words marks) {
    char quote = 0;
    for (size_t i = 0; i < text.len; i++) {
        char byte = text.ptr[i];
        if (byte == '\\' && quote != '\'') {
            i++;
        } else if (quote) {
            quote = byte == quote ? 0 : quote;
        } else if (byte == '\'' || byte == '"') {
            quote = byte;
        } else {
            VEC_EACH (mark, &marks)
                if (str_starts(str_from(text, i), str_of(*mark)))
                    return i;
        }
    }
    return text.len;
}

static bool is_marked(Str text) {
    return words_occur_in(WORDS(MARK_RUN, MARK_UNFILTERED, MARK_CASE, MARK_AUX, MARK_LAUNCH), text);
}

static bool calls_compiler(Arena *arena, const Config *config, Str text) {
    for (Str word; str_next_word(&text, &word);)
        if (words_has(config->cached_programs, path_base(str_dup(arena, word))))
            return true;
    return false;
}

// Such a command changes the shell itself, so every later one needs it, in whichever phase.
static bool sets_up_shell(Str text) {
    Str word;
    return find_unquoted(text, WORDS("&&", ";", "|")) == text.len && str_next_word(&text, &word) &&
           words_has_str(WORDS("cd", "pushd", "popd", "export", "umask", "ulimit"), word);
}

// Takes the text up to the next `&&` or `;`, and that mark with it.
static Str take_piece(Str *rest) {
    size_t end = find_unquoted(*rest, WORDS("&&", ";"));
    Str piece = str_trim(str_slice(*rest, 0, end));
    *rest = str_from(*rest, end + (str_starts(str_from(*rest, end), STR("&&")) ? 2 : 1));
    return piece;
}

// The launch without its pipe and redirections. Where the test expects it to fail, it may.
static Str launch_alone(Arena *arena, Str text) {
    text = str_slice(text, 0, find_unquoted(text, WORDS("|", " 2>", " 1>", "&>", ">", "<")));
    Str before = str_slice(text, 0, str_find(text, STR(MARK_LAUNCH)));
    if (before.len == text.len)
        return STR(":");
    bool negated = str_has(before, STR("not ")) || str_has(before, STR("! "));
    return negated ? str_of(str_printf(arena, "%.*s || :", STR_ARG(text))) : text;
}

typedef enum Phase { BUILD, RUN } Phase;

enum { PLACES_PER_LINE = 100 };

typedef struct Splitter {
    Arena *arena;
    const Config *config;
    Phases phases;
    int place;
    bool running;  // a run line has been seen
    bool leg_ends; // at the next build command
    Clauses setups;
    size_t in_phase[2], in_leg[2]; // how many of the setups each list has
} Splitter;

// An external shell's loops and groups cannot be taken apart.
static bool is_compound(const Splitter *splitter, Str text) {
    return splitter->config->shell && find_unquoted(text, WORDS("(", "`", "{ ", " do ", " then ",
                                                                ";do ", ";then ")) < text.len;
}

static void append(Splitter *splitter, Clauses *list, size_t *setups, Clause command) {
    for (; *setups < splitter->setups.count; ++*setups)
        VEC_PUSH(splitter->arena, list, splitter->setups.items[*setups]);
    VEC_PUSH(splitter->arena, list, command);
}

static void add(Splitter *splitter, Phase phase, Clause command) {
    Arena *arena = splitter->arena;
    Phases *phases = &splitter->phases;
    Leg *leg = VEC_LAST(&phases->legs);
    if (phase == RUN && !leg->run.count)
        leg->run_place = splitter->place;
    append(splitter, phase == RUN ? &phases->run : &phases->build, &splitter->in_phase[phase],
           command);
    append(splitter, phase == RUN ? &leg->run : &leg->build, &splitter->in_leg[phase], command);
    for (Str rest = command.text; rest.len && !is_compound(splitter, command.text);) {
        Str piece = take_piece(&rest);
        if (sets_up_shell(piece))
            VEC_PUSH(arena, &splitter->setups, (Clause){piece, command.loc});
    }
    splitter->in_phase[phase] = splitter->in_leg[phase] = splitter->setups.count;
}

static void add_build(Splitter *splitter, Clause command) {
    if (splitter->leg_ends) {
        VEC_PUSH(splitter->arena, &splitter->phases.legs, (Leg){.build_place = splitter->place});
        splitter->in_leg[BUILD] = splitter->in_leg[RUN] = 0;
    }
    splitter->leg_ends = false;
    add(splitter, BUILD, command);
}

static Clause without_aux(Arena *arena, Clause command) {
    command.text = str_replace(arena, command.text, STR(MARK_AUX), STR(""));
    return command;
}

// What follows a run line reads its output, unless it compiles or the suite marks every run line.
static void sort_unmarked(Splitter *splitter, Clause command) {
    Arena *arena = splitter->arena;
    if (!splitter->running || calls_compiler(arena, splitter->config, command.text) ||
        (splitter->config->unmarked_lines_build && !sets_up_shell(command.text)))
        add_build(splitter, command);
    else
        add(splitter, RUN, command);
}

// Takes the pieces up to the first one for which `stops` holds, and the mark before that one.
static Str take_until(Splitter *splitter, Str *rest, bool (*stops)(const Splitter *, Str)) {
    Str taken = {rest->ptr};
    for (Str ahead = *rest, piece; ahead.len && !stops(splitter, piece = take_piece(&ahead));) {
        taken.len = (size_t)(piece.ptr + piece.len - taken.ptr);
        *rest = ahead;
    }
    // The status of what stands before a `;` does not count.
    if (taken.len && rest->len && rest->ptr[-1] == ';')
        return str_of(str_printf(splitter->arena, "%.*s; :", STR_ARG(str_trim(taken))));
    return str_trim(taken);
}

static bool runs(const Splitter *splitter, Str piece) {
    (void)splitter;
    return is_marked(piece);
}

static bool builds(const Splitter *splitter, Str piece) {
    return !is_marked(piece) && calls_compiler(splitter->arena, splitter->config, piece);
}

static void add_run(Splitter *splitter, Clause command) {
    add(splitter, RUN, without_aux(splitter->arena, command));
    splitter->running = splitter->leg_ends = true;
    for (Str rest = command.text; rest.len;) {
        Str piece = take_piece(&rest);
        if (str_has(piece, STR(MARK_LAUNCH)))
            add(splitter, BUILD, (Clause){launch_alone(splitter->arena, piece), command.loc});
    }
}

// `%{build} -o %t && %{run} %t` is sorted in parts. After a `||` one part would depend on another.
static void sort_marked(Splitter *splitter, Clause line) {
    for (Str rest = line.text; rest.len; splitter->place++) {
        bool whole = is_compound(splitter, rest);
        Str before = whole ? STR("") : take_until(splitter, &rest, runs);
        if (before.len)
            sort_unmarked(splitter, (Clause){before, line.loc});
        whole |= find_unquoted(rest, WORDS("||")) < rest.len;
        Str marked = whole ? str_trim(rest) : take_until(splitter, &rest, builds);
        if (marked.len)
            add_run(splitter, (Clause){marked, line.loc});
        if (whole)
            break;
    }
}

static bool removes_files(Str text) {
    for (Str word; str_next_word(&text, &word);)
        if (str_is(word, "rm"))
            return true;
    return false;
}

bool phases_use_device(Clauses commands) {
    VEC_EACH (command, &commands)
        if (str_has(command->text, STR(MARK_RUN)) || str_has(command->text, STR(MARK_UNFILTERED)))
            return true;
    return false;
}

Phases phases_split(Arena *arena, const Config *config, Clauses commands, bool unfiltered) {
    Splitter splitter = {arena, config};
    VEC_PUSH(arena, &splitter.phases.legs, (Leg){0});
    VEC_EACH (command, &commands) {
        splitter.place = (int)(command - commands.items) * PLACES_PER_LINE;
        bool elsewhere = !unfiltered && str_has(command->text, STR(MARK_UNFILTERED)) &&
                         !str_has(command->text, STR(MARK_RUN));
        unfiltered |= !elsewhere && removes_files(command->text);
        if (!elsewhere)
            VEC_PUSH(arena, &splitter.phases.whole, without_aux(arena, *command));
        // A line that is left out here may run on the device that takes this build.
        if (elsewhere || !str_trim(command->text).len)
            splitter.leg_ends |= splitter.phases.build.count > 0;
        else if (is_marked(command->text))
            sort_marked(&splitter, *command);
        else
            sort_unmarked(&splitter, *command);
    }
    return splitter.phases;
}

Phases phases_of_build(Arena *arena, Clauses commands) {
    Phases phases = {.whole = commands, .build = commands};
    VEC_PUSH(arena, &phases.legs, (Leg){.build = commands});
    return phases;
}
