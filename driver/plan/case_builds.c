#include "plan/case_builds.h"

static DeviceResult unsupported(const char *reason) {
    return (DeviceResult){.verdict = verdict_of((Judgement){ENDED_UNSUPPORTED}), .reason = reason};
}

CaseSource *case_source_new(Arena *arena, Test *test) {
    CaseSource *source = ARENA_NEW(arena, CaseSource);
    source->test = test;
    return source;
}

void case_source_add_build(Arena *arena, CaseSource *source, const char *kind, Tests cases,
                           const DeviceResult *result) {
    CaseBuild build = {kind};
    build.instead = cases.count ? unsupported("the build for this device has no such case")
                                : device_result_copy(arena, result);
    VEC_EACH (test, &cases)
        map_put(arena, &build.names, str_of((*test)->test_case->name), *test);
    VEC_PUSH(arena, &source->builds, build);
}

const CaseBuild *case_build_for(const Test *test, const Device *device) {
    const CaseSource *source = test->test_case ? test->test_case->source : NULL;
    if (!source)
        return NULL;
    VEC_EACH (build, &source->builds)
        if (!build->kind || (device && strcmp(build->kind, device->kind) == 0))
            return build;
    return NULL;
}

bool case_is_missing(const Test *test, const Device *device, DeviceResult *result) {
    if (!test->test_case || !test->test_case->source)
        return false;
    const CaseBuild *build = case_build_for(test, device);
    *result = build ? build->instead : unsupported("its file was not built for this device");
    return !build || !map_get(&build->names, str_of(test->test_case->name));
}
