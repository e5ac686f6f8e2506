// mkdir, rm and cat, with the options that lit's have.
#include "base/bounds.h"
#include "base/path.h"
#include "os/file.h"
#include "shell/own_builtins.h"

#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

// For larger inputs the system's cat runs, since it streams and the builtin does not.
#define LARGEST_CAT_BYTES (4 * MIB)

typedef struct Usage {
    const char *letters;
    const char *long_option; // means the first letter
} Usage;

typedef struct Parsed {
    bool has[UINT8_MAX + 1];
    Words operands;
    const char *unknown; // the first option that the usage lacks
} Parsed;

static const Usage cat_usage = {"v", "--show-nonprinting"};

static Parsed parse(Arena *arena, Words argv, Usage usage) {
    Parsed parsed = {0};
    bool options = true;
    for (size_t i = 1; i < argv.count && !parsed.unknown; i++) {
        const char *word = argv.items[i];
        if (!options || word[0] != '-' || !word[1])
            VEC_PUSH(arena, &parsed.operands, word);
        else if (strcmp(word, "--") == 0)
            options = false;
        else if (usage.long_option && strcmp(word, usage.long_option) == 0)
            parsed.has[(uint8_t)usage.letters[0]] = true;
        else if (word[1 + strspn(word + 1, usage.letters)])
            parsed.unknown = word;
        else
            while (*++word)
                parsed.has[(uint8_t)*word] = true;
    }
    return parsed;
}

static bool check_usage(ShellCall *call, const Parsed *parsed) {
    const char *name = call->argv.items[0];
    if (parsed->unknown)
        shell_refuse(call->context, &call->err,
                     "the built-in '%s' has no option %s; /bin/%s is the system's", name,
                     parsed->unknown, name);
    else if (!parsed->operands.count)
        shell_refuse(call->context, &call->err, "'%s' is missing an operand", name);
    return !parsed->unknown && parsed->operands.count;
}

static int fail(ShellCall *call, const char *name) {
    buf_printf(&call->err, "%s: %s: %s\n", call->argv.items[0], name, strerror(errno));
    return 1;
}

// An empty name is no file, and must not come to mean the working folder.
static const char *path_of(const ShellCall *call, const char *name) {
    return *name ? path_join(call->arena, call->cwd, name) : name;
}

int builtin_mkdir(ShellCall *call) {
    Parsed parsed = parse(call->arena, call->argv, (Usage){"p"});
    if (!check_usage(call, &parsed))
        return STATUS_REFUSED;
    int status = 0;
    VEC_EACH (name, &parsed.operands) {
        const char *path = path_of(call, *name);
        bool made = parsed.has['p'] ? folder_make(path, NULL)
                                    : mkdir(path, 0777) == 0 || file_is_folder(path);
        status = made ? status : fail(call, *name);
    }
    return status;
}

static bool remove_path(Arena *arena, const char *path, bool recursive) {
    if (unlink(path) == 0)
        return true;
    if (errno == ENOENT || !recursive)
        return false;
    // Never remove the root: `rm -rf %{empty}/` is an easy mistake.
    const char *real = file_real_path(arena, path);
    if (real && strcmp(real, "/") == 0) {
        errno = EPERM;
        return false;
    }
    return folder_remove(path, NULL);
}

int builtin_rm(ShellCall *call) {
    Parsed parsed = parse(call->arena, call->argv, (Usage){"rRf", "--recursive"});
    if (!check_usage(call, &parsed))
        return STATUS_REFUSED;
    int status = 0;
    VEC_EACH (name, &parsed.operands)
        if (!remove_path(call->arena, path_of(call, *name), parsed.has['r'] || parsed.has['R']) &&
            !(parsed.has['f'] && (errno == ENOENT || errno == ENOTDIR)))
            status = fail(call, *name);
    return status;
}

static void add_visible(Buf *out, Str text) {
    enum { META = 0x80, DELETE = 0x7f, CONTROL = 0x40 };
    for (size_t i = 0; i < text.len; i++) {
        unsigned byte = (unsigned char)text.ptr[i], low = byte & ~META;
        bool control = (low < ' ' || low == DELETE) && byte != '\t' && byte != '\n';
        buf_puts(out, byte & META ? "M-" : "");
        buf_puts(out, control ? "^" : "");
        buf_putc(out, (char)(control ? low ^ CONTROL : low));
    }
}

int builtin_cat(ShellCall *call) {
    Parsed parsed = parse(call->arena, call->argv, cat_usage);
    if (parsed.unknown) {
        buf_printf(&call->err, "the built-in 'cat' has no option %s; /bin/cat is the system's\n",
                   parsed.unknown);
        return 1;
    }
    VEC_EACH (name, &parsed.operands) {
        Str text;
        if (!file_read(call->arena, path_of(call, *name), MAX_DATA_BYTES, &text, NULL))
            return fail(call, *name);
        (parsed.has['v'] ? add_visible : buf_add)(&call->out, text);
    }
    return 0;
}

// The system's cat is needed for standard input, a device or a FIFO, which may never end, and for
// /proc, where `self` must not mean gpulit.
const char *builtin_cat_program(Arena *arena, Words argv, const char *cwd) {
    Parsed parsed = parse(arena, argv, cat_usage);
    bool streams = !parsed.operands.count;
    size_t size = 0;
    VEC_EACH (name, &parsed.operands) {
        const char *path = path_join(arena, cwd, *name);
        struct stat status;
        streams |= strcmp(*name, "-") == 0 || path_below(path, "/dev") || path_below(path, "/proc");
        if (stat(path, &status) == 0)
            streams |=
                !S_ISREG(status.st_mode) || (size += (size_t)status.st_size) > LARGEST_CAT_BYTES;
    }
    return streams && !parsed.unknown ? "/bin/cat" : NULL;
}
