#include "worker/tenancy.h"

#include "compile/spirv/reflect.h"

const Shader *tenancy_shader(Tenancy *tenancy, size_t build, const char *name) {
    Arena *arena = tenancy->loan->arena;
    if (tenancy->task->format != FORMAT_SPIRV)
        return NULL;
    VEC_EACH (known, &tenancy->shaders)
        if (known->build == build && strcmp(known->name, name) == 0)
            return known->shader;
    KnownShader found = {build, str_dup(arena, str_of(name)),
                         spirv_find_shader(arena, tenancy->given[build].binary, name)};
    VEC_PUSH(arena, &tenancy->shaders, found);
    return found.shader;
}

static KernelInfo take_kernel(Arena *arena, Message *given, const ProgramKernel *kernel,
                              KernelHandle handle) {
    KernelInfo info = {0};
    CALLS_TAKE_STRUCT(given, &info);
    KernelHandle *kept = ARENA_NEW(arena, KernelHandle);
    *kept = handle;
    info.kernel = (RuntimeKernel *)kept;
    info.params_known = kernel->params_known;
    info.params = kernel->params;
    return info;
}

// The answer to ASK_LOAD: Tenancy.has_news, Tenancy.has_compiled, and for each build its program
// without the binary, followed by a KernelInfo for each of its kernels.
static void take_loaded(Tenancy *tenancy, Message *given) {
    Arena *arena = tenancy->loan->arena;
    size_t count = tenancy->task->builds.count;
    int64_t kernels = 0;
    tenancy->has_news = message_take_int(given);
    tenancy->has_compiled = message_take_int(given);
    tenancy->programs = ARENA_ARRAY(arena, Program, count);
    tenancy->infos = ARENA_ARRAY(arena, KernelInfo *, count);
    for (size_t build = 0; build < count; build++) {
        Program *program = &tenancy->programs[build];
        *program = program_take(arena, given);
        tenancy->has_compiled |= !tenancy->given[build].binary.len;
        tenancy->infos[build] = ARENA_ARRAY(arena, KernelInfo, program->kernels.count);
        for (size_t i = 0; i < program->kernels.count; i++)
            tenancy->infos[build][i] = take_kernel(arena, given, &program->kernels.items[i],
                                                   (KernelHandle){{++kernels}, build});
    }
}

static Buf describe(const Tenancy *tenancy) {
    bool is_first = !tenancy->programs;
    Buf body = {0};
    protocol_put_device(&body, tenancy->loan->wish.device);
    task_put(&body, tenancy->task);
    for (size_t i = 0; i < tenancy->task->builds.count; i++) {
        // Kernels keep the numbers that the first load gave them.
        Program program = is_first ? tenancy->given[i] : tenancy->programs[i];
        program.binary = tenancy->given[i].binary;
        program_put(&body, &program);
    }
    return body;
}

// Loads the task, and releases `body`.
static Ending load(Tenancy *tenancy, Buf *body) {
    Loan *loan = tenancy->loan;
    bool is_first = !tenancy->programs;
    Arena scratch = {0};
    Answer answer = is_first ? loan_ask(loan, loan->arena, ASK_LOAD, body, -1)
                             : loan_ask(loan, &scratch, ASK_RELOAD, body, -1);
    if (answer.answered && answer.reason)
        tenancy->reason = str_dup(loan->arena, str_of(answer.reason));
    if (answer.ending == ENDED_PASSED && is_first)
        take_loaded(tenancy, &answer.rest);
    arena_release(&scratch);
    tenancy->is_loaded = answer.ending == ENDED_PASSED;
    tenancy->is_reloaded = !is_first;
    return answer.ending;
}

Ending tenancy_enter(Tenancy *tenancy) {
    Loan *loan = tenancy->loan;
    if (tenancy->ending != ENDED_PASSED)
        return tenancy->ending;
    if (tenancy->is_loaded)
        return tenancy->ending = loan_take_card(loan);
    // The question is built before the card is taken, and built again only if the card is another
    // twin.
    const Device *expected = loan->wish.device;
    Buf body = describe(tenancy);
    tenancy->ending = loan_take_card(loan);
    if (loan->wish.device != expected) {
        buf_release(&body);
        body = describe(tenancy);
    }
    if (tenancy->ending == ENDED_PASSED)
        tenancy->ending = load(tenancy, &body);
    buf_release(&body);
    return tenancy->ending;
}

// A CPU has a worker for each test anyway, and its driver is slow to load a binary.
bool tenancy_keeps_worker(const Tenancy *tenancy) {
    const WorkerWish *wish = &tenancy->loan->wish;
    return tenancy->has_compiled || tenancy->has_news || wish->fresh || device_is_cpu(wish->device);
}

void tenancy_leave(Tenancy *tenancy, Parting parting) {
    tenancy->is_loaded &= parting.keeps_worker;
    if (!loan_give_card(tenancy->loan, parting) && tenancy->ending == ENDED_PASSED)
        tenancy->ending = ENDED_INTERRUPTED;
}
