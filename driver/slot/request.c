#include "slot/request.h"

#include "compile/described.h"
#include "worker/questions.h"

static void put_script_options(Buf *body, const ScriptOptions *options) {
    message_put_words(body, options->with);
    message_put_int(body, options->with_may_miss);
    message_put_name(body, options->save_folder);
    message_put_int(body, options->update_golden);
    message_put_int(body, options->stops_at_failure);
    message_put_name(body, options->reference_folder);
    message_put_int(body, options->keeps_references);
    message_put_words(body, options->files);
}

static ScriptOptions take_script_options(Arena *arena, Message *message) {
    ScriptOptions options = {.with = message_take_words(arena, message)};
    options.with_may_miss = message_take_int(message);
    options.save_folder = message_take_name(message);
    options.update_golden = message_take_int(message);
    options.stops_at_failure = message_take_int(message);
    options.reference_folder = message_take_name(message);
    options.keeps_references = message_take_int(message);
    options.files = message_take_words(arena, message);
    return options;
}

void launcher_put_request(Buf *body, const LaunchRequest *request) {
    message_put_name(body, request->path);
    message_put_name(body, request->format);
    message_put_name(body, request->source);
    described_put(body, request->compilers);
    put_script_options(body, &request->script_options);
    launch_mutation_put(body, &request->mutation);
    protocol_put_device(body, request->device);
    message_put_name(body, request->scratch);
    message_put_int(body, request->must_check);
    message_put_int(body, request->is_strict);
    message_put_int(body, request->sanitize);
    message_put_int(body, request->mode);
    message_put_name(body, request->artifact);
}

LaunchRequest launcher_take_request(Arena *arena, Message *message) {
    LaunchRequest request = {.path = message_take_name(message)};
    request.format = message_take_name(message);
    request.source = message_take_name(message);
    request.compilers = described_take(arena, message);
    request.script_options = take_script_options(arena, message);
    request.mutation = launch_mutation_take(message);
    request.device = protocol_take_device(arena, message);
    request.scratch = message_take_name(message);
    request.must_check = message_take_int(message);
    request.is_strict = message_take_int(message);
    request.sanitize = (Sanitize)message_take_int(message);
    request.mode = (RunMode)message_take_int(message);
    request.artifact = message_take_name(message);
    return request;
}
