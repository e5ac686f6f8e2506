#include "worker/remote.h"

#include "backend/registry.h"
#include "os/clock.h"
#include "os/signals.h"

#include <errno.h>
#include <string.h>

// Below this size, copying a buffer through the socket costs less than mapping it twice.
enum { LEAST_SHARED = 128 * 1024, MOST_QUEUED = 8 * LEAST_SHARED };

static Remote *remote_of(Runtime *runtime) {
    return runtime->state;
}

static Buf *queue(Remote *remote, Call call) {
    message_put_int(&remote->calls, call);
    message_put_int(&remote->calls, remote->runtime.loc.line);
    return &remote->calls;
}

// Queues the loading of a build that the next call needs.
static void need_build(Remote *remote, size_t build) {
    const Tenancy *tenancy = &remote->tenancy;
    if (!tenancy->is_loaded || tenancy->is_reloaded)
        message_put_int(queue(remote, CALL_LOAD), (int64_t)build);
}

static Buf *queue_dispatch(Remote *remote, Call call, const Dispatch *dispatch) {
    need_build(remote, ((const KernelHandle *)dispatch->kernel)->build);
    calls_put_dispatch(queue(remote, call), dispatch);
    return &remote->calls;
}

// Sends the queued calls to the current worker.
static Answer send_calls(Remote *remote, Arena *arena) {
    Loan *loan = remote->tenancy.loan;
    Answer answer =
        loan_ask(loan, arena, ASK_CALLS, &remote->calls, remote->shares ? remote->shared->fd : -1);
    remote->shares = false;
    remote->is_pending &= answer.ending == ENDED_PASSED;
    if (answer.ending == ENDED_SELF_SKIPPED && answer.reason)
        remote->runtime.reason = str_dup(loan->arena, str_of(answer.reason));
    return answer;
}

static Ending enter(Remote *remote) {
    Ending ending = tenancy_enter(&remote->tenancy);
    if (ending != ENDED_PASSED) {
        remote->runtime.reason = remote->tenancy.reason;
        remote->is_pending = false;
        buf_release(&remote->calls);
    }
    return ending;
}

static Answer ask(Remote *remote, Arena *arena) {
    Ending ending = enter(remote);
    return ending == ENDED_PASSED ? send_calls(remote, arena) : (Answer){ending};
}

// Sends the calls, and copies the `size` bytes that the last one gives.
static Ending flush(Remote *remote, void *to, size_t size) {
    Arena scratch = {0};
    Answer answer = ask(remote, &scratch);
    if (answer.ending == ENDED_PASSED && size) {
        BUG_UNLESS(answer.rest.rest.len == size);
        memcpy(to, answer.rest.rest.ptr, size);
    }
    arena_release(&scratch);
    return answer.ending;
}

// Ends a queued call, whose failure will show only later.
static Ending put_off(Remote *remote) {
    remote->is_pending = true;
    return remote->calls.len > MOST_QUEUED ? flush(remote, NULL, 0) : ENDED_PASSED;
}

static Ending find_kernel(Runtime *runtime, Arena *arena, size_t build, const char *name,
                          KernelInfo *info) {
    (void)arena;
    Tenancy *tenancy = &remote_of(runtime)->tenancy;
    Ending ending = tenancy->programs ? ENDED_PASSED : enter(remote_of(runtime));
    if (ending != ENDED_PASSED)
        return ending;
    const Program *program = &tenancy->programs[build];
    const ProgramKernel *kernel = program_need_kernel(program, name, runtime->loc, runtime->diag);
    if (!kernel)
        return ENDED_MALFORMED;
    *info = tenancy->infos[build][kernel - program->kernels.items];
    info->shader = tenancy_shader(tenancy, build, name);
    return ENDED_PASSED;
}

static const Shader *find_shader(Runtime *runtime, size_t build, const char *name) {
    return tenancy_shader(&remote_of(runtime)->tenancy, build, name);
}

static Ending find_struct(Runtime *runtime, size_t build, const char *name,
                          const SourceStruct **found) {
    const Tenancy *tenancy = &remote_of(runtime)->tenancy;
    bool is_known = tenancy->programs || tenancy->given[build].binary.len;
    Ending ending = is_known ? ENDED_PASSED : enter(remote_of(runtime));
    const Program *programs = tenancy->programs ? tenancy->programs : tenancy->given;
    *found = program_struct(&programs[build], name);
    return ending;
}

static Ending sub_group_size(Runtime *runtime, const Dispatch *dispatch, size_t *size) {
    int64_t given = 0;
    queue_dispatch(remote_of(runtime), CALL_SUB_GROUP, dispatch);
    Ending ending = flush(remote_of(runtime), &given, sizeof(given));
    *size = (size_t)given;
    return ending;
}

static RuntimeMemory *new_memory(Remote *remote) {
    remote->is_used = true;
    MemoryHandle *memory = ARENA_NEW(&remote->arena, MemoryHandle);
    memory->handle.number = ++remote->memory_made;
    return (RuntimeMemory *)memory;
}

static Ending made_memory(Remote *remote, RuntimeMemory **memory) {
    *memory = new_memory(remote);
    return put_off(remote);
}

static Ending find_variable(Runtime *runtime, size_t build, const char *name,
                            RuntimeMemory **memory, size_t *size) {
    Remote *remote = remote_of(runtime);
    need_build(remote, build);
    Buf *call = queue(remote, CALL_FIND_VARIABLE);
    message_put_int(call, (int64_t)build);
    message_put_name(call, name);
    *memory = new_memory(remote);
    int64_t given = 0;
    Ending ending = flush(remote, &given, sizeof(given));
    *size = (size_t)given;
    return ending;
}

static Ending allocate(Runtime *runtime, size_t size, size_t guard, RuntimeMemory **memory) {
    Remote *remote = remote_of(runtime);
    Buf *call = queue(remote, CALL_ALLOCATE);
    message_put_int(call, (int64_t)size);
    message_put_int(call, (int64_t)guard);
    *memory = new_memory(remote);
    ((MemoryHandle *)*memory)->size = size;
    ((MemoryHandle *)*memory)->guard = guard;
    return put_off(remote);
}

static Ending allocate_addressed(Runtime *runtime, size_t size, size_t guard,
                                 RuntimeMemory **memory, uint64_t *address) {
    Remote *remote = remote_of(runtime);
    Buf *call = queue(remote, CALL_ALLOCATE_ADDRESSED);
    message_put_int(call, (int64_t)size);
    message_put_int(call, (int64_t)guard);
    *memory = new_memory(remote);
    return flush(remote, address, sizeof(*address));
}

static Ending make_image(Runtime *runtime, const ImageShape *shape, RuntimeMemory **memory) {
    CALLS_PUT_STRUCT(queue(remote_of(runtime), CALL_MAKE_IMAGE), shape);
    return made_memory(remote_of(runtime), memory);
}

static Ending make_sampler(Runtime *runtime, const SamplerShape *shape, RuntimeMemory **memory) {
    CALLS_PUT_STRUCT(queue(remote_of(runtime), CALL_MAKE_SAMPLER), shape);
    return made_memory(remote_of(runtime), memory);
}

static Ending make_buffer_image(Runtime *runtime, const ImageShape *shape, RuntimeMemory *buffer,
                                RuntimeMemory **memory) {
    Buf *call = queue(remote_of(runtime), CALL_MAKE_BUFFER_IMAGE);
    CALLS_PUT_STRUCT(call, shape);
    calls_put_handle(call, buffer);
    return made_memory(remote_of(runtime), memory);
}

static Ending image_handle(Runtime *runtime, RuntimeMemory *image, const SamplerShape *sampler,
                           uint64_t *handle) {
    Buf *call = queue(remote_of(runtime), CALL_IMAGE_HANDLE);
    calls_put_handle(call, image);
    message_put_int(call, sampler != NULL);
    if (sampler)
        CALLS_PUT_STRUCT(call, sampler);
    return flush(remote_of(runtime), handle, sizeof(*handle));
}

static Ending make_tensor_map(Runtime *runtime, const TensorMapShape *shape, RuntimeMemory *buffer,
                              char descriptor[TENSOR_MAP_BYTES]) {
    Buf *call = queue(remote_of(runtime), CALL_MAKE_TENSOR_MAP);
    CALLS_PUT_STRUCT(call, shape);
    calls_put_handle(call, buffer);
    return flush(remote_of(runtime), descriptor, TENSOR_MAP_BYTES);
}

static Ending make_copy(Runtime *runtime, Arena *arena, size_t size, char **copy) {
    Remote *remote = remote_of(runtime);
    if (size < LEAST_SHARED) {
        *copy = arena_alloc(arena, size);
        return ENDED_PASSED;
    }
    const SharedRegion *region = shared_memory_add(remote->shared, arena, size);
    if (region) {
        *copy = region->start;
        return ENDED_PASSED;
    }
    diag_report_error(runtime->diag, runtime->loc, "cannot get %zu bytes of shared memory: %s",
                      size, strerror(errno));
    return ENDED_MALFORMED;
}

// The region's number in the worker, which maps it first if need be.
static int64_t share(Remote *remote, const SharedRegion *region) {
    VEC_EACH (mapped, &remote->regions)
        if (mapped->offset == region->offset && mapped->size == region->size)
            return mapped - remote->regions.items + 1;
    Buf *call = queue(remote, CALL_SHARE);
    message_put_int(call, (int64_t)region->offset);
    message_put_int(call, (int64_t)region->size);
    remote->shares = remote->was_large = true;
    VEC_PUSH(&remote->arena, &remote->regions, *region);
    return (int64_t)remote->regions.count;
}

// Whether the bytes are in shared memory.
static bool put_transfer(Remote *remote, Call kind, const RuntimeMemory *memory, size_t offset,
                         const char *bytes, size_t size) {
    const SharedRegion *region = shared_memory_find(remote->shared, bytes);
    int64_t number = region ? share(remote, region) : 0;
    Buf *call = queue(remote, kind);
    calls_put_handle(call, memory);
    message_put_int(call, (int64_t)offset);
    message_put_int(call, (int64_t)size);
    message_put_int(call, number);
    if (region)
        message_put_int(call, bytes - region->start);
    return region;
}

static Ending put_write(Remote *remote, Call kind, RuntimeMemory *memory, size_t offset,
                        Str bytes) {
    read_ahead_forget(&remote->ahead);
    if (!put_transfer(remote, kind, memory, offset, bytes.ptr, bytes.len))
        message_put_str(&remote->calls, bytes);
    return put_off(remote);
}

static Ending write_memory(Runtime *runtime, RuntimeMemory *memory, size_t offset, const void *from,
                           size_t size) {
    return put_write(remote_of(runtime), CALL_WRITE, memory, offset, (Str){from, size});
}

static Ending write_poison(Runtime *runtime, RuntimeMemory *memory, const void *from, size_t size) {
    return put_write(remote_of(runtime), CALL_WRITE_POISON, memory, 0, (Str){from, size});
}

static Ending read_memory(Runtime *runtime, RuntimeMemory *memory, size_t offset, void *to,
                          size_t size) {
    Remote *remote = remote_of(runtime);
    Extent wanted = {(MemoryHandle *)memory, offset, size};
    const char *fetched = read_ahead_find(&remote->ahead, wanted);
    if (fetched) {
        memcpy(to, fetched, size);
        return ENDED_PASSED;
    }
    Arena scratch = {0};
    size_t sent = put_transfer(remote, CALL_READ, memory, offset, to, size) ? 0 : size;
    Extents others = read_ahead_plan(&remote->ahead, &scratch, wanted);
    VEC_EACH (other, &others)
        put_transfer(remote, CALL_READ, (const RuntimeMemory *)other->memory, other->offset, NULL,
                     other->size);
    remote->is_pending = false;
    Answer answer = ask(remote, &scratch);
    if (answer.ending == ENDED_PASSED) {
        BUG_UNLESS(answer.rest.rest.len >= sent);
        memcpy(to, answer.rest.rest.ptr, sent);
        read_ahead_keep(&remote->ahead, others, str_from(answer.rest.rest, sent));
    }
    arena_release(&scratch);
    return answer.ending;
}

static Ending launch(Runtime *runtime, const Dispatch *dispatch, RuntimeEvent **done) {
    Remote *remote = remote_of(runtime);
    message_put_int(queue_dispatch(remote, CALL_LAUNCH, dispatch), done != NULL);
    remote->is_used = true;
    read_ahead_note_launch(&remote->ahead, dispatch);
    if (done) {
        Handle *event = ARENA_NEW(&remote->arena, Handle);
        event->number = ++remote->events_made;
        *done = (RuntimeEvent *)event;
    }
    return put_off(remote);
}

static Ending finish(Runtime *runtime) {
    Remote *remote = remote_of(runtime);
    if (!remote->is_pending)
        return ENDED_PASSED;
    queue(remote, CALL_FINISH);
    remote->is_pending = false;
    return flush(remote, NULL, 0);
}

static Ending rerun(Runtime *runtime, bool begins) {
    Remote *remote = remote_of(runtime);
    message_put_int(queue(remote, CALL_RERUN), begins);
    return begins ? put_off(remote) : ENDED_PASSED;
}

static Ending renew(Runtime *runtime, size_t build) {
    message_put_int(queue(remote_of(runtime), CALL_RENEW), (int64_t)build);
    return put_off(remote_of(runtime));
}

static Ending check_time(Runtime *runtime) {
    if (signals_interrupt())
        return ENDED_INTERRUPTED;
    if (clock_now() < *remote_of(runtime)->tenancy.loan->deadline)
        return ENDED_PASSED;
    diag_report_error(runtime->diag, runtime->loc, "timed out while computing this line's values");
    return ENDED_TIMED_OUT;
}

// After a failure, earlier launches may still be running. This waits for them under the test's own
// deadline, since the reset itself gets no answer.
static void reset(Runtime *runtime) {
    Remote *remote = remote_of(runtime);
    if (!remote->is_used)
        return;
    finish(runtime);
    queue(remote, CALL_RESET);
    if (remote->tenancy.loan->ending != ENDED_PASSED)
        flush(remote, NULL, 0);
    arena_release(&remote->arena);
    read_ahead_release(&remote->ahead);
    remote->is_used = false;
    remote->memory_made = remote->events_made = 0;
    memset(&remote->regions, 0, sizeof(remote->regions));
}

// Sends the remaining calls before the card is given back. With `ends`, the task is unloaded too.
static void settle(Remote *remote, bool ends) {
    // Large buffers have to be free before the next test gets the card.
    if (remote->was_large)
        flush(remote, NULL, 0);
    remote->was_large = false;
    if (ends)
        queue(remote, CALL_END);
    if (remote->calls.len)
        loan_tell(remote->tenancy.loan, TELL_CALLS, &remote->calls);
}

static void give_back(Runtime *runtime) {
    Remote *remote = remote_of(runtime);
    Tenancy *tenancy = &remote->tenancy;
    if (remote->is_used || !tenancy->is_loaded || !loan_may_give_card(tenancy->loan))
        return;
    // Only a CALL_RENEW can have been queued since the reset. If it fails, the script's next call
    // reports that.
    Ending ending = finish(runtime);
    if (ending != ENDED_PASSED) {
        tenancy->ending = ending;
        return;
    }
    bool keeps_worker = tenancy_keeps_worker(tenancy);
    // The card is kept, since the kept worker would lock the next test out of it anyway.
    if (keeps_worker && tenancy->loan->wish.device->takes_one_process)
        return;
    settle(remote, !keeps_worker);
    if (loan_may_give_card(tenancy->loan))
        tenancy_leave(tenancy, (Parting){keeps_worker, .computes = true});
}

static Ending reserve(Runtime *runtime, size_t host_bytes) {
    Remote *remote = remote_of(runtime);
    const Loan *loan = remote->tenancy.loan;
    // A CPU's own buffers come out of the same memory.
    size_t bytes = device_is_cpu(loan->wish.device) ? 2 * host_bytes : host_bytes;
    give_back(runtime);
    if (!loan->lender || !loan->lender->reserve || bytes == remote->reserved)
        return ENDED_PASSED;
    remote->reserved = bytes;
    return loan->lender->reserve(loan->lender->context, bytes) ? ENDED_PASSED : ENDED_INTERRUPTED;
}

void remote_open(Remote *remote, Loan *loan, const Task *task, const Program *programs) {
    const Backend *backend = backend_find(task->device->backend);
    const Runtime *has = backend->runtime;
    *remote = (Remote){.tenancy = {loan, task, programs}, .shared = shared_memory_new(loan->arena)};
    loan->client.lingers = task->lingers;
    remote->runtime = (Runtime){
        .state = remote,
        .diag = loan->diag,
        .layout = backend->layout,
        .chooses_local = has->chooses_local,
        .find_kernel = find_kernel,
        .find_shader = find_shader,
        .find_struct = find_struct,
        .find_variable = has->find_variable ? find_variable : NULL,
        .sub_group_size = sub_group_size,
        .allocate = allocate,
        .allocate_addressed = has->allocate_addressed ? allocate_addressed : NULL,
        .make_copy = make_copy,
        .write = write_memory,
        .write_poison = has->write_poison && task->sanitize & SANITIZE_INIT ? write_poison : NULL,
        .read = read_memory,
        .launch = launch,
        .finish = finish,
        .make_image = has->make_image ? make_image : NULL,
        .make_sampler = has->make_sampler ? make_sampler : NULL,
        .make_buffer_image = has->make_buffer_image ? make_buffer_image : NULL,
        .image_handle = has->image_handle ? image_handle : NULL,
        .make_tensor_map = has->make_tensor_map ? make_tensor_map : NULL,
        .renew = renew,
        .reserve = reserve,
        .give_back = give_back,
        .rerun = rerun,
        .check_time = check_time,
        .reset = reset,
    };
}

Ending remote_load(Remote *remote, const char **reason) {
    Tenancy *tenancy = &remote->tenancy;
    Ending ending = tenancy->programs ? tenancy->ending : enter(remote);
    if (ending != ENDED_PASSED)
        *reason = tenancy->reason;
    return ending;
}

// Fetches the programs' binaries. A CPU's driver may take long over this, and needs no card for it.
static const Program *save(Remote *remote) {
    Arena *arena = remote->tenancy.loan->arena;
    queue(remote, CALL_SAVE);
    Answer answer = send_calls(remote, arena);
    if (answer.ending != ENDED_PASSED)
        return NULL;
    size_t count = remote->tenancy.task->builds.count;
    Program *saved = ARENA_ARRAY(arena, Program, count);
    for (size_t i = 0; i < count; i++)
        saved[i] = program_take(arena, &answer.rest);
    return saved;
}

const Program *remote_close(Remote *remote, bool is_sound) {
    Tenancy *tenancy = &remote->tenancy;
    Loan *loan = tenancy->loan;
    const Program *saved = NULL;
    if (tenancy->has_news && is_sound)
        give_back(&remote->runtime);
    if (tenancy->has_news)
        saved = save(remote);
    if (tenancy->is_loaded)
        settle(remote, true);
    // A worker that cannot be reused is ended first, while the card is still held.
    if (is_sound && !loan->wish.fresh && loan_may_give_card(loan))
        tenancy_leave(tenancy, (Parting){0});
    if (remote->reserved)
        loan->lender->reserve(loan->lender->context, 0);
    buf_release(&remote->calls);
    read_ahead_release(&remote->ahead);
    arena_release(&remote->arena);
    return saved;
}
