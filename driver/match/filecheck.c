#include "match/filecheck.h"

#include "base/version.h"
#include "match/dump.h"
#include "match/text.h"
#include "match/verify.h"

enum { ALL_HOLD = 0, CHECK_FAILED = 1, TROUBLE = 2 };

static bool is_standard_input(const char *name) {
    return strcmp(name, "-") == 0;
}

static int malformed(const ToolCall *call) {
    if (call->malformed)
        *call->malformed = true;
    return TROUBLE;
}

static Source *load(Log *log, const ToolCall *call, const CheckOptions *options, bool is_input) {
    const char *name = is_input ? options->input_file : options->check_file;
    Str text = STR("");
    bool drained = is_input && is_standard_input(name) && is_standard_input(options->check_file);
    if (!drained && !tool_read_file(log->arena, call, name,
                                    is_input ? MAX_DATA_BYTES : MAX_SOURCE_BYTES, &text, log->out))
        return NULL;
    name = is_standard_input(name) ? "<stdin>" : name;
    if (!is_input && !tool_as_text(name, &text, log->out)) {
        malformed(call);
        return NULL;
    }
    return log_add_source(log, name, text_canonical(log->arena, text, options->strict_whitespace));
}

static int check(Log *log, const ToolCall *call, const CheckOptions *options) {
    Variables variables = {log};
    Checks checks;
    Source *file = load(log, call, options, false);
    if (!file)
        return TROUBLE;
    if (!checks_read(&variables, options, file, &checks))
        return malformed(call);
    Source *input = load(log, call, options, true);
    if (!input)
        return TROUBLE;
    if (!input->text.len && !options->allow_empty) {
        buf_printf(log->out, "FileCheck error: '%s' is empty.\nFileCheck command line:  %s %s\n",
                   input->name, "FileCheck", words_quote(log->arena, call->args));
        return TROUBLE;
    }
    Findings findings = {log, options};
    bool ok = verify_input(&findings, &variables, checks, input->text);
    if (options->dump_when == DUMP_ALWAYS || (options->dump_when == DUMP_FAIL && !ok))
        dump_input(&findings, input, options->check_file);
    return ok ? ALL_HOLD : CHECK_FAILED;
}

int filecheck_run(Arena *arena, const ToolCall *call) {
    Log log = {arena, call->err};
    CheckOptions options;
    if (!check_options_parse(&log, call, &options))
        return malformed(call);
    log.colour = options.colour;
    if (options.help) {
        check_options_help(call->out);
    } else if (options.version) {
        buf_puts(call->out, "FileCheck of gpulit " GPULIT_VERSION "\n");
    } else if (options.dump_when == DUMP_HELP) {
        dump_help(call->out);
    } else if (options.check_file) {
        return check(&log, call, &options);
    } else {
        log_say(&log, LEVEL_ERROR, NO_PLACE, "no check file was given; --help shows the usage");
        return malformed(call);
    }
    return ALL_HOLD;
}
