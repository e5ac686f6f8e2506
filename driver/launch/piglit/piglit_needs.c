#include "launch/piglit/piglit_needs.h"

#include <math.h>
#include <regex.h>

// The OpenCL C version that the test is built for, times ten; 0 if the device does not say.
static int64_t language_version(const PiglitNeeds *needs, const Device *device) {
    double stated = 0;
    if (!str_to_real(str_of(device_property(device, "opencl_c_version")), &stated))
        return 0;
    int64_t version = llround(stated * 10);
    return needs->version_max && version > needs->version_max ? needs->version_max : version;
}

// piglit's patterns are POSIX extended ones, in which `[\d]` is a backslash or a d.
static bool search(Clause pattern, const char *text, bool *found, Diag *diag) {
    regex_t regex;
    *found = true;
    if (!pattern.text.len)
        return true;
    if (regcomp(&regex, pattern.text.ptr, REG_EXTENDED | REG_NOSUB) != 0)
        return diag_error(diag, pattern.loc, "'%s' is not a regular expression", pattern.text.ptr);
    *found = regexec(&regex, text ? text : "", 0, NULL, 0) == 0;
    regfree(&regex);
    return true;
}

static const char *missing_extension(Arena *arena, const PiglitNeeds *needs, const Device *device) {
    VEC_EACH (name, &needs->device_extensions) {
        if (!features_has(&device->features, str_of(*name)))
            return str_printf(arena, "require_device_extensions: %s is missing", *name);
    }
    Words offered =
        words_split(arena, str_of(device_property(device, "platform_extensions")), ", ");
    VEC_EACH (name, &needs->platform_extensions) {
        if (!words_has(offered, *name))
            return str_printf(arena, "require_platform_extensions: %s is missing", *name);
    }
    return NULL;
}

Ending piglit_admit(Arena *arena, const LaunchScript *script, const Device *device,
                    const char **reason, Diag *diag) {
    const PiglitNeeds *needs = script->details;
    bool platform_matches = false, device_matches = false;
    if (!search(needs->platform_regex, device_property(device, "platform"), &platform_matches,
                diag) ||
        !search(needs->device_regex, device->name, &device_matches, diag))
        return ENDED_MALFORMED;
    int64_t version = language_version(needs, device);
    const char *why = NULL;
    if (needs->unsupported)
        why = str_printf(arena, "gpulit does not support piglit's %s", needs->unsupported);
    else if (!platform_matches)
        why =
            str_printf(arena, "platform_regex: %s does not match", needs->platform_regex.text.ptr);
    else if (!device_matches)
        why = str_printf(arena, "device_regex: %s does not match", needs->device_regex.text.ptr);
    else if (version && version < needs->version_min)
        why = str_printf(arena, "clc_version_min: %d is above the device's %d",
                         (int)needs->version_min, (int)version);
    else if (needs->images && !features_has(&device->features, STR("images")))
        why = "need_image_support: the device has no images";
    else
        why = missing_extension(arena, needs, device);
    if (why)
        *reason = why;
    return why ? ENDED_SELF_SKIPPED : ENDED_PASSED;
}

void piglit_adjust_build(Arena *arena, const LaunchScript *script, const Device *device,
                         KernelBuild *build) {
    const PiglitNeeds *needs = script->details;
    int version = (int)language_version(needs, device);
    // OpenCL C 1.0 has no -cl-std.
    bool names_version = version <= 10;
    VEC_EACH (option, &needs->options) {
        names_version |= str_has(str_of(*option), STR("-cl-std"));
        VEC_PUSH(arena, &build->options, *option);
    }
    if (!names_version)
        VEC_PUSH(arena, &build->options,
                 str_printf(arena, "-cl-std=CL%d.%d", version / 10, version % 10));
    if (script->required_kernel.text.len)
        VEC_PUSH(arena, &build->kernels, script->required_kernel.text.ptr);
    build->must_fail = needs->build_fails;
}
