#include "cache/premise.h"

#include "cache/folder_print.h"

// What comes before the name. It has no padding, so equal premises have equal bytes.
typedef struct Head {
    uint32_t kind, uses;
    Hash state, times;
} Head;

Premise premise_of_input(const Input *input) {
    const Fingerprint *print = &input->print;
    Hash state = {print->shape.low ^ print->content.low, print->shape.high ^ print->content.high};
    return (Premise){PREMISE_FILE, input->path, input->uses, state, print->times};
}

Premise premise_of_folder(const char *path, const struct stat *status) {
    const FolderPrint *print = folder_print_take(path, status);
    return (Premise){PREMISE_FILE, path, USE_TREE, print->state, print->times};
}

static Premise take_again(const char *path, unsigned uses) {
    struct stat status;
    if (uses == USE_TREE && stat(path, &status) == 0 && S_ISDIR(status.st_mode))
        return premise_of_folder(path, &status);
    return premise_of_input(&(Input){path, uses, fingerprint_take(NULL, path, uses, NULL)});
}

bool premise_still_holds(const Premise *premise, bool is_copy) {
    Premise now = take_again(premise->name, premise->uses);
    return hash_eq(now.state, premise->state) && (is_copy || hash_eq(now.times, premise->times));
}

void premise_put(Buf *evidence, const Premise *premise) {
    Head head = {premise->kind, premise->uses, premise->state, premise->times};
    buf_add(evidence, (Str){(const char *)&head, sizeof(head)});
    buf_add(evidence, (Str){premise->name, strlen(premise->name) + 1});
}

bool premise_next(Str *evidence, Premise *premise) {
    Head head;
    Str name, rest;
    if (!str_cut(str_from(*evidence, sizeof(head)), '\0', &name, &rest))
        return false;
    memcpy(&head, evidence->ptr, sizeof(head));
    if (head.kind > PREMISE_UNKNOWN)
        return false;
    *premise = (Premise){(PremiseKind)head.kind, name.ptr, head.uses, head.state, head.times};
    *evidence = rest;
    return true;
}
