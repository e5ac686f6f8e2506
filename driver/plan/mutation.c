#include "plan/mutation.h"

#include "base/bounds.h"
#include "os/file.h"

void change_put(Buf *body, const Change *change) {
    message_put_hash(body, change->source);
    message_put_int(body, (int64_t)change->offset);
    message_put_str(body, change->from);
    message_put_str(body, change->to);
}

static Change take_change(Message *message) {
    Change change = {message_take_hash(message)};
    change.offset = (size_t)message_take_int(message);
    change.from = message_take_str(message);
    change.to = message_take_str(message);
    return change;
}

bool change_equals(const Change *a, const Change *b) {
    return a->offset == b->offset && hash_eq(a->source, b->source) && str_eq(a->from, b->from) &&
           str_eq(a->to, b->to);
}

void launch_mutation_put(Buf *body, const LaunchMutation *mutation) {
    message_put_int(body, mutation->is_on);
    message_put_int(body, mutation->is_survey);
    message_put_int(body, mutation->wants_code);
    message_put_int(body, mutation->options.operators);
    message_put_int(body, mutation->options.most_on_gpu);
    message_put_name(body, mutation->options.folder);
    message_put_int(body, mutation->iterations);
    change_put(body, &mutation->change);
    message_put_name(body, mutation->mirrors);
}

LaunchMutation launch_mutation_take(Message *message) {
    LaunchMutation mutation = {message_take_int(message)};
    mutation.is_survey = message_take_int(message);
    mutation.wants_code = message_take_int(message);
    mutation.options.operators = (OperatorSet)message_take_int(message);
    mutation.options.most_on_gpu = (MutantRisk)message_take_int(message);
    mutation.options.folder = message_take_name(message);
    mutation.iterations = (uint32_t)message_take_int(message);
    mutation.change = take_change(message);
    mutation.mirrors = message_take_name(message);
    return mutation;
}

MutantInput mutant_input_read(const char *path) {
    Arena scratch = {0};
    Str text;
    MutantInput input = {path};
    if (file_read(&scratch, path, MAX_SOURCE_BYTES, &text, NULL))
        input.text = hash_of(text);
    arena_release(&scratch);
    return input;
}

void mutant_survey_put(Buf *body, const MutantSurvey *survey) {
    message_put_int(body, (int64_t)survey->candidates.count);
    VEC_EACH (candidate, &survey->candidates) {
        change_put(body, &candidate->change);
        message_put_int(body, candidate->kind);
        message_put_int(body, (int64_t)candidate->file);
        message_put_int(body, candidate->line);
        message_put_int(body, candidate->column);
    }
    message_put_int(body, (int64_t)survey->files.count);
    VEC_EACH (file, &survey->files) {
        message_put_name(body, file->path);
        message_put_str(body, file->text);
    }
    message_put_int(body, (int64_t)survey->inputs.count);
    VEC_EACH (input, &survey->inputs) {
        message_put_name(body, input->path);
        message_put_hash(body, input->text);
    }
    message_put_int(body, (int64_t)survey->codes.count);
    VEC_EACH (code, &survey->codes)
        message_put_hash(body, *code);
    message_put_int(body, (int64_t)survey->launches.count);
    VEC_EACH (launch, &survey->launches)
        message_put_int(body, *launch);
    message_put_int(body, (int64_t)survey->withheld.count);
    VEC_EACH (withheld, &survey->withheld) {
        change_put(body, &withheld->change);
        message_put_int(body, withheld->risk);
    }
    message_put_name(body, survey->reason);
    message_put_int(body, survey->is_faulty);
    message_put_words(body, survey->first_build);
    message_put_int(body, survey->iterations);
    message_put_real(body, survey->seconds);
}

static Candidate take_candidate(Message *message) {
    Candidate candidate = {take_change(message)};
    candidate.kind = (MutationOperator)message_take_int(message);
    candidate.file = (size_t)message_take_int(message);
    candidate.line = (int)message_take_int(message);
    candidate.column = (int)message_take_int(message);
    return candidate;
}

MutantSurvey mutant_survey_take(Arena *arena, Message *message) {
    MutantSurvey survey = {0};
    for (int64_t left = message_take_int(message); left > 0 && !message->broken; left--)
        VEC_PUSH(arena, &survey.candidates, take_candidate(message));
    for (int64_t left = message_take_int(message); left > 0 && !message->broken; left--) {
        CandidateFile file = {message_take_name(message)};
        file.text = message_take_str(message);
        VEC_PUSH(arena, &survey.files, file);
    }
    for (int64_t left = message_take_int(message); left > 0 && !message->broken; left--) {
        MutantInput input = {message_take_name(message)};
        input.text = message_take_hash(message);
        VEC_PUSH(arena, &survey.inputs, input);
    }
    for (int64_t left = message_take_int(message); left > 0 && !message->broken; left--)
        VEC_PUSH(arena, &survey.codes, message_take_hash(message));
    for (int64_t left = message_take_int(message); left > 0 && !message->broken; left--)
        VEC_PUSH(arena, &survey.launches, (int)message_take_int(message));
    for (int64_t left = message_take_int(message); left > 0 && !message->broken; left--) {
        WithheldChange withheld = {take_change(message)};
        withheld.risk = (MutantRisk)message_take_int(message);
        VEC_PUSH(arena, &survey.withheld, withheld);
    }
    survey.reason = message_take_name(message);
    survey.is_faulty = message_take_int(message);
    survey.first_build = message_take_words(arena, message);
    survey.iterations = (uint32_t)message_take_int(message);
    survey.seconds = message_take_real(message);
    return survey;
}
