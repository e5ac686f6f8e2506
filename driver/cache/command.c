// The cache key holds what is known before the command runs. The record under that key lists the
// files that the command turned out to depend on, and is a hit only while all of them are
// unchanged.
#include "cache/command.h"

#include "base/path.h"
#include "cache/claim.h"
#include "cache/dated.h"
#include "cache/evidence.h"
#include "cache/footprint.h"
#include "cache/watch.h"
#include "os/clock.h"
#include "os/file.h"
#include "os/witness.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

static const char *const processor_fields[] = {"model name", "flags", "Features", "CPU part"};

typedef struct Command {
    Cache *cache;
    Arena *arena;
    Spawn spawn; // without the variables that name a temporary folder
    const char *temp_folder;
    OutputScope scope;
    Claim claim; // on the file after -o
    Hash key;
    bool was_watched;   // now, or when its entry was made
    double began;       // clock_wall
    const char *missed; // why the cache did not have it
    const char *lost;   // why it was not kept
    CommandTrace *trace;
    Diag *diag;
} Command;

// The processor is part of the key, because -march=native asks it directly and reads no file.
static Hash processor_identity(void) {
    static Hash identity;
    if (identity.low)
        return identity;
    char first[4096];
    int fd = open("/proc/cpuinfo", O_RDONLY | O_CLOEXEC);
    ssize_t got = fd < 0 ? 0 : read(fd, first, sizeof(first));
    file_close(&fd);
    Str rest = {first, got > 0 ? (size_t)got : 0};
    for (Str line; str_next_line(&rest, &line) && line.len;)
        for (size_t i = 0; i < COUNT_OF(processor_fields); i++)
            if (str_starts(line, str_of(processor_fields[i])))
                hash_add(&identity, line);
    return identity;
}

static Hash key_of(const Command *command) {
    Hash key = processor_identity();
    hash_add_words(&key, WORDS("command, 2", command->spawn.program, command->scope.folder));
    hash_add_words(&key, command->spawn.argv);
    Words variables = {0};
    VEC_EACH (entry, &command->spawn.env.entries)
        if (!str_starts(str_of(*entry), STR("GPULIT_CACHE_")))
            VEC_PUSH(command->arena, &variables, *entry);
    words_sort(&variables);
    hash_add_words(&key, variables);
    mode_t mask = umask(0);
    umask(mask);
    hash_add_int(&key, mask);
    hash_add_int(&key, geteuid());
    return key;
}

static const char *named_output(Arena *arena, Words argv, const char *folder) {
    for (size_t i = argv.count - 1; i > 1; i--)
        if (strcmp(argv.items[i - 1], "-o") == 0)
            return path_join(arena, folder, argv.items[i]);
    return NULL;
}

// Fills in the command's key and scope. False if it has an input that is not a file, or cannot
// start at all.
static bool describe(Command *command) {
    Arena *arena = command->arena;
    Spawn *spawn = &command->spawn;
    if (!spawn->program)
        spawn->program = process_find(arena, spawn->argv.items[0], spawn->env, spawn->cwd);
    const char *folder = file_real_path(arena, spawn->cwd ? spawn->cwd : ".");
    if (!spawn->program || !folder || spawn->fds[0] || spawn->fds[3] || spawn->prepare)
        return false;
    const char *temp = env_get(spawn->env, "TMPDIR");
    command->temp_folder = path_join(arena, folder, temp && *temp ? temp : P_tmpdir);
    Words temp_names = ENV_TEMP_NAMES;
    VEC_EACH (name, &temp_names)
        env_unset(arena, &spawn->env, *name);
    command->scope = (OutputScope){folder, named_output(arena, spawn->argv, folder)};
    command->key = key_of(command);
    return true;
}

// Returns why the cache cannot serve the command, or NULL after it has.
static const char *replay(const Command *command, Ran *ran) {
    Str bytes;
    Record record;
    if (!cache_get(command->cache, command->arena, command->key, &bytes, command->diag) ||
        !record_decode(command->arena, bytes, &record))
        return "this command has no entry";
    const char *changed = inputs_find_changed(record.inputs, command->cache);
    if (changed)
        return str_printf(command->arena, "%s has changed", changed);
    if (!record_restore(&record, command->arena, command->scope))
        return "its files cannot be put back";
    evidence_add_inputs(record.inputs);
    *command->trace = (CommandTrace){.hit = true, .is_kept = true, .inputs = record.inputs};
    *ran = (Ran){{0}, record.out, record.err};
    return NULL;
}

// The command gets a temporary folder to itself, so that no file in there can be one of its inputs.
static const char *make_scratch(Command *command) {
    char *scratch = str_printf(command->arena, "%s/gpulit-XXXXXX", command->temp_folder);
    const char *real = mkdtemp(scratch) ? file_real_path(command->arena, scratch) : NULL;
    if (real)
        env_set(command->arena, &command->spawn.env, "TMPDIR", real);
    return real;
}

static bool has_dated_output(const Record *record, double began) {
    VEC_EACH (output, &record->outputs)
        if (dated_output(output->bytes, began))
            return true;
    return dated_output(record->out, began);
}

// Returns why the command is not kept, or NULL.
static const char *keep(const Command *command, Footprint *footprint, const Ran *ran) {
    Arena *arena = command->arena;
    if (ran->exit.status || ran->exit.timed_out)
        return process_describe(arena, ran->exit);
    if (dated_text(str_of(words_join(arena, command->spawn.argv, " "))))
        return "names __DATE__, __TIME__ or __TIMESTAMP__";
    Record record = {.out = ran->out, .err = ran->err};
    if (!footprint_record(footprint, command->scope, &record))
        return str_dup(arena, str_of(footprint->lost));
    if (has_dated_output(&record, command->began))
        return "writes the date or the time";
    if (claim_is_contested(&command->claim))
        return str_printf(arena, "writes %s while another does", command->scope.named);
    cache_put(command->cache, command->key, record_encode(&footprint->arena, &record),
              command->diag);
    command->trace->is_kept = true;
    VEC_EACH (input, &record.inputs)
        VEC_PUSH(arena, &command->trace->inputs,
                 (Input){str_dup(arena, str_of(input->path)), input->uses, input->print});
    return NULL;
}

static bool run_and_keep(Command *command, const char *scratch, double deadline, Ran *ran) {
    Footprint footprint = {command->cache, scratch};
    Observer observer = footprint_observer(&footprint);
    int refusal;
    bool started = watch_run(command->arena, command->spawn, deadline, &observer, ran, &refusal);
    int cause = errno;
    command->was_watched = started && !refusal;
    if (command->was_watched)
        evidence_add_inputs(footprint_inputs(&footprint));
    if (command->cache && refusal) {
        command->lost = "cannot be watched";
        diag_warning(command->diag, NOWHERE,
                     "compiler commands are not cached, since they cannot be watched here "
                     "(seccomp notification: %s); --no-cache silences this",
                     strerror(refusal));
    } else if (command->cache && started) {
        command->lost = keep(command, &footprint, ran);
    }
    // A compiler that crashes leaves the files that reproduce it there.
    if (started && ran->exit.status)
        rmdir(scratch);
    else
        folder_remove(scratch, NULL);
    footprint_release(&footprint);
    errno = cause;
    return started;
}

bool cache_explains(const Cache *cache) {
    return cache && getenv("GPULIT_CACHE_EXPLAIN");
}

static Str explain(const Command *command) {
    Buf text = {0};
    if (!command->missed)
        buf_puts(&text, "gpulit: cache hit\n");
    else
        buf_printf(&text, "gpulit: cache miss: %s\n", command->missed);
    if (command->lost)
        buf_printf(&text, "gpulit: not cached: the command %s\n", command->lost);
    return buf_finish(&text, command->arena);
}

static bool replay_or_run(Command *command, Spawn as_given, double deadline, Ran *ran) {
    command->missed = replay(command, ran);
    command->was_watched = !command->missed;
    if (!command->missed)
        return true;
    const char *scratch = make_scratch(command);
    if (scratch)
        return run_and_keep(command, scratch, deadline, ran);
    command->lost = "has no temporary folder";
    return process_run(command->arena, as_given, deadline, ran);
}

bool cache_trace_command(Cache *cache, Arena *arena, Spawn spawn, double deadline, Ran *ran,
                         CommandTrace *trace, Diag *diag) {
    Command command = {cache, arena, spawn, .began = clock_wall(), .trace = trace, .diag = diag};
    *trace = (CommandTrace){0};
    if ((!cache && !evidence_is_wanted()) || !describe(&command))
        return process_run(arena, spawn, deadline, ran);
    // Hide the cache's own reads from the witness, since they are not inputs of the test.
    const Witness *witness = witness_set(NULL);
    command.claim = claim_take(cache, cache ? command.scope.named : NULL);
    bool started = replay_or_run(&command, spawn, deadline, ran);
    int cause = errno;
    claim_release(&command.claim);
    witness_set(witness);
    if (!command.was_watched) {
        witness_path(command.spawn.program, CONTACT_RUN);
        witness_command(spawn.argv, spawn.cwd);
    }
    if (started && cache_explains(cache))
        trace->explanation = explain(&command);
    errno = cause;
    return started;
}

bool cache_run_command(Cache *cache, Arena *arena, Spawn spawn, double deadline, Ran *ran,
                       bool *hit, Diag *diag) {
    CommandTrace trace;
    bool started = cache_trace_command(cache, arena, spawn, deadline, ran, &trace, diag);
    *hit = trace.hit;
    if (trace.explanation.len) {
        Buf text = {0};
        buf_add(&text, ran->err);
        buf_end_line(&text);
        buf_add(&text, trace.explanation);
        ran->err = buf_finish(&text, arena);
    }
    return started;
}
