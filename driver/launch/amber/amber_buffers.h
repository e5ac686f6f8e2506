// AmberScript's BUFFER and IMAGE. Either is plain memory, until a pipeline binds it as an image.
#pragma once

#include "launch/amber/amber_types.h"

typedef struct AmberBuffer {
    const char *name;
    BufferPlan *plan; // complete after amber_declare_buffers
    AmberFormat format;
    size_t count;     // of elements
    ImageShape shape; // each size is 1 unless it was given
    size_t mip_levels;
    const BufferPlan *texels; // the image that lies over it, or NULL
    // How the script uses it.
    bool is_memory, is_image, is_on_host;
} AmberBuffer;

// Each comes after its keyword.
bool amber_read_buffer(AmberReader *reader);
bool amber_read_image(AmberReader *reader);
// Takes a buffer's name. NULL after a diagnostic.
AmberBuffer *amber_find_buffer(AmberReader *reader);
// Notes that a pipeline binds it in this way, and gives the place of what is bound.
bool amber_use_buffer(AmberReader *reader, AmberBuffer *buffer, ResourceKind kind, size_t *place);
// At the end of the script: adds a declaration for each buffer that is used.
bool amber_declare_buffers(AmberReader *reader, Section *section);
