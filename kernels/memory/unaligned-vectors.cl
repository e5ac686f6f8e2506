// vload and vstore need only the alignment of a scalar, and three-element ones are packed.
//
// RUN: %{launch}
//
// BUFFER: in float[4 * 64 + 1] = random(-1, 1)
// BUFFER: reversed float[64][4]
// BUFFER: triples float[64][3]
// LAUNCH: move(in, reversed, triples) global=64 local=16
// EXPECT: reversed == in[1 + 4 * i0 + 3 - i1]
// EXPECT: triples == in[1 + i]

kernel void move(global const float *in, global float *reversed, global float *triples) {
    size_t i = get_global_id(0);
    vstore4(vload4(i, in + 1).wzyx, i, reversed);
    vstore3(vload3(i, in + 1), i, triples);
}
