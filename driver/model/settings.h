// A folder's configuration as a list of named hashes, used to tell what has changed since a result
// was made. Each name is worded to be followed by "has changed".
#pragma once

#include "model/config.h"

typedef struct Setting {
    const char *name;
    Hash state;
    const char *feature; // for one that is probed only when a test asks about it; else NULL
} Setting;
typedef VEC(Setting) SettingList;

// The most specific settings come first. This probes nothing, and leaves the states of probed
// features zero.
SettingList settings_of(Arena *arena, const Config *config);
// Hashes only the lines of the config files, so it is the same in every checkout of one commit.
Hash settings_text_hash(const Config *config);
// Probes the feature, if the setting is one.
Hash setting_state(const Setting *setting, const Config *config);
// Those features that have been probed so far, with their states.
SettingList settings_probed(Arena *arena, const Config *config);
