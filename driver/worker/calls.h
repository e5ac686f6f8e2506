// Runtime calls as a slot sends them to a worker, and the worker's code that makes them.
//
// A message holds any number of calls. Each is a Call, the script's line, and the fields named
// below. The worker stops at the first that fails. Memory and events are numbered in the order they
// were made since the last reset, and kernels in the task's order, all from 1.
#pragma once

#include "backend/session.h"

typedef enum Call {
    CALL_SHARE,    // offset and size in the message's descriptor: the next region, until the reset
    CALL_LOAD,     // build, which is loaded unless it is already
    CALL_ALLOCATE, // size, guard
    CALL_ALLOCATE_ADDRESSED, // the same; gives the address
    CALL_FIND_VARIABLE,      // build, name; gives the size
    CALL_MAKE_IMAGE,         // an ImageShape
    CALL_MAKE_SAMPLER,       // a SamplerShape
    CALL_MAKE_BUFFER_IMAGE,  // an ImageShape, memory
    CALL_IMAGE_HANDLE,       // memory, whether a SamplerShape follows; gives the handle
    CALL_MAKE_TENSOR_MAP,    // a TensorMapShape, memory; gives the descriptor
    CALL_WRITE,        // memory, offset, size, region, offset there; or region 0 and the bytes
    CALL_WRITE_POISON, // the same
    CALL_READ,         // the same; for region 0 it gives the bytes
    CALL_SUB_GROUP,    // a dispatch; gives the size
    CALL_LAUNCH,       // a dispatch, and whether it makes an event
    CALL_FINISH,
    CALL_RERUN, // whether it begins
    CALL_RENEW, // build
    CALL_RESET,
    CALL_SAVE, // gives a program for each build: empty, unless it may be cached
    CALL_END,  // unloads the task
} Call;

// What a slot holds in place of a worker's kernel, memory or event.
typedef struct Handle {
    int64_t number;
} Handle;

// Both ends are the same program, so a struct without pointers travels as its bytes.
#define CALLS_PUT_STRUCT(body, value)                                                              \
    message_put_str(body, (Str){(const char *)(value), sizeof(*(value))})
#define CALLS_TAKE_STRUCT(message, value) calls_take_bytes(message, value, sizeof(*(value)))
void calls_take_bytes(Message *message, void *to, size_t size);
// A Handle, or NULL.
void calls_put_handle(Buf *body, const void *handle);
// Its kernel, memory and events are Handles.
void calls_put_dispatch(Buf *body, const Dispatch *dispatch);

// The worker's side: the objects that the numbers refer to. To initialise it, zero it and set the
// session.
typedef struct Callee {
    Session *session;
    Arena arena; // released at each reset
    VEC(RuntimeMemory *) memory;
    VEC(RuntimeEvent *) events;
    VEC(char *) regions;
    double locking_seconds; // not reported yet; they count as copying
} Callee;

// Makes the message's calls, and appends what they give. Adds to `device_seconds` the time of those
// that copy, launch or wait for the device.
Ending calls_make(Callee *callee, Message *calls, Buf *given, double *device_seconds);
