#include "worker/questions.h"

static const size_t device_names[] = {
    offsetof(Device, id),        offsetof(Device, backend), offsetof(Device, type),
    offsetof(Device, name),      offsetof(Device, kind),    offsetof(Device, driver),
    offsetof(Device, uuid),      offsetof(Device, pci),     offsetof(Device, caveat),
    offsetof(Device, simulator),
};

static void put_texts(Buf *body, const Map *map) {
    VEC_EACH (entry, &map->entries) {
        if (entry->value) {
            message_put_str(body, entry->key);
            message_put_str(body, str_of(entry->value));
        }
    }
    message_put_str(body, STR(""));
}

static void take_texts(Arena *arena, Message *message, Map *map) {
    for (Str key; (key = message_take_str(message)).len;)
        map_put(arena, map, key, (void *)message_take_str(message).ptr);
}

void protocol_put_device(Buf *body, const Device *device) {
    for (size_t i = 0; i < COUNT_OF(device_names); i++)
        message_put_name(body, *(const char *const *)((const char *)device + device_names[i]));
    message_put_int(body, device->ordinal);
    message_put_int(body, device->recorded);
    message_put_int(body, device->takes_many_contexts);
    message_put_int(body, device->takes_one_process);
    message_put_words(body, device->pin);
    VEC_EACH (entry, &device->features.names.entries) {
        const Feature *feature = entry->value;
        if (feature && !feature->probe && feature->present)
            message_put_str(body, entry->key);
    }
    message_put_str(body, STR(""));
    put_texts(body, &device->features.values);
    put_texts(body, &device->properties);
}

Device *protocol_take_device(Arena *arena, Message *message) {
    Device *device = ARENA_NEW(arena, Device);
    for (size_t i = 0; i < COUNT_OF(device_names); i++)
        *(const char **)((char *)device + device_names[i]) = message_take_name(message);
    device->ordinal = (int)message_take_int(message);
    device->recorded = message_take_int(message);
    device->takes_many_contexts = message_take_int(message);
    device->takes_one_process = message_take_int(message);
    device->pin = message_take_words(arena, message);
    for (Str name; (name = message_take_str(message)).len;)
        features_add(arena, &device->features, name.ptr);
    take_texts(arena, message, &device->features.values);
    take_texts(arena, message, &device->properties);
    return device;
}

Devices protocol_take_devices(Arena *arena, Message *message) {
    Devices devices = {0};
    for (int64_t left = message_take_int(message); left > 0 && !message->broken; left--) {
        Device *device = protocol_take_device(arena, message);
        if (!message->broken)
            VEC_PUSH(arena, &devices, device);
    }
    return devices;
}

void protocol_put_diag(Buf *body, const Diag *diag) {
    message_put_str(body, buf_str(&diag->text));
    message_put_int(body, diag->first_error_line);
    message_put_int(body, diag->errors);
    message_put_int(body, diag->warnings);
}

Diag protocol_take_diag(Message *message) {
    Diag diag = {0};
    buf_add(&diag.text, message_take_str(message));
    diag.first_error_line = (int)message_take_int(message);
    diag.errors = (int)message_take_int(message);
    diag.warnings = (int)message_take_int(message);
    return diag;
}
