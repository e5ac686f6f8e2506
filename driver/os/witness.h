// Reports the files that this process reads and the programs that it starts to one listener, which
// is cache/evidence.c. os/ does the reporting, so no builtin has to.
#pragma once

#include "base/words.h"

typedef enum Contact { CONTACT_LOOK, CONTACT_READ, CONTACT_LIST, CONTACT_RUN } Contact;

// Each is called before the file is used or the command starts. A NULL `cwd` is this process's.
typedef struct Witness {
    void (*path)(const char *path, Contact contact);
    void (*command)(Words argv, const char *cwd);
} Witness;

// Sets the listener, or with NULL none, and returns the previous one.
const Witness *witness_set(const Witness *witness);
// The listener's own use of files during these calls is not reported.
void witness_path(const char *path, Contact contact);
void witness_command(Words argv, const char *cwd);
// Tells of a NAME=value that later commands get, as the command `env NAME=value`.
void witness_assignment(const char *assignment, const char *cwd);
