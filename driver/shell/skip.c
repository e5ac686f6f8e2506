#include "shell/skip.h"

#include "base/path.h"
#include "shell/head.h"

enum { SCAN_COUNT = OUTLET_COUNT + OUTPUT_COUNT + 1 };

typedef struct Scans {
    OutputScan *items[SCAN_COUNT];
} Scans;

static Scans finish_scans(const Shell *shell, Stage *stage) {
    Words markers = shell->job->config->skip_markers;
    VEC_EACH (file, &stage->files)
        if (file->search_from >= 0 && (markers.count || stage->status))
            output_scan_file(&stage->filed, markers, file->path, file->search_from);
    Scans scans = {{&stage->filed}};
    for (Outlet outlet = 0; outlet < OUTLET_COUNT; outlet++)
        scans.items[1 + outlet] = &stage->streams[outlet].scan;
    for (int i = 0; i < OUTPUT_COUNT; i++) {
        tap_shut(&stage->taps[i], markers);
        scans.items[1 + OUTLET_COUNT + i] = &stage->taps[i].scan;
    }
    return scans;
}

static const char *marker_of(Shell *shell, Scans scans) {
    const char *marker = NULL;
    for (int i = 0; !marker && i < SCAN_COUNT; i++)
        marker = output_scan_marker(shell->arena, scans.items[i], shell->job->config->skip_markers);
    return marker;
}

static void note_lack(Shell *shell, const Stage *stage, Scans scans) {
    Lack lack = {0};
    for (int i = 0; i < SCAN_COUNT; i++)
        lack_find(shell->arena, buf_str(&scans.items[i]->recent), stage->status, shell_arch(shell),
                  &lack);
    bool insists = lack.kind && shell->job->device &&
                   (stage->negations.count ||
                    command_nodes(shell->arena, stage->command, NODES_OF_PROGRAMS).count);
    shell_note_lack(shell, lack, shell->loc.line, insists);
}

static bool is_skip_status(const Config *config, int status) {
    VEC_EACH (skipping, &config->skip_statuses)
        if (status && *skipping == status)
            return true;
    return false;
}

// It quotes the last line of the program's output.
static const char *reason_of_status(Arena *arena, const Stage *stage, Scans scans) {
    Str line = {0};
    for (int i = 0; !line.len && i < SCAN_COUNT; i++)
        line = output_last_line(buf_str(&scans.items[i]->recent));
    return str_printf(arena, "%s skipped itself with status %d%s%.*s",
                      path_base(stage->argv.items[0]), stage->status, line.len ? ": " : "",
                      STR_ARG(line));
}

// After a skip by status, failures later in the pipeline are ignored: they had no input to check.
void skip_judge(Shell *shell, Stages stages) {
    const Config *config = shell->job->config;
    bool failed = false;
    VEC_EACH (stage, &stages) {
        Scans scans = finish_scans(shell, stage);
        const char *marker = marker_of(shell, scans);
        shell_note_marker(shell, marker);
        bool is_program = stage->context != shell && !stage->node;
        // An external shell's output is that of many commands, so it is not judged here.
        if (is_program && !config->shell)
            note_lack(shell, stage, scans);
        if (is_program && !failed && !shell->stopped && is_skip_status(config, stage->status)) {
            shell_stop(shell, ENDED_SELF_SKIPPED);
            shell->result.reason = marker ? marker : reason_of_status(shell->arena, stage, scans);
        }
        shell->met_skip_status |=
            stage->status == SKIP_USUAL_STATUS && !is_skip_status(config, stage->status);
        failed |= negation_apply(stage->negations, stage->status) && config->pipefail;
    }
}
