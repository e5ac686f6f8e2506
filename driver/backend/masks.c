#include "backend/masks.h"

void pin_set(Arena *arena, Device *device, const char *name, const char *value) {
    VEC_PUSH(arena, &device->pin, str_printf(arena, "%s=%s", name, value));
}

const char *pin_mask_entry(Arena *arena, const char *mask, int position) {
    Words entries = words_split(arena, str_of(mask), ",");
    return (size_t)position < entries.count ? entries.items[position]
                                            : str_printf(arena, "%d", position);
}

void pin_nvidia(Arena *arena, Device *device, int position, Env inherited) {
    const char *family = strstr(device->name, " MIG ") ? "MIG" : "GPU";
    pin_set(arena, device, NVIDIA_MASK,
            device->uuid ? str_printf(arena, "%s-%s", family, device->uuid)
                         : pin_mask_entry(arena, env_get(inherited, NVIDIA_MASK), position));
}

// The card of an entry such as `1` or `1.0`; -1 if it names none.
static int64_t card_of(const char *entry) {
    Str card, tile;
    int64_t number;
    str_cut(str_of(entry), '.', &card, &tile);
    return str_to_int(card, &number) ? number : -1;
}

static int64_t next_card(Words entries, int64_t after) {
    int64_t next = -1;
    VEC_EACH (entry, &entries) {
        int64_t card = card_of(*entry);
        if (card > after && (next < 0 || card < next))
            next = card;
    }
    return next;
}

// Intel's driver shows cards in its own order, whatever the mask's, and the tiles of a card as one.
void pin_intel(Arena *arena, Device *device, int position, Env inherited) {
    Words entries = words_split(arena, str_of(env_get(inherited, INTEL_MASK)), ","), own = {0};
    int64_t card = next_card(entries, -1);
    for (int i = 0; i < position && card >= 0; i++)
        card = next_card(entries, card);
    VEC_EACH (entry, &entries)
        if (card >= 0 && card_of(*entry) == card)
            VEC_PUSH(arena, &own, *entry);
    pin_set(arena, device, INTEL_MASK,
            own.count ? words_join(arena, own, ",") : str_printf(arena, "%d", position));
}
