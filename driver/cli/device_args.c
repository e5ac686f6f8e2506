#include "cli/option_tables.h"
#include "device/inventory.h"

const Arg device_args[] = {
    {"--device", ARG_LIST, offsetof(DeviceOptions, selectors), "SEL",
     "only these devices: opencl, opencl:cpu, cuda:0, gpu, a UUID or a PCI address; repeatable. "
     "One that matches nothing is exit 3"},
    {"--device-has", ARG_LIST, offsetof(DeviceOptions, conditions), "EXPR",
     "only devices for which the feature expression holds; none left is exit 3"},
    {"--profile", ARG_LIST, offsetof(DeviceOptions, profiles), "NAME_OR_FILE",
     "recorded devices in place of real ones: h200, pvc, dg2, gfx1250, or a file from "
     "`gpulit devices --yaml`; repeatable"},
    {0},
};
