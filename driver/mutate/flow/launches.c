// What the launch script adds: which buffers a kernel's parameters point to, and so how the values
// that one launch stores reach the next.
#include "mutate/flow/walker.h"

// A kernel's name in a LAUNCH, without the arguments of a template.
typedef struct KernelName {
    Str scope, name;
} KernelName;

static KernelName kernel_name(const char *written) {
    Str name, rest, scope = {0};
    str_cut(str_of(written), '<', &name, &rest);
    for (size_t at; (at = str_find(name, STR("::"))) != STR_NONE; name = str_from(name, at + 2))
        scope = str_slice(name, 0, at);
    return (KernelName){str_trim(scope), str_trim(name)};
}

static Functions find_kernels(Walker *walker, const char *written) {
    KernelName wanted = kernel_name(written);
    const Functions *named = map_get(&walker->unit->functions_by_name, wanted.name);
    Functions best = {0};
    int best_fit = 0;
    for (size_t at = 0; named && at < named->count; at++) {
        Function *function = named->items[at];
        int fit = 2 * function->is_kernel + str_eq(function->scope, wanted.scope);
        if (fit > best_fit)
            best.count = 0, best_fit = fit;
        if (fit == best_fit)
            VEC_PUSH(walker->unit->arena, &best, function);
    }
    return best;
}

// The arguments of a template may be structs or functions of the source.
static void mention_arguments(Walker *walker, const char *written) {
    const char *arguments = strchr(written, '<');
    if (words_occur_in(WORDS("&", "::"), str_of(arguments)))
        walker_obstruct(walker, "the arguments of the kernel's template");
    Words words = words_split(walker->unit->arena, str_of(arguments), "<>,:&* ");
    VEC_EACH (word, &words) {
        walker_mention(walker, str_of(*word));
        walker_pass(walker, str_of(*word));
    }
}

// One vertex for each of a section's buffers. The parts of a buffer share it.
static Vertex *link_buffers(Walker *walker, const Section *section) {
    FlowGraph *graph = walker->graph;
    Vertex *vertices = ARENA_ARRAY(walker->unit->arena, Vertex, section->buffers.count);
    for (size_t at = 0; at < section->buffers.count; at++) {
        size_t root = section->buffers.items[at]->root;
        vertices[at] = root < at ? vertices[root] : graph_vertex(graph);
    }
    for (size_t at = 0; at < section->buffers.count; at++) {
        const BufferPlan *buffer = section->buffers.items[at];
        VEC_EACH (reached, &buffer->reaches)
            graph_link(graph, vertices[at], LINK_POINTS, vertices[*reached]);
        Variable *variable = buffer->symbol
                                 ? map_get(&walker->unit->globals, kernel_name(buffer->symbol).name)
                                 : NULL;
        if (variable) {
            graph_link(graph, vertices[at], LINK_COPIES, walker_vertex_of(walker, variable));
            graph_link(graph, variable->vertex, LINK_COPIES, vertices[at]);
        }
    }
    return vertices;
}

static void bind(Walker *walker, Function *kernel, const LaunchPlan *launch,
                 const Vertex *buffers) {
    bool is_in_order = launch->operands.count == kernel->parameters.count;
    for (size_t at = 0; at < kernel->parameters.count; at++) {
        Vertex parameter = walker_vertex_of(walker, kernel->parameters.items[at]);
        const Operand *operand = is_in_order ? &launch->operands.items[at] : NULL;
        OperandKind kind = operand ? operand->kind : OPERAND_STRUCT;
        if (kind == OPERAND_BUFFER || kind == OPERAND_TEXTURE || kind == OPERAND_SURFACE) {
            graph_link(walker->graph, parameter, LINK_POINTS, buffers[operand->buffer]);
        } else if (kind == OPERAND_STRUCT || kind == OPERAND_TENSOR_MAP) {
            VEC_EACH (taken, &launch->taken)
                graph_link(walker->graph, parameter, LINK_POINTS, buffers[*taken]);
        }
        if (!ast_is_scalar(kernel->parameters.items[at]->type) && kind != OPERAND_BUFFER)
            graph_link(walker->graph, parameter, LINK_POINTS, graph_vertex(walker->graph));
    }
}

// Whether a buffer that a shader only reads could be one that a shader writes.
static bool may_read_own_writes(const Section *section) {
    size_t launches = 0;
    bool repeats_buffer = false;
    VEC_EACH (directive, &section->directives) {
        if (directive->kind != DIRECTIVE_LAUNCH)
            continue;
        size_t buffers = 0;
        VEC_EACH (operand, &directive->launch.operands)
            buffers += operand->kind == OPERAND_BUFFER || operand->kind == OPERAND_TEXTURE ||
                       operand->kind == OPERAND_SURFACE;
        repeats_buffer |= buffers != directive->launch.taken.count;
        launches++;
    }
    return launches > 1 || repeats_buffer;
}

// False if a launch names no kernel that we know, as where its name is a FOR's.
static bool link_section(Walker *walker, const Section *section) {
    FlowGraph *graph = walker->graph;
    const Vertex *buffers = link_buffers(walker, section);
    bool is_shader = walker->unit->dialect->is_shader, knows_all = true;
    for (size_t at = 0; is_shader && at < section->buffers.count; at++)
        graph_link(graph, walker->memories[HOME_WRITABLE], LINK_AFFECTS, buffers[at]);
    VEC_EACH (directive, &section->directives) {
        for (size_t at = 0; directive->stage != STAGE_BEFORE && at < directive->reads.count; at++) {
            Vertex read = buffers[directive->reads.items[at]];
            if (directive->kind == DIRECTIVE_BUFFER)
                graph_link(graph, read, LINK_AFFECTS, buffers[directive->buffer->root]);
            else if (directive->kind == DIRECTIVE_LAUNCH)
                graph_warn(graph, read, RISK_DEADLOCK);
        }
        if (directive->kind != DIRECTIVE_LAUNCH)
            continue;
        Functions kernels = find_kernels(walker, directive->launch.kernel);
        knows_all &= kernels.count > 0;
        VEC_EACH (kernel, &kernels)
            if ((*kernel)->is_reached && !is_shader)
                bind(walker, *kernel, &directive->launch, buffers);
    }
    return knows_all && !(is_shader && may_read_own_writes(section));
}

// Without a script, all buffers are one.
static void link_blindly(Walker *walker, const Functions *kernels) {
    Vertex memory = walker->memories[HOME_WRITABLE];
    graph_link(walker->graph, memory, LINK_AFFECTS, walker->memories[HOME_READABLE]);
    if (walker->unit->dialect->is_shader)
        return;
    graph_link(walker->graph, memory, LINK_POINTS, memory);
    VEC_EACH (kernel, kernels)
        VEC_EACH (parameter, &(*kernel)->parameters)
            if (!ast_is_scalar((*parameter)->type))
                graph_link(walker->graph, walker_vertex_of(walker, *parameter), LINK_POINTS,
                           memory);
}

void walker_launch(Walker *walker, Words kernels, const LaunchScript *script) {
    Functions launched = {0};
    bool knows_all = script != NULL;
    VEC_EACH (written, &kernels) {
        Functions found = find_kernels(walker, *written);
        VEC_APPEND(walker->unit->arena, &launched, &found);
        // A kernel that we cannot see may do anything with what the others store.
        if (!found.count)
            walker_obstruct(walker, "a kernel that it did not find");
    }
    VEC_EACH (kernel, &launched) {
        (*kernel)->is_kernel = true;
        walker_reach(walker, *kernel);
    }
    for (size_t at = 0; launched.count && at < kernels.count; at++)
        mention_arguments(walker, kernels.items[at]);
    for (size_t at = 0; script && launched.count && at < script->sections.count; at++)
        knows_all &= link_section(walker, &script->sections.items[at]);
    if (!knows_all)
        link_blindly(walker, &launched);
}
