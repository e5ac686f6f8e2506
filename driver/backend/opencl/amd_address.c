#include "backend/opencl/amd_address.h"

#include "backend/facts.h"
#include "backend/opencl/hsa_api.h"
#include "os/library.h"

typedef struct Search {
    HsaApi hsa;
    uint32_t location;
    int64_t index; // among the GPUs, or -1

    int64_t gpus, matches;
    uint32_t domain;
    bool is_at_index;
} Search;

static HsaResult consider(HsaAgent agent, void *context) {
    Search *search = context;
    uint32_t type = 0, location = 0, domain = 0;
    if (search->hsa.agent_get_info(agent, HSA_QUERY_TYPE, &type) || type != HSA_TYPE_GPU)
        return 0;
    int64_t index = search->gpus++;
    if (search->is_at_index || search->hsa.agent_get_info(agent, HSA_QUERY_LOCATION, &location) ||
        location != search->location ||
        search->hsa.agent_get_info(agent, HSA_QUERY_DOMAIN, &domain))
        return 0;
    search->matches++;
    search->domain = domain;
    search->is_at_index = index == search->index;
    return 0;
}

// Cards may differ only in their domain, and then the index tells them apart. The index is not
// always right, since OpenCL leaves out the GPUs that it does not support.
static bool find_domain(Search *search) {
    static const LibrarySymbol symbols[] = {
#define X(name, parameters) {"hsa_" #name, offsetof(HsaApi, name), false},
        HSA_FUNCTIONS(X)
#undef X
            {0}};
    Diag unheard = {0};
    Loaded loaded = library_load(HSA_LIBRARY, symbols, &search->hsa, &unheard);
    diag_release(&unheard);
    return loaded == LOADED && !search->hsa.iterate_agents(consider, search) &&
           (search->is_at_index || search->matches == 1);
}

// cl_device_topology_amd is a 32-bit type, 17 unused bytes, and the bus, the slot and the function.
const char *amd_address(Arena *arena, Str topology, const char *index) {
    enum { SIZE = 24, TYPE_PCIE = 1 };
    const unsigned char *bytes = (const unsigned char *)topology.ptr;
    if (topology.len != SIZE || *(const uint32_t *)bytes != TYPE_PCIE)
        return NULL;
    unsigned bus = bytes[21], slot = bytes[22], function = bytes[23];
    Search search = {.location = bus << 8 | slot << 3 | function};
    if (!str_to_int(str_of(index), &search.index))
        search.index = -1;
    return find_domain(&search) ? facts_pci_text(arena, search.domain, bus, slot, function) : NULL;
}
