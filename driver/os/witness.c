#include "os/witness.h"

static const Witness *listener;

const Witness *witness_set(const Witness *witness) {
    const Witness *before = listener;
    listener = witness;
    return before;
}

void witness_path(const char *path, Contact contact) {
    const Witness *witness = listener;
    if (!witness)
        return;
    listener = NULL;
    witness->path(path, contact);
    listener = witness;
}

void witness_command(Words argv, const char *cwd) {
    const Witness *witness = listener;
    if (!witness || !witness->command)
        return;
    listener = NULL;
    witness->command(argv, cwd);
    listener = witness;
}

void witness_assignment(const char *assignment, const char *cwd) {
    witness_command(WORDS("env", assignment), cwd);
}
