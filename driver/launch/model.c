#include "launch/model.h"

static bool has_operand(const Directive *directive, size_t buffer, bool is_that_one) {
    if (directive->kind != DIRECTIVE_LAUNCH)
        return false;
    VEC_EACH (operand, &directive->launch.operands) {
        if (operand->kind == OPERAND_BUFFER && (operand->buffer == buffer) == is_that_one)
            return true;
    }
    return false;
}

bool directive_takes(const Directive *directive, size_t buffer) {
    return has_operand(directive, buffer, true);
}

bool directive_takes_another(const Directive *directive, size_t buffer) {
    return has_operand(directive, buffer, false);
}
