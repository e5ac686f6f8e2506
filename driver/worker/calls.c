#include "worker/calls.h"

#include "os/clock.h"
#include "os/shared_memory.h"

#include <errno.h>
#include <string.h>

void calls_take_bytes(Message *message, void *to, size_t size) {
    Str bytes = message_take_str(message);
    message->broken |= bytes.len != size;
    if (!message->broken)
        memcpy(to, bytes.ptr, size);
}

void calls_put_handle(Buf *body, const void *handle) {
    message_put_int(body, handle ? ((const Handle *)handle)->number : 0);
}

static bool has_bytes(const Argument *argument) {
    return argument->kind == ARGUMENT_BYTES || argument->kind == ARGUMENT_CONSTANT;
}

void calls_put_dispatch(Buf *body, const Dispatch *dispatch) {
    CALLS_PUT_STRUCT(body, dispatch);
    calls_put_handle(body, dispatch->kernel);
    VEC_EACH (argument, &dispatch->arguments) {
        message_put_int(body, argument->kind);
        message_put_int(body, (int64_t)argument->size);
        calls_put_handle(body, argument->memory);
        message_put_int(body, (int64_t)argument->offset);
        calls_put_handle(body, argument->sampler);
        CALLS_PUT_STRUCT(body, &argument->place);
        if (has_bytes(argument))
            message_put_str(body, (Str){argument->bytes, argument->size});
    }
    VEC_EACH (event, &dispatch->after)
        calls_put_handle(body, *event);
}

static size_t take_size(Message *calls) {
    return (size_t)message_take_int(calls);
}

// The place in a list of `count` that the next field names.
static size_t take_place(Message *calls, size_t count) {
    size_t place = take_size(calls) - 1;
    BUG_UNLESS(place < count);
    return place;
}

static RuntimeMemory *take_memory(const Callee *callee, Message *calls) {
    size_t number = take_size(calls);
    BUG_UNLESS(number <= callee->memory.count);
    return number ? callee->memory.items[number - 1] : NULL;
}

static Dispatch take_dispatch(Callee *callee, Message *calls) {
    Arena *arena = &callee->arena;
    const Session *session = callee->session;
    Dispatch dispatch = {0};
    CALLS_TAKE_STRUCT(calls, &dispatch);
    dispatch.kernel = session->kernels.items[take_place(calls, session->kernels.count)].kernel;
    dispatch.arguments.items = ARENA_ARRAY(arena, Argument, dispatch.arguments.count);
    VEC_EACH (argument, &dispatch.arguments) {
        argument->kind = (ArgumentKind)message_take_int(calls);
        argument->size = take_size(calls);
        argument->memory = take_memory(callee, calls);
        argument->offset = take_size(calls);
        argument->sampler = take_memory(callee, calls);
        CALLS_TAKE_STRUCT(calls, &argument->place);
        if (has_bytes(argument))
            argument->bytes = str_dup(arena, message_take_str(calls));
    }
    dispatch.after.items = ARENA_ARRAY(arena, RuntimeEvent *, dispatch.after.count);
    VEC_EACH (event, &dispatch.after)
        *event = callee->events.items[take_place(calls, callee->events.count)];
    return dispatch;
}

// The state of one call.
typedef struct Calling {
    Callee *callee;
    Runtime *runtime;
    Message *fields;
    Buf *given;
} Calling;

typedef struct Locked {
    Callee *callee;
    char *region;
} Locked;

static void unlock_pages(void *item) {
    const Locked *locked = item;
    Session *session = locked->callee->session;
    double start = clock_now();
    session->backend->unlock_pages(session, locked->region);
    locked->callee->locking_seconds += clock_now() - start;
}

// The pages stay locked until the reset.
static void lock_pages(Callee *callee, char *region, size_t size) {
    Session *session = callee->session;
    double start = clock_now();
    if (!session->backend->lock_pages || !session->backend->lock_pages(session, region, size))
        return;
    callee->locking_seconds += clock_now() - start;
    Locked *locked = ARENA_NEW(&callee->arena, Locked);
    *locked = (Locked){callee, region};
    arena_defer(&callee->arena, unlock_pages, locked);
}

static Ending share(Calling call) {
    size_t offset = take_size(call.fields), size = take_size(call.fields);
    char *region = shared_memory_map(&call.callee->arena, call.fields->fd, offset, size);
    VEC_PUSH(&call.callee->arena, &call.callee->regions, region);
    if (region) {
        lock_pages(call.callee, region, size);
        return ENDED_PASSED;
    }
    diag_report_error(call.runtime->diag, call.runtime->loc, "the worker cannot map %zu bytes: %s",
                      size, strerror(errno));
    return ENDED_MALFORMED;
}

static Ending load(Calling call) {
    return session_load_build(call.callee->session, take_size(call.fields));
}

static RuntimeMemory **new_memory(Callee *callee) {
    VEC_PUSH(&callee->arena, &callee->memory, NULL);
    return VEC_LAST(&callee->memory);
}

static Ending allocate(Calling call) {
    size_t size = take_size(call.fields), guard = take_size(call.fields);
    return call.runtime->allocate(call.runtime, size, guard, new_memory(call.callee));
}

static Ending allocate_addressed(Calling call) {
    size_t size = take_size(call.fields), guard = take_size(call.fields);
    uint64_t address = 0;
    Ending ending = call.runtime->allocate_addressed(call.runtime, size, guard,
                                                     new_memory(call.callee), &address);
    message_put_int(call.given, (int64_t)address);
    return ending;
}

static Ending find_variable(Calling call) {
    size_t build = take_size(call.fields), size = 0;
    const char *name = message_take_name(call.fields);
    Ending ending =
        call.runtime->find_variable(call.runtime, build, name, new_memory(call.callee), &size);
    message_put_int(call.given, (int64_t)size);
    return ending;
}

static Ending make_image(Calling call) {
    ImageShape shape = {0};
    CALLS_TAKE_STRUCT(call.fields, &shape);
    return call.runtime->make_image(call.runtime, &shape, new_memory(call.callee));
}

static Ending make_sampler(Calling call) {
    SamplerShape shape = {0};
    CALLS_TAKE_STRUCT(call.fields, &shape);
    return call.runtime->make_sampler(call.runtime, &shape, new_memory(call.callee));
}

static Ending make_buffer_image(Calling call) {
    ImageShape shape = {0};
    CALLS_TAKE_STRUCT(call.fields, &shape);
    RuntimeMemory *buffer = take_memory(call.callee, call.fields);
    return call.runtime->make_buffer_image(call.runtime, &shape, buffer, new_memory(call.callee));
}

static Ending image_handle(Calling call) {
    RuntimeMemory *image = take_memory(call.callee, call.fields);
    bool is_sampled = message_take_int(call.fields);
    SamplerShape sampler = {0};
    if (is_sampled)
        CALLS_TAKE_STRUCT(call.fields, &sampler);
    uint64_t handle = 0;
    Ending ending =
        call.runtime->image_handle(call.runtime, image, is_sampled ? &sampler : NULL, &handle);
    message_put_int(call.given, (int64_t)handle);
    return ending;
}

static Ending make_tensor_map(Calling call) {
    TensorMapShape shape = {0};
    CALLS_TAKE_STRUCT(call.fields, &shape);
    RuntimeMemory *buffer = take_memory(call.callee, call.fields);
    char descriptor[TENSOR_MAP_BYTES] = {0};
    Ending ending = call.runtime->make_tensor_map(call.runtime, &shape, buffer, descriptor);
    buf_add(call.given, (Str){descriptor, sizeof(descriptor)});
    return ending;
}

typedef struct Transfer {
    RuntimeMemory *memory;
    size_t offset, size;
    char *shared; // NULL if the bytes travel in the messages
} Transfer;

static Transfer take_transfer(Calling call) {
    Transfer transfer = {take_memory(call.callee, call.fields)};
    transfer.offset = take_size(call.fields);
    transfer.size = take_size(call.fields);
    size_t region = take_size(call.fields);
    BUG_UNLESS(region <= call.callee->regions.count);
    if (region)
        transfer.shared = call.callee->regions.items[region - 1] + take_size(call.fields);
    return transfer;
}

static Ending write_memory(Calling call) {
    Transfer transfer = take_transfer(call);
    const char *from = transfer.shared ? transfer.shared : message_take_str(call.fields).ptr;
    return call.runtime->write(call.runtime, transfer.memory, transfer.offset, from, transfer.size);
}

static Ending write_poison(Calling call) {
    Transfer transfer = take_transfer(call);
    const char *from = transfer.shared ? transfer.shared : message_take_str(call.fields).ptr;
    return call.runtime->write_poison(call.runtime, transfer.memory, from, transfer.size);
}

static Ending read_memory(Calling call) {
    Transfer transfer = take_transfer(call);
    char *to = transfer.shared ? transfer.shared : buf_reserve(call.given, transfer.size);
    Ending ending =
        call.runtime->read(call.runtime, transfer.memory, transfer.offset, to, transfer.size);
    if (!transfer.shared && ending == ENDED_PASSED)
        buf_set_len(call.given, call.given->len + transfer.size);
    return ending;
}

static Ending sub_group_size(Calling call) {
    Dispatch dispatch = take_dispatch(call.callee, call.fields);
    size_t size = 0;
    Ending ending = call.runtime->sub_group_size(call.runtime, &dispatch, &size);
    message_put_int(call.given, (int64_t)size);
    return ending;
}

static Ending launch(Calling call) {
    Dispatch dispatch = take_dispatch(call.callee, call.fields);
    if (!message_take_int(call.fields))
        return call.runtime->launch(call.runtime, &dispatch, NULL);
    VEC_PUSH(&call.callee->arena, &call.callee->events, NULL);
    return call.runtime->launch(call.runtime, &dispatch, VEC_LAST(&call.callee->events));
}

static Ending finish(Calling call) {
    return call.runtime->finish(call.runtime);
}

static Ending rerun(Calling call) {
    return call.runtime->rerun(call.runtime, message_take_int(call.fields));
}

static Ending renew(Calling call) {
    return call.runtime->renew(call.runtime, take_size(call.fields));
}

static Ending reset(Calling call) {
    call.runtime->reset(call.runtime);
    arena_release(&call.callee->arena);
    *call.callee = (Callee){call.callee->session, .locking_seconds = call.callee->locking_seconds};
    return ENDED_PASSED;
}

static Ending save(Calling call) {
    Session *session = call.callee->session;
    session_save(session);
    for (size_t i = 0; i < session->task->builds.count; i++) {
        const Program *program = &session->programs[i];
        program_put(call.given, program->inputs.count ? program : &(Program){0});
    }
    return ENDED_PASSED;
}

static Ending end(Calling call) {
    session_end(call.callee->session);
    return ENDED_PASSED;
}

Ending calls_make(Callee *callee, Message *calls, Buf *given, double *device_seconds) {
    static Ending (*const makers[])(Calling) = {
        [CALL_SHARE] = share,
        [CALL_LOAD] = load,
        [CALL_ALLOCATE] = allocate,
        [CALL_ALLOCATE_ADDRESSED] = allocate_addressed,
        [CALL_FIND_VARIABLE] = find_variable,
        [CALL_MAKE_IMAGE] = make_image,
        [CALL_MAKE_SAMPLER] = make_sampler,
        [CALL_MAKE_BUFFER_IMAGE] = make_buffer_image,
        [CALL_IMAGE_HANDLE] = image_handle,
        [CALL_MAKE_TENSOR_MAP] = make_tensor_map,
        [CALL_WRITE] = write_memory,
        [CALL_WRITE_POISON] = write_poison,
        [CALL_READ] = read_memory,
        [CALL_SUB_GROUP] = sub_group_size,
        [CALL_LAUNCH] = launch,
        [CALL_FINISH] = finish,
        [CALL_RERUN] = rerun,
        [CALL_RENEW] = renew,
        [CALL_RESET] = reset,
        [CALL_SAVE] = save,
        [CALL_END] = end,
    };
    Session *session = callee->session;
    Ending ending = ENDED_PASSED;
    session->reason = NULL;
    while (ending == ENDED_PASSED && calls->rest.len) {
        size_t call = take_size(calls);
        BUG_UNLESS(call < COUNT_OF(makers) && session->programs);
        session->runtime.loc = (Loc){session->task->path, (int)message_take_int(calls)};
        double start = clock_now();
        ending = makers[call]((Calling){callee, &session->runtime, calls, given});
        if (call == CALL_WRITE || call == CALL_READ || call == CALL_LAUNCH || call == CALL_FINISH)
            *device_seconds += clock_now() - start;
    }
    *device_seconds += callee->locking_seconds;
    callee->locking_seconds = 0;
    return ending;
}
