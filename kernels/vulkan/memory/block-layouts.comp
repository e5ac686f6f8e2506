// One struct in three layouts. The script declares it once, and each buffer is laid out as its
// block says.
//
// REQUIRES: scalarBlockLayout
// RUN: %{launch}
//
// STRUCT: Particle { float mass; float3 place; float weights[2]; }
// BUFFER: padded Particle[8] = {.mass = i0, .place = 10 * i0 + i1, .weights = 100 * i0 + i1}
// BUFFER: usual Particle[8] = {.mass = 1000, .place = 2000 * i1, .weights = 3000 * i1}
// BUFFER: tight Particle[8]
// LAUNCH: main(padded, usual, tight) global=8
// EXPECT: tight.mass == padded.mass + usual.mass
// EXPECT: tight.place == padded.place + usual.place
// EXPECT: tight.weights == padded.weights + usual.weights
#version 450
#extension GL_EXT_scalar_block_layout : require

struct Particle {
    float mass;
    vec3 place;
    float weights[2];
};

layout(local_size_x = 4) in;
layout(binding = 0, std140) uniform Padded { Particle padded[8]; };
layout(binding = 1, std430) readonly buffer Usual { Particle usual[]; };
layout(binding = 2, scalar) writeonly buffer Tight { Particle tight[]; };

void main() {
    uint i = gl_GlobalInvocationID.x;
    tight[i].mass = padded[i].mass + usual[i].mass;
    tight[i].place = padded[i].place + usual[i].place;
    for (int k = 0; k < 2; k++)
        tight[i].weights[k] = padded[i].weights[k] + usual[i].weights[k];
}
