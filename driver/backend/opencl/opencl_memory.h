// Buffers on an OpenCL device, pointers into them, and the copies to and from them.
#pragma once

#include "backend/opencl/opencl_state.h"

// As in Runtime.
Ending opencl_allocate(Runtime *runtime, size_t size, size_t guard, RuntimeMemory **memory);
Ending opencl_allocate_addressed(Runtime *runtime, size_t size, size_t guard,
                                 RuntimeMemory **memory, uint64_t *address);
Ending opencl_write(Runtime *runtime, RuntimeMemory *memory, size_t offset, const void *from,
                    size_t size);
Ending opencl_write_poison(Runtime *runtime, RuntimeMemory *memory, const void *from, size_t size);
Ending opencl_read(Runtime *runtime, RuntimeMemory *memory, size_t offset, void *to, size_t size);

// Keeps the object, if it is one, until the next reset.
cl_mem opencl_keep(Session *session, cl_mem memory);
// Makes sure that a kernel can take a pointer this far into the buffer. That may move the buffer.
Ending opencl_prepare_pointer(Session *session, RuntimeMemory *buffer, size_t offset);
// The same for an image over the buffer's `data`.
Ending opencl_prepare_for_image(Session *session, RuntimeMemory *buffer);
// Sets an argument to a pointer that has been prepared.
cl_int opencl_pass_pointer(Session *session, cl_kernel kernel, cl_uint index,
                           const RuntimeMemory *buffer, size_t offset);
// Lets the kernel follow pointers to the buffers that have addresses.
cl_int opencl_expose_addressed(Session *session, cl_kernel kernel);
