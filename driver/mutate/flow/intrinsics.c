#include "mutate/flow/intrinsics.h"

#include "mutate/read/dialect.h"

// Each of these may also end in `f`, start with `__`, or both.
static const Intrinsic mathematics = {
    INTRINSIC_PURE, "v",
    "abs fabs labs llabs min max fmin fmax umin umax llmin llmax ullmin ullmax fdim fma mad fmod "
    "mod remainder copysign nextafter ldexp scalbn ilogb logb sqrt rsqrt cbrt rcbrt rcp hypot "
    "rhypot inversesqrt exp exp2 exp10 expm1 log log2 log10 log1p pow pown powr rootn sin cos tan "
    "asin acos atan atan2 sinh cosh tanh asinh acosh atanh sinpi cospi tanpi erf erfc erfcx erfinv "
    "normcdf lgamma tgamma ceil floor trunc round rint nearbyint lrint llrint lround llround "
    "roundEven frac clamp saturate mix lerp step smoothstep sign signbit isnan isinf isfinite "
    "isnormal nan degrees radians dot cross length distance normalize reflect transpose "
    "determinant inverse mul any all not select fdivide fdividef popc popcll clz clzll ffs ffsll "
    "brev brevll mul24 umul24 mad24 mulhi umulhi mul64hi umul64hi sad usad dp4a dp2a"};

// The first row that has a name counts.
static const Intrinsic functions[] = {
    {INTRINSIC_PURE, "d",
     "get_global_id get_local_id get_group_id get_global_size get_local_size get_num_groups "
     "get_global_offset get_enqueued_local_size"},
    {INTRINSIC_PURE, "p",
     "get_work_dim get_global_linear_id get_local_linear_id get_sub_group_* get_num_sub_groups "
     "get_max_sub_group_size get_enqueued_num_sub_groups get_image_* imageSize textureSize "
     "WaveGetLaneIndex WaveGetLaneCount this_thread_block this_grid this_cluster tiled_partition "
     "__cvta_* to_global to_local to_private move forward NonUniformResourceIndex "
     "__builtin_assume_aligned"},
    {INTRINSIC_PURE, "v",
     "native_* half_* fast_length fast_distance fast_normalize abs_diff add_sat sub_sat mad_sat "
     "mad_hi mul_hi "
     "hadd rhadd rotate upsample popcount ctz bitselect shuffle shuffle2 maxmag minmag isequal "
     "isnotequal isgreater* isless* isordered isunordered sub_group_ballot_* "
     "sub_group_inverse_ballot subgroupBallotBit* subgroupBallotFind* __float2* __float22* "
     "__floats2* __double2* __half2* __half22* __halves2* __bfloat162* __bfloat1622* __int2* "
     "__uint2* __ll2* __ull2* __short2* __ushort2* __low2* __high2* __lows2* __highs2* "
     "__float_as_* __int_as_* __uint_as_* __double_as_* __longlong_as_* __half_as_* __short_as_* "
     "__ushort_as_* __bfloat16_as_* __hadd* __hsub* __hmul* __hdiv __h2div __hfma* __hneg* "
     "__habs* __hmax* __hmin* __heq* __hne* __hlt* __hle* __hgt* __hge* __his* h2* hexp* hlog* "
     "hsqrt hrsqrt hrcp hsin hcos hceil hfloor htrunc hrint __fadd_* __fsub_* __fmul_* __fdiv_* "
     "__fmaf_* __fma_* __frcp_* __fsqrt_* __frsqrt_* __dadd_* __dsub_* __dmul_* __ddiv_* __drcp_* "
     "__dsqrt_* __vadd* __vsub* __vabs* __vcmp* __vmax* __vmin* __byte_perm __funnelshift_* "
     "__builtin_expect infinity lowest epsilon floatBitsTo* intBitsTo* uintBitsTo* packHalf* "
     "packUnorm* packSnorm* unpackHalf* unpackUnorm* unpackSnorm* pack32 unpack8 unpack16 "
     "bitCount bitfield* findLSB findMSB lessThan* greaterThan* equal notEqual asfloat asint "
     "asuint countbits firstbithigh firstbitlow reversebits f16tof32 f32tof16 dot_acc_sat* "
     "dot_4x8packed* "
     "dotPacked4x8*"},
    {INTRINSIC_PURE, "vw", "fract modf modff frexp frexpf sincos sincosf __sincosf lgamma_r"},
    {INTRINSIC_PURE, "vvw", "remquo uaddCarry usubBorrow umulExtended imulExtended"},
    {INTRINSIC_OUTPUT, "cv", "printf debugPrintfEXT"},
    {INTRINSIC_HINT, "c", "assert __builtin_assume __assume prefetch __nanosleep"},
    {INTRINSIC_TRAP, "c", "__trap __builtin_trap __builtin_unreachable __brkpt"},

    {INTRINSIC_MEMORY, "xr", "vload*"},
    {INTRINSIC_MEMORY, "vxw", "vstore*"},
    {INTRINSIC_MEMORY, "r", "__ldg __ldcs __ldca __ldcg __ldlu"},
    {INTRINSIC_MEMORY, "wv", "__stcs __stcg __stwb __stwt"},
    {INTRINSIC_MEMORY, "wrx", "memcpy __builtin_memcpy"},
    {INTRINSIC_MEMORY, "wvx", "memset"},
    {INTRINSIC_MEMORY, "rx",
     "read_image* tex1D* tex2D* tex3D* surf1Dread surf2Dread surf3Dread imageLoad texelFetch "
     "texture textureLod"},
    {INTRINSIC_MEMORY, "wxv", "write_image* imageStore"},
    {INTRINSIC_MEMORY, "vwx", "surf1Dwrite surf2Dwrite surf3Dwrite"},

    {INTRINSIC_FENCE, "c",
     "mem_fence read_mem_fence write_mem_fence atomic_work_item_fence __threadfence* "
     "atomic_thread_fence memoryBarrier* groupMemoryBarrier subgroupMemoryBarrier* "
     "GroupMemoryBarrier DeviceMemoryBarrier AllMemoryBarrier"},
    {INTRINSIC_ATOMIC, "mc", "atomic_load*"},
    {INTRINSIC_ATOMIC, "mmvc", "atomic_compare_exchange_*"},
    {INTRINSIC_ATOMIC, "mvc", "atomic_fetch_* atomic_exchange* atomic_store* atomic_init"},
    {INTRINSIC_ATOMIC, "mvvw", "InterlockedCompare*"},
    {INTRINSIC_ATOMIC, "mvw", "Interlocked*"},
    {INTRINSIC_ATOMIC, "mxv", "imageAtomic*"},
    {INTRINSIC_ATOMIC, "mvvc",
     "atom_* atomic_add atomic_sub atomic_xchg atomic_inc atomic_dec atomic_cmpxchg atomic_min "
     "atomic_max atomic_and atomic_or atomic_xor atomicAdd* atomicSub* atomicExch* atomicMin* "
     "atomicMax* atomicInc* atomicDec* atomicCAS* atomicCompSwap atomicAnd* atomicOr* atomicXor*"},

    {INTRINSIC_BARRIER, "c",
     "barrier work_group_barrier sub_group_barrier __syncthreads subgroupBarrier controlBarrier "
     "GroupMemoryBarrierWithGroupSync DeviceMemoryBarrierWithGroupSync "
     "AllMemoryBarrierWithGroupSync"},
    {INTRINSIC_BARRIER, "s", "__syncwarp"},
    {INTRINSIC_BALLOT, "sv", "__ballot_sync __match_any_sync"},
    {INTRINSIC_BALLOT, "v",
     "sub_group_ballot subgroupBallot WaveActiveBallot __ballot __activemask"},
    {INTRINSIC_COLLECTIVE, "svlx", "__shfl_sync __shfl_up_sync __shfl_down_sync __shfl_xor_sync"},
    {INTRINSIC_COLLECTIVE, "sv", "__any_sync __all_sync __uni_sync __reduce_*"},
    {INTRINSIC_COLLECTIVE, "vlx",
     "__shfl __shfl_up __shfl_down __shfl_xor sub_group_shuffle* sub_group_broadcast "
     "intel_sub_group_shuffle intel_sub_group_shuffle_xor subgroupShuffle* subgroupBroadcast "
     "WaveReadLaneAt"},
    {INTRINSIC_COLLECTIVE, "vx",
     "__syncthreads_* sub_group_any sub_group_all sub_group_elect sub_group_reduce_* "
     "sub_group_scan_* sub_group_non_uniform_* sub_group_broadcast_first sub_group_clustered_* "
     "work_group_any work_group_all work_group_broadcast work_group_reduce_* work_group_scan_* "
     "subgroupAdd subgroupMul subgroupMin subgroupMax subgroupAnd subgroupOr subgroupXor "
     "subgroupAll* subgroupAny subgroupElect subgroupInclusive* subgroupExclusive* "
     "subgroupClustered* subgroupBroadcastFirst WaveActive* WavePrefix* WaveReadLaneFirst "
     "WaveIsFirstLane"},
    {INTRINSIC_COLLECTIVE, "wrxc", "async_work_group_copy"},
    {INTRINSIC_COLLECTIVE, "wrxxc", "async_work_group_strided_copy"},
    {INTRINSIC_COLLECTIVE, "c",
     "wait_group_events cudaGridDependencySynchronize cudaTriggerProgrammaticLaunchCompletion"},
    // As `cg::sync(block)` and `cg::reduce(tile, x, cg::plus<float>())`.
    {INTRINSIC_BARRIER, "c", "sync"},
    {INTRINSIC_COLLECTIVE, "cv", "reduce inclusive_scan exclusive_scan"},
    {INTRINSIC_PURE, "v", "plus less greater"},
    {0},
};

static const Intrinsic methods[] = {
    {INTRINSIC_PURE, "p",
     "thread_rank block_rank size length num_threads num_blocks meta_group_rank meta_group_size "
     "thread_index group_index block_index dim_threads dim_blocks group_dim"},
    {INTRINSIC_PURE, "ppx", "map_shared_rank"},
    {INTRINSIC_PURE, "pw", "GetDimensions"},
    {INTRINSIC_MEMORY, "rx", "Load Load2 Load3 Load4 SampleLevel"},
    {INTRINSIC_MEMORY, "wxv", "Store Store2 Store3 Store4"},
    {INTRINSIC_ATOMIC, "mxvvw", "InterlockedCompare*"},
    {INTRINSIC_ATOMIC, "mxvw", "Interlocked*"},
    {INTRINSIC_BARRIER, "c", "sync"},
    {INTRINSIC_BALLOT, "cv", "ballot"},
    {INTRINSIC_COLLECTIVE, "cvl", "shfl shfl_up shfl_down shfl_xor"},
    {INTRINSIC_COLLECTIVE, "cv", "any all"},
    {0},
};

static bool is_mathematics(Str name) {
    str_skip(&name, STR("__"));
    return names_have(mathematics.names, name) ||
           (str_ends(name, STR("f")) &&
            names_have(mathematics.names, str_slice(name, 0, name.len - 1)));
}

// As `make_float4`, `as_int` and `convert_uchar4_sat`.
static bool is_conversion(Str name) {
    Str verb, type, rest;
    str_cut(name, '_', &verb, &rest);
    str_cut(rest, '_', &type, &rest);
    return names_have("make as convert", verb) &&
           (dialect_base_type(type) || str_is(type, "bfloat162"));
}

const Intrinsic *intrinsic_find(Str name, bool is_method) {
    for (const Intrinsic *row = is_method ? methods : functions; row->names; row++)
        if (names_have(row->names, name))
            return row;
    return !is_method && (is_mathematics(name) || is_conversion(name)) ? &mathematics : NULL;
}

Role intrinsic_role(const Intrinsic *intrinsic, size_t argument) {
    size_t count = strlen(intrinsic->roles);
    return (Role)intrinsic->roles[argument < count ? argument : count - 1];
}
