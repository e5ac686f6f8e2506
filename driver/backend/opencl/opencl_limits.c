#include "backend/opencl/opencl_limits.h"

static const char *explain_local_memory(Session *session, const Dispatch *dispatch) {
    const OpenClState *opencl = session->state;
    size_t most = opencl_limit(opencl, CL_DEVICE_LOCAL_MEM_SIZE), given = 0;
    VEC_EACH (argument, &dispatch->arguments)
        given += argument->kind == ARGUMENT_LOCAL ? argument->size : 0;
    cl_ulong total = 0;
    opencl->cl.GetKernelWorkGroupInfo((cl_kernel)dispatch->kernel, opencl->device.id,
                                      CL_KERNEL_LOCAL_MEM_SIZE, sizeof(total), &total, NULL);
    size_t needed = total > given ? total : given;
    if (needed <= most)
        return NULL;
    return str_printf(session->arena,
                      "a work-group needs %zu bytes of local memory (%zu for its arguments and %zu "
                      "of its own), and the device's limit is %zu",
                      needed, given, needed - given, most);
}

// A CPU runtime may overrun its local memory, so that is checked first. A GPU's driver rejects the
// launch itself, and may report more use than a kernel needs.
const char *opencl_check_launch(Session *session, const Dispatch *dispatch) {
    return device_is_cpu(session->task->device) ? explain_local_memory(session, dispatch) : NULL;
}

static const char *explain_group(Session *session, const Dispatch *dispatch) {
    const OpenClState *opencl = session->state;
    const KernelInfo *info = session_kernel_info(session, dispatch->kernel);
    const size_t *local = dispatch->local, *required = info->required_local;
    Arena *arena = session->arena;
    if (required[0] && memcmp(required, local, sizeof(dispatch->local)) != 0)
        return str_printf(arena, "it requires a work-group of %zu,%zu,%zu", required[0],
                          required[1], required[2]);
    size_t items = local[0] * local[1] * local[2];
    size_t most = opencl_limit(opencl, CL_DEVICE_MAX_WORK_GROUP_SIZE);
    if (items > most || items > info->max_local)
        return str_printf(arena, "the work-group has %zu work-items, and the %s's limit is %zu",
                          items, items > most ? "device" : "kernel",
                          items > most ? most : info->max_local);
    Str answer = opencl_api_device_info(arena, &opencl->cl, opencl->device.id,
                                        CL_DEVICE_MAX_WORK_ITEM_SIZES);
    const size_t *sizes = (const size_t *)answer.ptr;
    for (size_t axis = 0; axis < 3 && axis < answer.len / sizeof(*sizes); axis++)
        if (local[axis] > sizes[axis])
            return str_printf(
                arena, "the work-group has %zu work-items along %c, and the device's limit is %zu",
                local[axis], "xyz"[axis], sizes[axis]);
    return NULL;
}

static const char *explain_uneven(Session *session, const Dispatch *dispatch) {
    bool has_uneven =
        features_has(&session->task->device->features, STR("non-uniform-work-groups"));
    for (int axis = 0; axis < 3 && dispatch->local[0]; axis++)
        if (dispatch->global[axis] % dispatch->local[axis])
            return str_printf(
                session->arena, "local size %zu does not divide global size %zu along %c, and %s",
                dispatch->local[axis], dispatch->global[axis], "xyz"[axis],
                has_uneven ? "uneven work-groups need -cl-std=CL2.0 or -cl-std=CL3.0, "
                             "without -cl-uniform-work-group-size"
                           : "the device has no uneven work-groups");
    return NULL;
}

const char *opencl_explain_refusal(Session *session, const Dispatch *dispatch, cl_int status) {
    const char *cause = explain_group(session, dispatch);
    if (!cause && status == CL_INVALID_WORK_GROUP_SIZE)
        cause = explain_uneven(session, dispatch);
    return cause ? cause : explain_local_memory(session, dispatch);
}
