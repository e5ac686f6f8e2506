// Each rounding mode of a conversion, at the ties and between them, and saturation.
//
// Oclgrind 21.10 rounds convert_int_rtp down.
// UNSUPPORTED: oclgrind
// RUN: %{launch}
//
// BUFFER: in float[4096] = (i - 2048) * 0.25
// BUFFER: out int4[4096]
// BUFFER: bytes uchar[4096]
// LAUNCH: to_integers(in, out, bytes) global=4096
// EXPECT: out[:][0] == rint(in[i0])
// EXPECT: out[:][1] == trunc(in[i0])
// EXPECT: out[:][2] == ceil(in[i0])
// EXPECT: out[:][3] == floor(in[i0])
// EXPECT: bytes == clamp(trunc(in[i]), 0, 255)

kernel void to_integers(global const float *in, global int4 *out, global uchar *bytes) {
    size_t i = get_global_id(0);
    float x = in[i];
    out[i] = (int4)(convert_int_rte(x), convert_int_rtz(x), convert_int_rtp(x), convert_int_rtn(x));
    bytes[i] = convert_uchar_sat(x);
}
