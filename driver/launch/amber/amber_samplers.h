// AmberScript's SAMPLER, as far as the launch model's samplers can stand for it.
#pragma once

#include "launch/amber/amber_reader.h"

// After SAMPLER.
bool amber_read_sampler(AmberReader *reader);
// Takes a sampler's name, for a pipeline that binds it.
bool amber_use_sampler(AmberReader *reader, SamplerShape *shape);
// At the end of the script, when it is known which axes the sampled images have.
bool amber_check_samplers(AmberReader *reader);
