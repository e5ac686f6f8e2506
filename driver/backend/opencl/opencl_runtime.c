#include "backend/opencl/opencl_state.h"

#include "backend/opencl/oclgrind_sanitizer.h"
#include "backend/opencl/opencl_images.h"
#include "backend/opencl/opencl_limits.h"
#include "backend/opencl/opencl_memory.h"

static OpenClState *state_of(Runtime *runtime) {
    return session_of(runtime)->state;
}

static Ending fault(Session *session, cl_int status) {
    return session_fault(session, status == CL_DEVICE_NOT_AVAILABLE,
                         opencl_api_error(session->arena, status));
}

// Some drivers report a failed kernel only through its event.
static Ending wait_for_launches(Session *session) {
    OpenClState *opencl = session->state;
    cl_int status = CL_SUCCESS;
    if (!session->launches_pending)
        return ENDED_PASSED;
    for (size_t i = 0; i < MAX_QUEUES && status == CL_SUCCESS; i++)
        if (opencl->queues[i])
            status = opencl->cl.Finish(opencl->queues[i]);
    while (status >= CL_SUCCESS && opencl->made.events_checked < opencl->made.events.count)
        opencl->cl.GetEventInfo(opencl->made.events.items[opencl->made.events_checked++],
                                CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof(status), &status, NULL);
    if (status < CL_SUCCESS)
        return fault(session, status);
    // Oclgrind stops reporting after a number of errors, so this process cannot check another
    // kernel.
    if (oclgrind_has_errors(session, &opencl->oclgrind))
        return session_fault(session, false, "Oclgrind reports the errors above");
    session->launches_pending = 0;
    return ENDED_PASSED;
}

Ending opencl_check(Session *session, cl_int status, const char *action) {
    if (status == CL_SUCCESS)
        return ENDED_PASSED;
    Ending ending =
        status == CL_DEVICE_NOT_AVAILABLE ? fault(session, status) : wait_for_launches(session);
    if (ending != ENDED_PASSED)
        return ending;
    diag_report_error(session->diag, session->runtime.loc, "cannot %s: %s", action,
                      opencl_api_error(session->arena, status));
    return ENDED_FAILED;
}

static Ending finish(Runtime *runtime) {
    return wait_for_launches(session_of(runtime));
}

size_t opencl_limit(const OpenClState *opencl, cl_device_info query) {
    union {
        cl_uint narrow;
        cl_ulong wide;
    } answer = {.wide = 0};
    size_t size = 0;
    if (opencl->cl.GetDeviceInfo(opencl->device.id, query, sizeof(answer), &answer, &size))
        return 0;
    return size == sizeof(answer.narrow) ? answer.narrow : answer.wide;
}

cl_int opencl_queue(OpenClState *opencl, int number, cl_command_queue *queue) {
    cl_int status = CL_SUCCESS;
    if (!opencl->queues[number])
        opencl->queues[number] =
            opencl->cl.CreateCommandQueue(opencl->context, opencl->device.id, 0, &status);
    *queue = opencl->queues[number];
    return status;
}

Ending opencl_open_kernel(Session *session, const Program *program, ProgramKernel *described,
                          KernelInfo *info) {
    OpenClState *opencl = session->state;
    const OpenClApi *cl = &opencl->cl;
    const Task *task = session->task;
    const char *obstacle =
        task->sanitize & SANITIZE_INIT
            ? oclgrind_init_obstacle(task->builds.items[0].source, described->params)
            : NULL;
    if (obstacle)
        return session_lacks(session, "%s", obstacle);
    cl_int status;
    cl_kernel kernel = cl->CreateKernel(program->loaded, described->symbol, &status);
    if (status != CL_SUCCESS)
        return opencl_check(session, status, "load the kernel");
    VEC_PUSH(session->libraries.arena, &opencl->kernels, (OpenClKernel){kernel, program->loaded});
    *info = (KernelInfo){(RuntimeKernel *)kernel};
    cl->GetKernelWorkGroupInfo(kernel, opencl->device.id, CL_KERNEL_COMPILE_WORK_GROUP_SIZE,
                               sizeof(info->required_local), info->required_local, NULL);
    status = cl->GetKernelWorkGroupInfo(kernel, opencl->device.id, CL_KERNEL_WORK_GROUP_SIZE,
                                        sizeof(info->max_local), &info->max_local, NULL);
    return opencl_check(session, status, "learn the kernel's largest work-group");
}

static Ending sub_group_size(Runtime *runtime, const Dispatch *dispatch, size_t *size) {
    const OpenClState *opencl = state_of(runtime);
    *size = 0;
    if (!opencl->sub_group_info)
        return ENDED_PASSED;
    cl_int status = opencl->sub_group_info((cl_kernel)dispatch->kernel, opencl->device.id,
                                           CL_KERNEL_COMPILE_SUB_GROUP_SIZE_INTEL, 0, NULL,
                                           sizeof(*size), size, NULL);
    if (status == CL_SUCCESS && *size)
        return ENDED_PASSED;
    status = opencl->sub_group_info(
        (cl_kernel)dispatch->kernel, opencl->device.id, CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE,
        (size_t)dispatch->dimensions * sizeof(size_t),
        dispatch->local[0] ? dispatch->local : dispatch->global, sizeof(*size), size, NULL);
    return opencl_check(session_of(runtime), status, "learn the kernel's sub-group size");
}

static cl_int set_argument(Session *session, cl_kernel kernel, cl_uint index,
                           const Argument *argument) {
    const OpenClApi *cl = &((OpenClState *)session->state)->cl;
    RuntimeMemory *memory = argument->memory;
    if (argument->kind != ARGUMENT_MEMORY)
        return cl->SetKernelArg(kernel, index, argument->size,
                                argument->kind == ARGUMENT_BYTES ? argument->bytes : NULL);
    if (!memory)
        return cl->SetKernelArg(kernel, index, sizeof(cl_mem), NULL);
    if (memory->sampler)
        return cl->SetKernelArg(kernel, index, sizeof(cl_sampler), &memory->sampler);
    return memory->region[0]
               ? opencl_pass_image(session, kernel, index, memory)
               : opencl_pass_pointer(session, kernel, index, memory, argument->offset);
}

// Preparing one pointer may move a buffer that another argument uses, so all are prepared before
// any is set.
static Ending set_arguments(Session *session, const Dispatch *dispatch) {
    cl_kernel kernel = (cl_kernel)dispatch->kernel;
    VEC_EACH (argument, &dispatch->arguments) {
        Ending ending = argument->memory
                            ? opencl_prepare_pointer(session, argument->memory, argument->offset)
                            : ENDED_PASSED;
        if (ending != ENDED_PASSED)
            return ending;
    }
    for (cl_uint i = 0; i < dispatch->arguments.count; i++) {
        cl_int status = set_argument(session, kernel, i, &dispatch->arguments.items[i]);
        if (status == CL_SUCCESS)
            continue;
        Ending ending =
            opencl_check(session, status, str_printf(session->arena, "pass argument %u", i + 1));
        return status == CL_INVALID_ARG_SIZE ? ENDED_MALFORMED : ending;
    }
    return opencl_check(session, opencl_expose_addressed(session, kernel),
                        "give the kernel its shared virtual memory");
}

// ENDED_PASSED unless the dispatch asks for what OpenCL does not have.
static Ending admit(Session *session, const Dispatch *dispatch) {
    if (dispatch->shared)
        return session_malformed(session, "OpenCL has no shared=; pass a local(BYTES) argument");
    if (dispatch->cluster[0])
        return session_lacks(session, "OpenCL has no clusters");
    return dispatch->cooperative ? session_lacks(session, "OpenCL has no cooperative launches")
                                 : ENDED_PASSED;
}

static cl_int enqueue(Session *session, const Dispatch *dispatch, cl_event *event) {
    OpenClState *opencl = session->state;
    cl_command_queue queue;
    cl_int status = opencl_queue(opencl, dispatch->queue, &queue);
    if (status != CL_SUCCESS)
        return status;
    status = opencl->cl.EnqueueNDRangeKernel(
        queue, (cl_kernel)dispatch->kernel, (cl_uint)dispatch->dimensions, dispatch->offset,
        dispatch->global, dispatch->local[0] ? dispatch->local : NULL,
        (cl_uint)dispatch->after.count,
        dispatch->after.count ? (const cl_event *)dispatch->after.items : NULL, event);
    if (status != CL_SUCCESS)
        return status;
    VEC_PUSH(session->arena, &opencl->made.events, *event);
    session_note_launch(session);
    // Another queue may wait only for what has been flushed.
    return opencl->cl.Flush(queue);
}

static Ending launch(Runtime *runtime, const Dispatch *dispatch, RuntimeEvent **done) {
    Session *session = session_of(runtime);
    Ending ending = admit(session, dispatch);
    if (ending == ENDED_PASSED)
        ending = set_arguments(session, dispatch);
    if (ending != ENDED_PASSED)
        return ending;
    const char *excess = opencl_check_launch(session, dispatch);
    if (excess)
        return session_refuse_launch(session, excess);
    cl_event event = NULL;
    cl_int status = enqueue(session, dispatch, &event);
    if (done)
        *done = (RuntimeEvent *)event;
    excess = status ? opencl_explain_refusal(session, dispatch, status) : NULL;
    return excess ? session_refuse_launch(session, excess)
                  : opencl_check(session, status, "launch the kernel");
}

// Releasing what a faulted kernel used can hang, and the process is about to end.
static void reset(Runtime *runtime) {
    OpenClState *opencl = state_of(runtime);
    if (!session_of(runtime)->fault && finish(runtime) == ENDED_PASSED) {
        VEC_EACH (event, &opencl->made.events)
            opencl->cl.ReleaseEvent(*event);
        VEC_EACH (sampler, &opencl->made.samplers)
            opencl->cl.ReleaseSampler(*sampler);
        if (session_of(runtime)->task->sanitize & SANITIZE_INIT) {
            VEC_APPEND(session_of(runtime)->libraries.arena, &opencl->kept, &opencl->made.memory);
            opencl->made.memory.count = 0;
        }
        while (opencl->made.memory.count)
            opencl->cl.ReleaseMemObject(opencl->made.memory.items[--opencl->made.memory.count]);
        VEC_EACH (svm, &opencl->made.svm)
            opencl->cl.SVMFree(opencl->context, *svm);
    }
    memset(&opencl->made, 0, sizeof(opencl->made));
}

const Runtime opencl_runtime = {
    .chooses_local = true,
    .sub_group_size = sub_group_size,
    .allocate = opencl_allocate,
    .allocate_addressed = opencl_allocate_addressed,
    .write = opencl_write,
    .write_poison = opencl_write_poison,
    .read = opencl_read,
    .launch = launch,
    .finish = finish,
    .make_image = opencl_make_image,
    .make_sampler = opencl_make_sampler,
    .make_buffer_image = opencl_make_buffer_image,
    .reset = reset,
};
