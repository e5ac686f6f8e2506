// A report begins with a heading, and its next line says what is wrong. One about a shader's code
// has the line, if the shader was built with line information.
//
//     Validation Error: [ VUID-vkCmdDispatch-storageBuffers-06936 ] | MessageID = 0xace7baff
//     vkCmdDispatch(): (set = 0, binding = 0, index 0)  access out of bounds. The descriptor ...
//     Stage = Compute.  Global invocation ID (x, y, z) = (64, 0, 0)
//     Shader validation error occurred at /src/over.comp:9
//     The Vulkan spec states: ...
#include "backend/vulkan/validation_layer.h"

#include "base/path.h"
#include "os/file.h"

#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>

// Older ones would pass over the settings below, and check no shader.
#define OLDEST_LAYER VK_MAKE_API_VERSION(0, 1, 4, 313)
#define OLDEST_LAYER_TEXT "1.4.313"
#define REFUSAL "Validation Refused: "

bool validation_layer_is_installed(Arena *arena, const VulkanApi *vk) {
    uint32_t count = 0;
    vk->EnumerateInstanceLayerProperties(&count, NULL);
    VkLayerProperties *layers = ARENA_ARRAY(arena, VkLayerProperties, count);
    if (count && vk->EnumerateInstanceLayerProperties(&count, layers) < 0)
        return false;
    for (uint32_t i = 0; i < count; i++)
        if (strcmp(layers[i].layerName, VALIDATION_LAYER) == 0)
            return layers[i].specVersion >= OLDEST_LAYER;
    return false;
}

void validation_layer_refuse(const char *cause) {
    const char *path = getenv(SANITIZER_LOG_VARIABLE);
    int log = path ? open(path, O_WRONLY | O_APPEND | O_CLOEXEC) : -1;
    Buf line = {0};
    buf_printf(&line, REFUSAL "%s\n", cause);
    if (log >= 0)
        file_write_fd(log, buf_str(&line));
    buf_release(&line);
    file_close(&log);
}

// A worker names the layer itself, so that it learns if the layer cannot be loaded.
static Words options(Arena *arena, SanitizerUse use, Env *env) {
    const char *memory = use.checks & SANITIZE_MEMORY ? "1" : "0";
    const char *sync = use.checks & SANITIZE_SYNC ? "1" : "0";
    const char *settings[][2] = {
        {"DEBUG_ACTION", "VK_DBG_LAYER_ACTION_LOG_MSG"},
        {"LOG_FILENAME", use.log},
        {"REPORT_FLAGS", "error,warn"},
        {"MESSAGE_FORMAT_JSON", "0"},
        {"CHECK_SHADERS_CACHING", "0"},
        {"GPUAV_ENABLE", memory},
        {"GPUAV_SAFE_MODE", memory}, // a stray access is reported, and not made
        {"VALIDATE_SYNC", sync},
        {"SYNCVAL_SHADER_ACCESSES_HEURISTIC", sync},
    };
    for (size_t i = 0; i < COUNT_OF(settings); i++)
        env_set(arena, env, str_printf(arena, "VK_KHRONOS_VALIDATION_%s", settings[i][0]),
                settings[i][1]);
    const char *others = env_get(*env, "VK_INSTANCE_LAYERS");
    // A worker turns on all that the driver has, some of which may be newer than the layer.
    if (use.is_worker)
        env_set(arena, env, "VK_KHRONOS_VALIDATION_MESSAGE_ID_FILTER",
                "VUID-VkDeviceCreateInfo-pNext-pNext");
    else
        env_set(
            arena, env, "VK_INSTANCE_LAYERS",
            str_printf(arena, VALIDATION_LAYER "%s%s", others ? ":" : "", others ? others : ""));
    return (Words){0};
}

// The first sentence, without the function before it. The rest has handles and offsets, which would
// keep repeats apart.
static const char *kind_of(Arena *arena, Str text) {
    size_t call = str_find(text, STR("(): "));
    text = str_from(text, call == STR_NONE ? 0 : call + strlen("(): "));
    text = str_slice(text, 0, str_find(text, STR(". ")));
    text = str_slice(text, 0, str_find(text, STR("0x")));
    text.len -= str_ends(text, STR("."));
    return words_join(arena, words_split(arena, text, " "), " ");
}

// "/src/over.comp:9", perhaps with a column after it.
static Loc read_place(Arena *arena, Str text) {
    Loc loc = NOWHERE;
    for (int64_t line;;) {
        const char *colon = text.len ? memrchr(text.ptr, ':', text.len) : NULL;
        size_t at = colon ? (size_t)(colon - text.ptr) : 0;
        if (!colon || !str_to_int(str_from(text, at + 1), &line) || line < 0 || line > INT_MAX)
            return loc;
        text.len = at;
        loc = (Loc){path_clean(arena, str_dup(arena, text)), (int)line};
    }
}

static void add_report(Arena *arena, Str report, SanitizerLog *log) {
    Str rest = report, heading, cause = {0}, line;
    if (!str_next_line(&rest, &heading))
        return;
    str_next_line(&rest, &cause);
    if (str_skip(&heading, STR(REFUSAL))) {
        log->refusal = str_dup(arena, heading);
        return;
    }
    // It could not add its checks to a shader, or has given them up. Older versions use the same
    // heading to say that they turn a feature on, or leave out a check of graphics.
    if (str_has(heading, STR("GPU-Assisted-Validation")) &&
        !words_occur_in(WORDS("Forcing", "Ray ", "Mesh "), cause)) {
        log->refusal = str_dup(arena, str_trim(str_slice(report, heading.len, STR_NONE)));
        return;
    }
    if (!str_starts(heading, STR("Validation Error")) || !cause.len)
        return;
    // It reports only the first few invocations of a dispatch.
    SanitizerFinding finding = {
        str_has(heading, STR("SYNC-")) ? "sync" : "memory", kind_of(arena, cause), .count = 1,
        .may_be_more = true,
        .example = str_dup(
            arena,
            str_trim(str_slice(report, 0, str_find(report, STR("The Vulkan spec states")))))};
    while (str_next_line(&rest, &line))
        if (str_skip(&line, STR("Shader validation error occurred at ")))
            finding.loc = read_place(arena, str_trim(line));
    log->count++;
    sanitizer_findings_add(arena, &log->findings, finding);
}

static void read_log(Arena *arena, Str text, SanitizerLog *log) {
    size_t start = 0;
    for (Str rest = text, line; str_next_line(&rest, &line);) {
        if (!str_starts(line, STR("Validation ")))
            continue;
        size_t end = (size_t)(line.ptr - text.ptr);
        add_report(arena, str_slice(text, start, end), log);
        start = end;
    }
    add_report(arena, str_from(text, start), log);
}

const Sanitizer validation_layer = {
    .name = "the validation layer",
    .feature = "validation-layer",
    .advice = "install Khronos's, " OLDEST_LAYER_TEXT " or later, as the Vulkan SDK has it",
    .passes = CONSTANT_LIST(Sanitize, SANITIZE_MEMORY | SANITIZE_SYNC),
    .prevents_faults = true,
    .options = options,
    .read_log = read_log,
};
