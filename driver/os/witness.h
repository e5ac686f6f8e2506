// Tells one listener of the files that this process reads and the programs that it starts, so that
// no builtin has to remember to. cache/evidence.c is that listener.
#pragma once

#include "base/words.h"

typedef enum Contact { CONTACT_LOOK, CONTACT_READ, CONTACT_LIST, CONTACT_RUN } Contact;

// Each is called before the deed. A `cwd` of NULL is this process's.
typedef struct Witness {
    void (*path)(const char *path, Contact contact);
    void (*command)(Words argv, const char *cwd);
} Witness;

// Gives the one before. With NULL, nobody listens.
const Witness *witness_set(const Witness *witness);
// What the listener does itself in these calls is not told.
void witness_path(const char *path, Contact contact);
void witness_command(Words argv, const char *cwd);
// Tells of a NAME=value that later commands get, as the command `env NAME=value`.
void witness_assignment(const char *assignment, const char *cwd);
