#include "plan/case_builds.h"

const CaseBuild *case_build_for(const Test *test, const Device *device) {
    const CaseSource *source = test->test_case ? test->test_case->source : NULL;
    if (!source)
        return NULL;
    VEC_EACH (build, &source->builds)
        if (!build->kind || (device && strcmp(build->kind, device->kind) == 0))
            return build;
    return NULL;
}

const DeviceResult *cases_obstacle(const Test *test, const Device *device) {
    static const DeviceResult not_built = {.verdict = VERDICT_UNSUPPORTED,
                                           .reason = "its file was not built for this device"};
    if (!test->test_case || !test->test_case->source)
        return NULL;
    const CaseBuild *build = case_build_for(test, device);
    if (!build)
        return &not_built;
    return map_get(&build->names, str_of(test->test_case->name)) ? NULL : &build->instead;
}
