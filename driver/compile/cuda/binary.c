#include "compile/cuda/binary.h"

#include "compile/cuda/cubin.h"
#include "compile/cuda/ptx.h"

#include <elf.h>

#define FATBIN_MAGIC "\x50\xed\x55\xba"
enum { MEMBER_PTX = 1, MEMBER_CUBIN = 2 };

// NVIDIA does not publish these layouts. tests/e2e/compile/prebuilt.test checks them against nvcc.
typedef struct FatbinHead {
    uint32_t magic;
    uint16_t version, head_size;
    uint64_t size;
} FatbinHead;

typedef struct MemberHead {
    uint16_t kind, version;
    uint32_t head_size;
    uint64_t size;
    uint32_t compressed_size, unused[2], sm;
} MemberHead;

static CudaContents read_member(Arena *arena, const MemberHead *head, Str body) {
    if (head->kind == MEMBER_CUBIN && str_starts(body, STR(ELFMAG)))
        return cubin_read(arena, body);
    if (head->kind == MEMBER_PTX && !head->compressed_size)
        return ptx_read(arena, body);
    return (CudaContents){0};
}

static void merge(Arena *arena, CudaContents *all, Map *seen, const CudaContents *member) {
    all->is_complete &= member->is_complete;
    VEC_EACH (kernel, &member->kernels) {
        if (!map_get(seen, str_of(kernel->symbol)))
            VEC_PUSH(arena, &all->kernels, *kernel);
        map_put(arena, seen, str_of(kernel->symbol), all);
    }
    VEC_APPEND(arena, &all->variables, &member->variables);
    VEC_EACH (pointer, &member->pointers.entries)
        map_put(arena, &all->pointers, pointer->key, pointer->value);
}

// The driver prefers a cubin for the exact card. If there is none, it may choose any member.
static CudaContents read_fatbin(Arena *arena, Str bytes, int64_t sm) {
    FatbinHead file;
    if (bytes.len < sizeof(file))
        return (CudaContents){.is_cut_short = true};
    memcpy(&file, bytes.ptr, sizeof(file));
    if (file.size > str_from(bytes, file.head_size).len)
        return (CudaContents){.is_cut_short = true};
    Str rest = str_slice(str_from(bytes, file.head_size), 0, file.size);
    CudaContents all = {.is_complete = true};
    Map seen = {0};
    for (MemberHead head; rest.len >= sizeof(head);) {
        memcpy(&head, rest.ptr, sizeof(head));
        if (head.head_size < sizeof(head))
            break;
        rest = str_from(rest, head.head_size);
        CudaContents member = read_member(arena, &head, str_slice(rest, 0, head.size));
        if (head.kind == MEMBER_CUBIN && head.sm == sm && member.is_complete)
            return member;
        merge(arena, &all, &seen, &member);
        rest = str_from(rest, head.size);
    }
    all.is_complete &= !rest.len;
    return all;
}

CudaContents cuda_binary_read(Arena *arena, Str bytes, const Device *device) {
    int64_t sm = 0;
    str_to_int(str_of(features_value(&device->features, STR("sm"))), &sm);
    if (str_starts(bytes, STR(FATBIN_MAGIC)))
        return read_fatbin(arena, bytes, sm);
    return str_starts(bytes, STR(ELFMAG)) ? cubin_read(arena, bytes) : ptx_read(arena, bytes);
}
