// A buffer of jobs, each with the addresses of the row that it reads and the row that it writes.
//
// RUN: %{launch}
//
// STRUCT: Job { const float *from; float *to; float factor; }
// BUFFER: x float[48][256] = normal(0, 1)
// BUFFER: y float[48][256]
// BUFFER: jobs Job[48] = {.from = &x[47 - i][0], .to = &y[i][0], .factor = i + 2}
// LAUNCH: main(jobs) global=256,48
// EXPECT: y == (i0 + 2) * x[47 - i0][i1]
#version 450
#extension GL_EXT_buffer_reference : require

layout(buffer_reference, buffer_reference_align = 4) buffer Row { float items[]; };
struct Job {
    Row from;
    Row to;
    float factor;
};

layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer Jobs { Job jobs[]; };

void main() {
    uvec2 id = gl_GlobalInvocationID.xy;
    jobs[id.y].to.items[id.x] = jobs[id.y].factor * jobs[id.y].from.items[id.x];
}
