// The greatest value or the sum over a work-group, through one shared value for each sub-group.
#extension GL_KHR_shader_subgroup_arithmetic : require

shared float parts[gl_WorkGroupSize.x];

float group_reduce(float own, bool greatest) {
    float part = greatest ? subgroupMax(own) : subgroupAdd(own);
    barrier();
    if (subgroupElect())
        parts[gl_SubgroupID] = part;
    barrier();
    float whole = parts[0];
    for (uint k = 1; k < gl_NumSubgroups; k++)
        whole = greatest ? max(whole, parts[k]) : whole + parts[k];
    return whole;
}
