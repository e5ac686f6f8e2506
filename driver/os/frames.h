// A file that several processes add messages to. Each frame is one text field of os/message.h, and
// one write adds a whole frame, so that those of different processes do not mix.
#pragma once

#include "os/message.h"

// Releases the body, and closes the descriptor. False with errno, also if `fd` is -1.
bool frame_write(int fd, Buf *body);
// The same at the end of a file that exists.
bool frame_append(const char *path, Buf *body);
// False at the end, and at a frame that is still being written.
bool frame_take(Str *rest, Message *frame);
// Makes a file from a template that ends in XXXXXX, and has it removed with the arena. Gives its
// descriptor, or -1.
int frames_create(Arena *arena, char *path);
