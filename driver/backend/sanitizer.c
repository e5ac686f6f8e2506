#include "backend/sanitizer.h"

#include "os/file.h"
#include "os/process.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>

static const char *find_program(Arena *arena, const Sanitizer *sanitizer, Env env) {
    const char *home = sanitizer->home_variable ? env_get(env, sanitizer->home_variable) : NULL;
    const char *found =
        home && *home
            ? process_find(arena, str_printf(arena, "%s/bin/%s", home, sanitizer->program), env,
                           NULL)
            : NULL;
    return found ? found : process_find(arena, sanitizer->program, env, NULL);
}

bool sanitizer_is_installed(Arena *arena, const Sanitizer *sanitizer, Env env) {
    return !sanitizer->program || find_program(arena, sanitizer, env);
}

const char *sanitizer_obstacle(Arena *arena, const Sanitizer *sanitizer, const Device *device,
                               Env env) {
    if (!sanitizer)
        return str_printf(arena, "--sanitize has no tool for %s devices", device->backend);
    if (!sanitizer_is_installed(arena, sanitizer, env))
        return str_printf(arena, "--sanitize needs %s, which was not found; %s", sanitizer->program,
                          sanitizer->advice);
    if (sanitizer->feature && !features_has(&device->features, str_of(sanitizer->feature)))
        return str_printf(arena, "--sanitize needs %s, which was not found; %s", sanitizer->name,
                          sanitizer->advice);
    if (sanitizer->simulates && !device->simulator)
        return str_printf(arena, "--sanitize needs %s, which cannot take the place of this device",
                          sanitizer->name);
    return NULL;
}

Words sanitizer_prefix(Arena *arena, const Sanitizer *sanitizer, SanitizerUse use, Env *env) {
    Words words = {0};
    if (sanitizer->program) {
        const char *program = find_program(arena, sanitizer, *env);
        VEC_PUSH(arena, &words, program ? program : sanitizer->program);
    }
    env_set(arena, env, SANITIZER_LOG_VARIABLE, use.log);
    Words options = sanitizer->options(arena, use, env);
    VEC_APPEND(arena, &words, &options);
    return words;
}

bool sanitizer_is_watching(const Sanitizer *sanitizer, Env env) {
    return sanitizer->sign && env_get(env, sanitizer->sign);
}

void sanitizer_prepare_builds(Arena *arena, const Sanitizer *sanitizer, Env *env) {
    if (!sanitizer->build_variable)
        return;
    const char *own = env_get(*env, sanitizer->build_variable);
    env_set(arena, env, sanitizer->build_variable,
            own ? str_printf(arena, "%s %s", own, sanitizer->line_option) : sanitizer->line_option);
}

SanitizerLog sanitizer_read(Arena *arena, const Sanitizer *sanitizer, Str text) {
    SanitizerLog log = {0};
    sanitizer->read_log(arena, text, &log);
    log.is_full |= log.count >= SANITIZER_MOST_REPORTS;
    VEC_EACH (finding, &log.findings)
        finding->may_be_more |= log.is_full;
    return log;
}

Ending sanitizer_gave_up(Arena *arena, const Sanitizer *sanitizer, const SanitizerLog *log,
                         const char **reason) {
    if (log->refusal)
        *reason = str_printf(arena, "%s could not check it: %s", sanitizer->name, log->refusal);
    else if (log->unsupported)
        *reason = str_printf(arena, "%s cannot judge it: %s", sanitizer->name, log->unsupported);
    return log->refusal ? ENDED_UNCHECKED : log->unsupported ? ENDED_SELF_SKIPPED : ENDED_PASSED;
}

const char *sanitizer_make_log(Arena *arena) {
    const char *temp = getenv("TMPDIR");
    char *path = str_printf(arena, "%s/gpulit-sanitizer-XXXXXX", temp && *temp ? temp : P_tmpdir);
    int fd = mkostemp(path, O_CLOEXEC);
    bool made = fd >= 0;
    file_close(&fd);
    return made ? file_absolute(arena, path) : NULL;
}
