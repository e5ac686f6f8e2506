#include "mutate/kernel_operators.h"

#include "mutate/flow/intrinsics.h"
#include "mutate/plain_atomics.h"

static const char INDICES[] =
    "get_global_id get_local_id  get_local_id get_global_id  get_group_id get_local_id  "
    "get_global_size get_local_size  get_local_size get_num_groups  get_num_groups get_local_size  "
    "get_enqueued_local_size get_local_size  get_global_linear_id get_local_linear_id  "
    "get_local_linear_id get_global_linear_id  get_sub_group_local_id get_sub_group_id  "
    "get_sub_group_id get_sub_group_local_id  get_sub_group_size get_num_sub_groups  "
    "get_num_sub_groups get_sub_group_size  get_image_width get_image_height  "
    "get_image_height get_image_width  "
    "threadIdx blockIdx  blockIdx threadIdx  blockDim gridDim  gridDim blockDim  "
    "gl_GlobalInvocationID gl_LocalInvocationID  gl_LocalInvocationID gl_GlobalInvocationID  "
    "gl_WorkGroupID gl_LocalInvocationID  gl_WorkGroupSize gl_NumWorkGroups  "
    "gl_NumWorkGroups gl_WorkGroupSize  gl_LocalInvocationIndex gl_GlobalInvocationID.x  "
    "gl_SubgroupInvocationID gl_SubgroupID  gl_SubgroupID gl_SubgroupInvocationID  "
    "gl_SubgroupSize gl_NumSubgroups  gl_NumSubgroups gl_SubgroupSize  "
    "SV_DispatchThreadID SV_GroupThreadID  SV_GroupThreadID SV_DispatchThreadID  "
    "SV_GroupID SV_GroupThreadID";

static MutantRisk at_least(MutantRisk risk, MutantRisk floor) {
    return risk > floor ? risk : floor;
}

// Once writes are out of order, a thread may read any value that another has written.
static MutantRisk risk_of_race(const Mutator *mutator, Vertex vertex) {
    return at_least(flow_risk(mutator->flow, vertex),
                    mutator->flow->has_waits ? RISK_DEADLOCK : RISK_RACE);
}

// Whether `group.sync()` is the barrier of a block or of a part of one, by how the group was made.
static bool is_within_block(const Unit *unit, const Node *group) {
    static const char within[] = "thread_block thread_block_tile this_thread_block tiled_partition";
    if (group->variable && names_have(within, group->variable->type.name))
        return true;
    const Node *value = group->variable ? group->variable->first_value : group;
    return value && value->kind == NODE_CALL && ast_is(unit, value->parts.items[0], within);
}

// Threads that take different branches may still meet, each at the barrier of its own.
static bool is_in_one_of_two_branches(const Node *node) {
    while (node && node->kind != NODE_SWITCH && !(node->kind == NODE_IF && node->parts.count > 2))
        node = node->parent;
    return node;
}

static void drop_call(Mutator *mutator, const Node *statement) {
    const Node *call = statement->parts.items[0];
    if (!call->intrinsic)
        return;
    const Node *callee = call->parts.items[0];
    MutantRisk risk = risk_of_race(mutator, mutator->flow->race);
    if (ast_is(mutator->unit, callee, "sync") &&
        !is_within_block(mutator->unit, callee->kind == NODE_MEMBER ? callee->parts.items[0]
                                                                    : *VEC_LAST(&call->parts)))
        risk = RISK_DEADLOCK;
    if (call->intrinsic->kind == INTRINSIC_BARRIER && is_in_one_of_two_branches(statement))
        risk = RISK_DEADLOCK;
    if (call->intrinsic->kind == INTRINSIC_BARRIER || call->intrinsic->kind == INTRINSIC_FENCE)
        mutator_drop(mutator,
                     call->intrinsic->kind == INTRINSIC_FENCE ? MUTATE_FENCE : MUTATE_BARRIER, risk,
                     statement);
}

static void drop_assembly(Mutator *mutator, const Node *node) {
    const Unit *unit = mutator->unit;
    if (ast_assembly_has(unit, node, "bar barrier mbarrier wait_group wait_all"))
        mutator_drop(mutator, MUTATE_BARRIER, RISK_DEADLOCK, node);
    else if (ast_assembly_has(unit, node, "membar fence") && !node->parts.count)
        mutator_drop(mutator, MUTATE_FENCE, risk_of_race(mutator, mutator->flow->race), node);
    else
        mutator_drop(mutator, MUTATE_STATEMENT, flow_risk(mutator->flow, node->runs), node);
}

static void change_operands(Mutator *mutator, const Node *call) {
    Arena *arena = mutator->unit->arena;
    size_t skipped = call->parts.items[0]->kind != NODE_MEMBER;
    for (size_t at = 1; at < call->parts.count; at++) {
        const Node *argument = call->parts.items[at];
        Role role = intrinsic_role(call->intrinsic, at - skipped);
        MutantRisk risk = flow_risk(mutator->flow, argument->value);
        const char *text =
            role == ROLE_LANE || role == ROLE_MEMBERS ? mutator_operand(mutator, argument) : NULL;
        if (text)
            mutator_replace(mutator, MUTATE_LANE_MASK, risk, argument->first, argument->last,
                            str_printf(arena, role == ROLE_LANE ? "%s ^ 1" : "%s & 0xffff", text));
        if (role == ROLE_DIMENSION && argument->kind == NODE_LITERAL)
            mutator_replace_lexeme(mutator, MUTATE_INDEX, risk, argument->mark,
                                   ast_is(mutator->unit, argument, "0 0u") ? "1" : "0");
    }
}

static void swap_name(Mutator *mutator, size_t name, Vertex value) {
    mutator_replace_lexeme(mutator, MUTATE_INDEX, flow_risk(mutator->flow, value), name,
                           mutator_counterpart(mutator, INDICES, ast_text(mutator->unit, name)));
}

static void mutate_intrinsic(Mutator *mutator, const Node *call) {
    swap_name(mutator, call->parts.items[0]->mark, call->value);
    change_operands(mutator, call);
    if (call->intrinsic->kind == INTRINSIC_ATOMIC)
        mutator_replace(mutator, MUTATE_ATOMIC, risk_of_race(mutator, call->value), call->first,
                        call->last, plain_atomic_for(mutator, call));
    const char *text =
        call->intrinsic->kind == INTRINSIC_BALLOT ? mutator_text(mutator, call) : NULL;
    if (text)
        mutator_replace(mutator, MUTATE_LANE_MASK,
                        at_least(flow_risk(mutator->flow, call->value), RISK_RACE), call->first,
                        call->last, str_printf(mutator->unit->arena, "(%s ^ 1u)", text));
}

// As in `threadIdx.x`.
static void swap_component(Mutator *mutator, const Node *member) {
    const Node *object = member->parts.items[0];
    if (object->kind != NODE_NAME ||
        (object->variable ? !object->variable->semantic : object->type.base != BASE_VECTOR))
        return;
    mutator_replace_lexeme(mutator, MUTATE_INDEX, flow_risk(mutator->flow, member->value),
                           member->mark,
                           mutator_counterpart(mutator, "x y  y x  z x  xy yx",
                                               ast_text(mutator->unit, member->mark)));
}

// As in `tile[y][x]`.
static void swap_subscripts(Mutator *mutator, const Node *outer) {
    const Node *inner = outer->parts.items[0];
    if (inner->kind != NODE_SUBSCRIPT)
        return;
    const Node *row = inner->parts.items[1], *column = outer->parts.items[1];
    const char *one = mutator_text(mutator, row), *other = mutator_text(mutator, column);
    if (one && other && strcmp(one, other) != 0)
        mutator_replace(mutator, MUTATE_INDEX, mutator_risk(mutator, row->value, column->value),
                        inner->mark, outer->last,
                        str_printf(mutator->unit->arena, "[%s][%s]", other, one));
}

void kernel_operators_mutate(Mutator *mutator, const Node *node) {
    if (node->kind == NODE_EXPRESSION)
        drop_call(mutator, node);
    else if (node->kind == NODE_ASSEMBLY)
        drop_assembly(mutator, node);
    else if (node->kind == NODE_CALL && node->intrinsic)
        mutate_intrinsic(mutator, node);
    else if (node->kind == NODE_NAME && !node->variable && node->value)
        swap_name(mutator, node->mark, node->value);
    else if (node->kind == NODE_MEMBER && node->value)
        swap_component(mutator, node);
    else if (node->kind == NODE_SUBSCRIPT)
        swap_subscripts(mutator, node);
}

void kernel_operators_mutate_head(Mutator *mutator, const Function *function) {
    VEC_EACH (parameter, &function->parameters)
        if ((*parameter)->semantic)
            swap_name(mutator, (*parameter)->semantic, (*parameter)->vertex);
}
