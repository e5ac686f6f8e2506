#include "launch/model.h"

bool directive_takes(const Directive *directive, size_t buffer) {
    if (directive->kind != DIRECTIVE_LAUNCH)
        return false;
    VEC_EACH (operand, &directive->launch.operands) {
        if (operand->kind == OPERAND_BUFFER && operand->buffer == buffer)
            return true;
    }
    return false;
}
