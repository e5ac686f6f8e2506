#include "device/inventory.h"

#include "backend/feature_tables.h"
#include "backend/registry.h"
#include "device/outage.h"
#include "device/profile.h"
#include "script/lint.h"

#include <strings.h>

typedef struct Probed {
    Words backends;
    Survey found;
} Probed;

typedef struct InventoryState {
    Devices profiled; // of --profile
    Probed real, simulated;
    Devices offered; // to the selectors, by any suite
    Map offers;      // from what a ListerRequest chooses to its Offer
} InventoryState;

static bool is_text(const char *field, Str text) {
    return field && strlen(field) == text.len && strncasecmp(field, text.ptr, text.len) == 0;
}

bool inventory_matches(const Device *device, const char *selector) {
    Str text = str_of(selector), uuid = text, backend, which;
    if (!str_skip(&uuid, STR("GPU-")))
        str_skip(&uuid, STR("MIG-"));
    if (is_text(device->uuid, uuid) || is_text(device->pci, text) || is_text(device->type, text) ||
        is_text(device->id, text) || is_text(device->kind, text))
        return true;
    bool narrowed = str_cut(text, ':', &backend, &which);
    int64_t ordinal;
    return is_text(device->backend, backend) &&
           (!narrowed || is_text(device->type, which) ||
            (str_to_int(which, &ordinal) && ordinal == device->ordinal));
}

static bool any_matches(Devices devices, const char *selector) {
    VEC_EACH (device, &devices)
        if (inventory_matches(*device, selector))
            return true;
    return false;
}

static bool is_named(const Inventory *inventory, Device *device) {
    const Words *selectors = &inventory->options->selectors;
    VEC_EACH (selector, selectors)
        if (inventory_matches(device, *selector))
            return true;
    return !selectors->count;
}

// Whether a selector could name a device of this back end. If not, it need not be probed.
static bool may_be_named(const Inventory *inventory, const char *backend) {
    const Words *selectors = &inventory->options->selectors;
    Words backends = backend_names(inventory->arena);
    VEC_EACH (selector, selectors) {
        Str head, rest;
        str_cut(str_of(*selector), ':', &head, &rest);
        if (str_is(head, backend) || !words_has_str(backends, head))
            return true;
    }
    return !selectors->count;
}

static bool holds(Arena *arena, const char *condition, const Device *device, bool *value,
                  Diag *diag) {
    FeatureView view = {.device = device ? &device->features : NULL};
    return expr_evaluate(arena, (Clause){str_of(condition), NOWHERE}, view, value, diag);
}

static bool start(Inventory *inventory, Diag *diag) {
    if (inventory->state)
        return true;
    Arena *arena = inventory->arena;
    inventory->state = ARENA_NEW(arena, InventoryState);
    VEC_EACH (condition, &inventory->options->conditions) {
        bool value;
        if (!holds(arena, *condition, NULL, &value, diag)) {
            diag_hint(diag, "in --device-has '%s'", *condition);
            return false;
        }
    }
    VEC_EACH (profile, &inventory->options->profiles)
        if (!profile_load(arena, *profile, &inventory->state->profiled, diag))
            return false;
    return true;
}

// False if it is there already.
static bool add_once(Arena *arena, Devices *devices, Device *device) {
    VEC_EACH (present, devices)
        if (*present == device)
            return false;
    VEC_PUSH(arena, devices, device);
    return true;
}

// The program that has numbered the device in its own way, or NULL.
static const char *numberer(const Device *device) {
    return device->listed_by ? device->listed_by->name : device->simulator;
}

// Beside those of another suite, such devices' IDs need telling apart.
static void separate_ids(Arena *arena, Devices devices) {
    VEC_EACH (device, &devices) {
        bool mixed = false;
        VEC_EACH (other, &devices)
            mixed |= (*other)->listed_by != (*device)->listed_by ||
                     (!(*other)->simulator && (*device)->simulator &&
                      strcmp((*other)->backend, (*device)->backend) == 0);
        if (!mixed || !numberer(*device))
            continue;
        const char *prefix = str_printf(arena, "%s-", numberer(*device));
        if (!str_starts(str_of((*device)->id), str_of(prefix)))
            (*device)->id = str_printf(arena, "%s%s", prefix, (*device)->id);
    }
}

static bool choose(Inventory *inventory, Devices offered, Devices *devices, Diag *diag) {
    Arena *arena = inventory->arena;
    VEC_EACH (device, &offered) {
        bool is_new = add_once(arena, &inventory->state->offered, *device);
        bool wanted = is_named(inventory, *device);
        if (is_new && wanted && (*device)->caveat)
            diag_warning(diag, NOWHERE, "%s (%s): %s", (*device)->id, (*device)->name,
                         (*device)->caveat);
        VEC_EACH (condition, &inventory->options->conditions)
            if (wanted && !holds(arena, *condition, *device, &wanted, diag))
                return false;
        if (wanted) {
            add_once(arena, devices, *device);
            add_once(arena, &inventory->selected, *device);
        }
    }
    separate_ids(arena, inventory->selected);
    devices_group(inventory->selected);
    return true;
}

static Probed *probed_for(const Inventory *inventory, const char *backend, Env env,
                          bool simulated) {
    const Sanitizer *sanitizer = simulated ? backend_sanitizer(backend) : NULL;
    return sanitizer && sanitizer->simulates &&
                   sanitizer_is_installed(inventory->arena, sanitizer, env)
               ? &inventory->state->simulated
               : &inventory->state->real;
}

static void survey(Inventory *inventory, Words backends, Env env, bool simulated, Diag *diag) {
    Arena *arena = inventory->arena;
    InventoryState *state = inventory->state;
    Words fresh = {0}, known = backend_names(arena);
    VEC_EACH (backend, &backends) {
        Probed *probed = probed_for(inventory, *backend, env, simulated);
        if (!words_has(known, *backend) || words_has(probed->backends, *backend) ||
            !may_be_named(inventory, *backend))
            continue;
        VEC_PUSH(arena, &probed->backends, *backend);
        if (probed == &state->simulated)
            survey_simulator(arena, *backend, env, &probed->found, diag);
        else
            VEC_PUSH(arena, &fresh, *backend);
    }
    if (fresh.count)
        survey_backends(arena, inventory->workers, fresh, env, &state->real.found, diag);
}

// Adds the outage, unless the user's selection excludes every device that it could have hidden.
static void choose_outage(const Inventory *inventory, const Outage *outage, Outages *outages) {
    Arena *arena = inventory->arena;
    bool wanted = !inventory->options->selectors.count;
    VEC_EACH (selector, &inventory->options->selectors)
        wanted |= outage_may_match(arena, outage, *selector);
    VEC_EACH (condition, &inventory->options->conditions)
        wanted &= outage_may_satisfy(arena, outage, *condition);
    if (wanted)
        VEC_PUSH(arena, outages, *outage);
}

bool inventory_find(Inventory *inventory, Words backends, Env env, bool simulated, Survey *found,
                    Diag *diag) {
    if (!start(inventory, diag))
        return false;
    bool recorded = inventory->options->profiles.count;
    if (!recorded)
        survey(inventory, backends, env, simulated, diag);
    Devices offered = {0};
    VEC_EACH (backend, &backends) {
        const Survey *probed = &probed_for(inventory, *backend, env, simulated)->found;
        const Devices *all = recorded ? &inventory->state->profiled : &probed->devices;
        VEC_EACH (device, all)
            if (strcmp((*device)->backend, *backend) == 0)
                VEC_PUSH(inventory->arena, &offered, *device);
        VEC_EACH (outage, &probed->outages)
            if (strcmp(outage->backend, *backend) == 0)
                choose_outage(inventory, outage, &found->outages);
    }
    return choose(inventory, offered, &found->devices, diag);
}

static Str offer_key(Arena *arena, const ListerRequest *request) {
    Words parts = words_copy(arena, WORDS(request->lister->name));
    VEC_EACH (name, &request->lister->choosing_settings)
        VEC_PUSH(arena, &parts, lister_setting(request, *name));
    return str_of(words_join(arena, parts, "\n"));
}

// A lister silently omits the devices of a broken driver, so probe those back ends to find out why.
static void explain_unlisted(const Inventory *inventory, Offer *offer, Env env, Diag *diag) {
    Arena *arena = inventory->arena;
    Words backends = {0};
    VEC_EACH (backend, &offer->unlisted)
        if (backend_find(*backend) && may_be_named(inventory, *backend))
            VEC_PUSH(arena, &backends, *backend);
    Survey found = {.outages = offer->outages};
    if (backends.count)
        survey_backends(arena, NULL, backends, env, &found, diag);
    offer->outages = found.outages;
}

// The one probed device that is the listed one, or NULL if there are none or several. The CPU
// devices of one API may all report the same UUID.
static const Device *only_view(Devices probed, const Device *listed) {
    const Device *view = NULL;
    VEC_EACH (each, &probed) {
        if (!listed->uuid || !str_is(str_of((*each)->uuid), listed->uuid) ||
            strcmp((*each)->backend, listed->backend) != 0 ||
            strcmp((*each)->type, listed->type) != 0)
            continue;
        if (view)
            return NULL;
        view = *each;
    }
    return view;
}

// Adds what our own probes know of the chosen cards, which is more than a lister tells. A probe
// that fails here loses no device, so it is only a warning.
static void add_probed_facts(const Inventory *inventory, const DeviceLister *lister, Devices chosen,
                             Env env, Diag *diag) {
    Arena *arena = inventory->arena;
    Words backends = {0};
    VEC_EACH (device, &chosen)
        if ((*device)->uuid && !(*device)->recorded && backend_find((*device)->backend) &&
            may_be_named(inventory, (*device)->backend))
            words_add_once(arena, &backends, (*device)->backend);
    Survey found = {0};
    if (backends.count)
        survey_backends(arena, NULL, backends, env, &found, diag);
    VEC_EACH (outage, &found.outages)
        diag_hint(diag, "%s's %s devices stay, but may lack values such as local-mem", lister->name,
                  outage->backend);
    VEC_EACH (device, &chosen) {
        const Device *view = only_view(found.devices, *device);
        if (view)
            lister->adopt(arena, *device, view);
    }
}

bool inventory_find_listed(Inventory *inventory, const ListerRequest *request, Env env,
                           Survey *found, Features *host, Diag *diag) {
    if (!start(inventory, diag))
        return false;
    Arena *arena = inventory->arena;
    InventoryState *state = inventory->state;
    Str key = offer_key(arena, request);
    Offer *offer = map_get(&state->offers, key);
    if (!offer) {
        const Devices *recorded = inventory->options->profiles.count ? &state->profiled : NULL;
        offer = ARENA_NEW(arena, Offer);
        if (!request->lister->offer(arena, request, recorded, env, offer, diag))
            return false;
        explain_unlisted(inventory, offer, env, diag);
        add_probed_facts(inventory, request->lister, offer->chosen, env, diag);
        map_put(arena, &state->offers, key, offer);
    }
    VEC_EACH (outage, &offer->outages)
        choose_outage(inventory, outage, &found->outages);
    if (!choose(inventory, offer->chosen, &found->devices, diag))
        return false;
    request->lister->summarize(arena, request, offer->listed, found->devices, host);
    return true;
}

static void hint_devices(Devices offered, Diag *diag) {
    VEC_EACH (device, &offered)
        diag_hint(diag, "there is %s, a %s: %s", (*device)->id, (*device)->type, (*device)->name);
}

static const char *advice_for(const char *name) {
    const Backend *backend = backend_find(name);
    return backend ? backend->advice : NULL;
}

static void explain_selector(Arena *arena, const char *selector, Devices offered, Diag *diag) {
    diag_report_error(diag, NOWHERE, "--device %s matches no device", selector);
    hint_devices(offered, diag);
    Str head, rest;
    str_cut(str_of(selector), ':', &head, &rest);
    const char *backend = str_dup(arena, head), *advice = advice_for(backend);
    const char *nearest = words_nearest(backend_names(arena), head);
    if (advice && !any_matches(offered, backend))
        diag_hint(diag, "a suite has only the back ends of its `use:`; for a device, %s", advice);
    else if (!advice && nearest)
        diag_hint(diag, "did you mean '%s%s'?", nearest, selector + head.len);
}

static void explain_conditions(const Inventory *inventory, Devices offered, Diag *diag) {
    Arena *arena = inventory->arena;
    const Words *conditions = &inventory->options->conditions;
    diag_report_error(diag, NOWHERE, "no device satisfies --device-has '%s'",
                      words_join(arena, *conditions, "' and '"));
    hint_devices(offered, diag);
    diag_hint(diag, "`gpulit devices` lists each device's features");
}

bool inventory_check_selection(const Inventory *inventory, Diag *diag) {
    const InventoryState *state = inventory->state ? inventory->state : &(InventoryState){0};
    Devices offered = state->offered;
    bool complete = true;
    VEC_EACH (entry, &state->offers.entries) {
        const Offer *offer = entry->value;
        if (offer->shortfall) {
            complete = diag_error(diag, NOWHERE, "%s", offer->shortfall);
            hint_devices(offer->listed, diag);
        }
    }
    VEC_EACH (selector, &inventory->options->selectors) {
        if (!any_matches(offered, *selector)) {
            explain_selector(inventory->arena, *selector, offered, diag);
            complete = false;
        }
    }
    if (complete && inventory->options->conditions.count && !inventory->selected.count) {
        explain_conditions(inventory, offered, diag);
        complete = false;
    }
    if (inventory->options->conditions.count) {
        Vocabulary known = {0};
        inventory_vocabulary(inventory->arena, &known.names, &known.prefixes);
        lint_device_conditions(inventory->arena, inventory->options->conditions, offered, &known,
                               diag);
    }
    return complete;
}

const char *inventory_advice(Arena *arena, Words backends) {
    Words lines = {0};
    VEC_EACH (backend, &backends)
        if (advice_for(*backend))
            VEC_PUSH(arena, &lines, str_printf(arena, "%s: %s", *backend, advice_for(*backend)));
    return words_join(arena, lines, "\n  ");
}

void inventory_vocabulary(Arena *arena, Words *names, Words *prefixes) {
    feature_tables_vocabulary(arena, names, prefixes);
    Words backends = backend_names(arena);
    VEC_EACH (backend, &backends)
        if (backend_find(*backend)->list_features)
            backend_find(*backend)->list_features(arena, names);
}
