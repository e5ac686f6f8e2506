#include "cache/syscalls.h"

#include "base/bounds.h"
#include "base/path.h"
#include "cache/loader_cache.h"
#include "os/file.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <linux/audit.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <sys/un.h>
#include <unistd.h>

#if defined(__x86_64__)
#define NATIVE_ARCH AUDIT_ARCH_X86_64
#elif defined(__aarch64__) && __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__
#define NATIVE_ARCH AUDIT_ARCH_AARCH64
#else
#define NATIVE_ARCH 0
#endif

// Calls from 424 up have one number on every processor, and older headers lack these names.
enum { NR_OPENAT2 = 437, NR_FACCESSAT2 = 439, NR_FCHMODAT2 = 452, NR_IO_URING_SETUP = 425 };
// Calls that are newer than the table may name files, so a command that makes one is not cached.
enum { FIRST_UNKNOWN_CALL = 463 };

// Values of Operand.use for calls whose Use depends on their arguments.
enum {
    OPENS = 256,  // by the flags in the argument after the path
    OPENS_HOW,    // by the struct open_how there
    RENAMES_ONTO, // by the flags there
    CONNECTS,     // the "path" is a socket address
};

enum { NONE = -1, SMALLEST_PAGE = 4096 };

// A file that a call names: the positions of its folder's descriptor and of its path.
typedef struct Operand {
    signed char folder, path;
    unsigned short use;
} Operand;

typedef struct Syscall {
    unsigned number;
    Operand operands[2];
    const char *loses; // what the call does that cannot be followed
    // Which argument holds flags, if AT_EMPTY_PATH there turns the call into fstat. That form is
    // frequent and harmless, so the filter lets it pass.
    unsigned char empty_path_flags;
} Syscall;

static const Syscall syscalls[] = {
    {SYS_openat, {{0, 1, OPENS}}},
    {NR_OPENAT2, {{0, 1, OPENS_HOW}}},
    {SYS_newfstatat, {{0, 1, USE_LOOK}}, .empty_path_flags = 3},
    {SYS_statx, {{0, 1, USE_LOOK}}, .empty_path_flags = 2},
    {SYS_faccessat, {{0, 1, USE_LOOK}}},
    {NR_FACCESSAT2, {{0, 1, USE_LOOK}}},
    {SYS_readlinkat, {{0, 1, USE_LOOK}}},
    {SYS_statfs, {{NONE, 0, USE_LOOK}}},
    {SYS_chdir, {{NONE, 0, USE_LOOK}}},
    {SYS_getxattr, {{NONE, 0, USE_LOOK}}},
    {SYS_lgetxattr, {{NONE, 0, USE_LOOK}}},
    {SYS_getdents64, {{0, NONE, USE_LIST}}},
    {SYS_execve, {{NONE, 0, USE_RUN}}},
    {SYS_execveat, {{0, 1, USE_RUN}}},
    {SYS_unlinkat, {{0, 1, USE_REPLACE}}},
    {SYS_renameat, {{0, 1, USE_CHANGE}, {2, 3, USE_REPLACE}}},
    {SYS_renameat2, {{0, 1, USE_CHANGE}, {2, 3, RENAMES_ONTO}}},
    {SYS_linkat, {{0, 1, USE_READ}, {2, 3, USE_CHANGE}}},
    {SYS_mkdirat, {{0, 1, USE_CHANGE}}},
    {SYS_mknodat, {{0, 1, USE_CHANGE}}},
    {SYS_truncate, {{NONE, 0, USE_CHANGE}}},
    {SYS_fchmod, {{0, NONE, USE_CHANGE}}},
    {SYS_fchmodat, {{0, 1, USE_CHANGE}}},
    {NR_FCHMODAT2, {{0, 1, USE_CHANGE}}},
    {SYS_fchownat, {{0, 1, USE_CHANGE}}},
    {SYS_utimensat, {{0, 1, USE_CHANGE}}},
    {SYS_connect, {{NONE, 1, CONNECTS}}},
    {SYS_symlinkat, .loses = "makes a symbolic link"},
    {SYS_bind, .loses = "uses a socket"},
    {SYS_chroot, .loses = "changes its root folder"},
    {SYS_mount, .loses = "mounts a file system"},
    {SYS_setns, .loses = "enters another namespace"},
    {SYS_unshare, .loses = "enters another namespace"},
    {SYS_open_by_handle_at, .loses = "opens a file by handle"},
    {NR_IO_URING_SETUP, .loses = "uses io_uring"},
#ifdef SYS_open
    {SYS_open, {{NONE, 0, OPENS}}},
    {SYS_creat, {{NONE, 0, USE_REPLACE}}},
    {SYS_stat, {{NONE, 0, USE_LOOK}}},
    {SYS_lstat, {{NONE, 0, USE_LOOK}}},
    {SYS_access, {{NONE, 0, USE_LOOK}}},
    {SYS_readlink, {{NONE, 0, USE_LOOK}}},
    {SYS_getdents, {{0, NONE, USE_LIST}}},
    {SYS_unlink, {{NONE, 0, USE_REPLACE}}},
    {SYS_rmdir, {{NONE, 0, USE_CHANGE}}},
    {SYS_rename, {{NONE, 0, USE_CHANGE}, {NONE, 1, USE_REPLACE}}},
    {SYS_link, {{NONE, 0, USE_READ}, {NONE, 1, USE_CHANGE}}},
    {SYS_mkdir, {{NONE, 0, USE_CHANGE}}},
    {SYS_mknod, {{NONE, 0, USE_CHANGE}}},
    {SYS_chmod, {{NONE, 0, USE_CHANGE}}},
    {SYS_chown, {{NONE, 0, USE_CHANGE}}},
    {SYS_lchown, {{NONE, 0, USE_CHANGE}}},
    {SYS_utime, {{NONE, 0, USE_CHANGE}}},
    {SYS_utimes, {{NONE, 0, USE_CHANGE}}},
    {SYS_symlink, .loses = "makes a symbolic link"},
#endif
};

static void add_step(SyscallFilter *filter, int code, unsigned operand, int if_true, int if_false) {
    BUG_UNLESS(filter->count < COUNT_OF(filter->steps));
    filter->steps[filter->count++] = (struct sock_filter){code, if_true, if_false, operand};
}

static void add_load(SyscallFilter *filter, size_t offset) {
    add_step(filter, BPF_LD | BPF_W | BPF_ABS, offset, 0, 0);
}

// Reports the call if the test on the loaded word comes out as `wanted`, and otherwise goes on.
static void add_report(SyscallFilter *filter, int test, unsigned operand, bool wanted) {
    add_step(filter, BPF_JMP | test | BPF_K, operand, !wanted, wanted);
    add_step(filter, BPF_RET | BPF_K, SECCOMP_RET_USER_NOTIF, 0, 0);
}

SyscallFilter syscalls_filter(void) {
    SyscallFilter filter = {0};
    if (NATIVE_ARCH == 0)
        return filter;
    add_load(&filter, offsetof(struct seccomp_data, arch));
    add_report(&filter, BPF_JEQ, NATIVE_ARCH, false);
    add_load(&filter, offsetof(struct seccomp_data, nr));
    add_report(&filter, BPF_JGE, FIRST_UNKNOWN_CALL, true);
    for (const Syscall *call = syscalls; call < syscalls + COUNT_OF(syscalls); call++) {
        if (!call->empty_path_flags) {
            add_report(&filter, BPF_JEQ, call->number, true);
            continue;
        }
        add_step(&filter, BPF_JMP | BPF_JEQ | BPF_K, call->number, 0, 4);
        add_load(&filter,
                 offsetof(struct seccomp_data, args) + sizeof(__u64) * call->empty_path_flags);
        add_report(&filter, BPF_JSET, AT_EMPTY_PATH, false);
        add_step(&filter, BPF_RET | BPF_K, SECCOMP_RET_ALLOW, 0, 0);
    }
    add_step(&filter, BPF_RET | BPF_K, SECCOMP_RET_ALLOW, 0, 0);
    return filter;
}

static bool peek(int pid, uint64_t address, void *bytes, size_t size) {
    struct iovec ours = {bytes, size}, theirs = {(void *)(uintptr_t)address, size};
    return process_vm_readv(pid, &ours, 1, &theirs, 1, 0) == (ssize_t)size;
}

// Reads a string from the process, in pieces that cross no page boundary, since the page after the
// string's end may not be mapped.
static bool peek_text(int pid, uint64_t address, char text[PATH_MAX]) {
    enum { PIECE = SMALLEST_PAGE / 4 };
    for (size_t have = 0, size; have + PIECE <= PATH_MAX; have += size) {
        size = PIECE - (address + have) % PIECE;
        if (!peek(pid, address + have, text + have, size))
            return false;
        if (memchr(text + have, '\0', size))
            return true;
    }
    return false;
}

static Use use_of_open(uint64_t flags) {
    if (flags & (O_PATH | O_DIRECTORY))
        return USE_LOOK;
    if ((flags & (O_CREAT | O_TRUNC | O_EXCL)) == (O_CREAT | O_TRUNC))
        return USE_REPLACE;
    return flags & (O_WRONLY | O_RDWR | O_CREAT | O_TRUNC) ? USE_CHANGE : USE_READ;
}

static Use use_of(const struct seccomp_notif *call, Operand operand) {
    uint64_t next = call->data.args[operand.path + 1];
    switch (operand.use) {
    case OPENS:
        return use_of_open(next);
    case OPENS_HOW:
        return peek((int)call->pid, next, &next, sizeof(next)) ? use_of_open(next) : USE_CHANGE;
    case RENAMES_ONTO:
        return next ? USE_CHANGE : USE_REPLACE;
    case CONNECTS:
        return USE_READ;
    default:
        return operand.use;
    }
}

// Reads the path of a Unix socket. The C library tries to connect to the name service's, which is
// harmless while that socket does not exist.
static bool peek_socket_path(const struct seccomp_notif *call, char name[PATH_MAX]) {
    struct sockaddr_un address = {0};
    size_t size = (socklen_t)call->data.args[2];
    if (size > sizeof(address) || !peek((int)call->pid, call->data.args[1], &address, size) ||
        address.sun_family != AF_UNIX || !address.sun_path[0])
        return false;
    *(char *)mempcpy(name, address.sun_path, sizeof(address.sun_path)) = '\0';
    return true;
}

static bool peek_name(const struct seccomp_notif *call, Operand operand, char name[PATH_MAX]) {
    name[0] = '\0';
    if (operand.use == CONNECTS)
        return peek_socket_path(call, name);
    return operand.path == NONE || !call->data.args[operand.path] ||
           peek_text((int)call->pid, call->data.args[operand.path], name);
}

// Where a descriptor of the process leads, or its working folder. The length, or -1.
static ssize_t find_folder(int pid, int fd, char path[PATH_MAX]) {
    char link[64];
    if (fd == AT_FDCWD)
        snprintf(link, sizeof(link), "/proc/%d/cwd", pid);
    else
        snprintf(link, sizeof(link), "/proc/%d/fd/%d", pid, fd);
    return readlink(link, path, PATH_MAX);
}

static bool read_maps(Arena *arena, int pid, Str *maps) {
    return file_read(arena, str_printf(arena, "/proc/%d/maps", pid), MAX_CONFIG_BYTES, maps, NULL);
}

// Whether the dynamic loader itself made the call. Any other reader of its cache, such as `ldconfig
// -p`, may depend on the whole file.
static bool is_from_loader(const struct seccomp_notif *call) {
    Arena arena = {0};
    Str maps = {0};
    bool is_loader = false;
    read_maps(&arena, (int)call->pid, &maps);
    for (Str line; !is_loader && str_next_line(&maps, &line);) {
        char *dash;
        uint64_t from = strtoull(line.ptr, &dash, 16), to = strtoull(dash + 1, NULL, 16);
        uint64_t caller = call->data.instruction_pointer;
        is_loader = from <= caller && caller < to &&
                    str_starts(str_of(path_base(str_dup(&arena, line))), STR("ld-"));
    }
    arena_release(&arena);
    return is_loader;
}

// Returns why the operand cannot be followed, or NULL.
static const char *explain_operand(const struct seccomp_notif *call, Operand operand,
                                   const Observer *observer) {
    char name[PATH_MAX], path[2 * PATH_MAX + 1];
    if (!peek_name(call, operand, name))
        return operand.use == CONNECTS ? "uses a socket" : "cannot be read by gpulit";
    int folder = operand.folder == NONE ? AT_FDCWD : (int)call->data.args[operand.folder];
    ssize_t len = name[0] == '/' ? 0 : find_folder((int)call->pid, folder, path);
    if (len < 0)
        return errno == ENOENT ? NULL : "cannot be read by gpulit";
    if (len && path[0] != '/')
        return NULL; // a pipe or a socket
    if (len && name[0])
        path[len++] = '/';
    memcpy(path + len, name, strlen(name) + 1);
    Use use = use_of(call, operand);
    if (use == USE_READ && strcmp(path, LOADER_CACHE) == 0 && is_from_loader(call))
        use = USE_ENTRY;
    observer->used(observer->context, path, use);
    return NULL;
}

static const Syscall *find_syscall(const struct seccomp_data *data) {
    for (size_t i = 0; data->arch == NATIVE_ARCH && i < COUNT_OF(syscalls); i++)
        if (syscalls[i].number == (unsigned)data->nr)
            return &syscalls[i];
    return NULL;
}

bool syscalls_explain(const struct seccomp_notif *call, const Observer *observer) {
    const Syscall *known = find_syscall(&call->data);
    const char *loses = known ? known->loses : "makes a system call that gpulit does not know";
    for (size_t i = 0; !loses && i < COUNT_OF(known->operands) && known->operands[i].use; i++)
        loses = explain_operand(call, known->operands[i], observer);
    if (loses)
        observer->lost(observer->context, loses);
    return known && known->operands[0].use == USE_RUN;
}

void syscalls_explain_start(int pid, const Observer *observer) {
    Arena arena = {0};
    Str maps = {0}, line, last = {0};
    if (!read_maps(&arena, pid, &maps))
        observer->lost(observer->context, "cannot be read by gpulit");
    while (str_next_line(&maps, &line)) {
        Str path = str_from(line, str_find(line, STR(" /")));
        if (path.len && !str_eq(path, last))
            observer->used(observer->context, str_dup(&arena, str_from(path, 1)), USE_READ);
        last = path;
    }
    arena_release(&arena);
}
