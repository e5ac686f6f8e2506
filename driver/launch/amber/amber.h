// The compute pipelines of AmberScript, read into the model of a launch script.
#pragma once

#include "launch/model.h"

extern const ScriptFormat amber_format;
