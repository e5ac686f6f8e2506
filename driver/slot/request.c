#include "slot/request.h"

#include "compile/described.h"
#include "worker/questions.h"

void launcher_put_request(Buf *body, const LaunchRequest *request) {
    message_put_name(body, request->path);
    message_put_name(body, request->format);
    message_put_name(body, request->source);
    described_put(body, request->compilers);
    protocol_put_device(body, request->device);
    message_put_name(body, request->scratch);
    message_put_int(body, request->must_check);
    message_put_int(body, request->is_strict);
    message_put_int(body, request->mode);
    message_put_name(body, request->artifact);
}

LaunchRequest launcher_take_request(Arena *arena, Message *message) {
    LaunchRequest request = {.path = message_take_name(message)};
    request.format = message_take_name(message);
    request.source = message_take_name(message);
    request.compilers = described_take(arena, message);
    request.device = protocol_take_device(arena, message);
    request.scratch = message_take_name(message);
    request.must_check = message_take_int(message);
    request.is_strict = message_take_int(message);
    request.mode = (RunMode)message_take_int(message);
    request.artifact = message_take_name(message);
    return request;
}
