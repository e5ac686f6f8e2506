// The tables of config/tables/: what follows from a device's answers, and every feature's name.
#pragma once

#include "backend/facts.h"

// The architecture whose `ip` is this text, or NULL.
const char *feature_tables_intel_architecture(Arena *arena, const char *ip);
// The `ip` of the GPU with this PCI device ID, or NULL. Only those that old drivers run are known.
const char *feature_tables_intel_ip(Arena *arena, uint32_t device_id);
// Adds what the table has on an architecture: its family and its register file sizes.
void feature_tables_describe_architecture(Facts facts, const char *name);
// Turns properties into feature values, then applies the rules in order. SYCL's devices get no
// aspect here.
void feature_tables_infer(Facts facts);
// See inventory_vocabulary.
void feature_tables_vocabulary(Arena *arena, Words *names, Words *prefixes);
