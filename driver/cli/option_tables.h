// Options that several commands share, each table with the struct that it fills.
#pragma once

#include "cli/args.h"

extern const Arg suite_args[];   // SuiteOptions
extern const Arg select_args[];  // SelectOptions
extern const Arg device_args[];  // DeviceOptions
extern const Arg report_args[];  // ReportOptions
extern const Arg score_args[];   // ReportOptions
extern const Arg debug_args[];   // DebugOptions
extern const Arg running_args[]; // RunRequest
extern const Arg mode_args[];    // RunRequest
