// One picture through four samplers: moved by three pixels under each rule for the edge, and by a
// quarter of a pixel under the linear filter.
//
// REQUIRES: images
// RUN: %{launch}
//
// LET: H = 128
// LET: W = 256
// IMAGE: picture rgba32f[H][W] = random(0, 1)
// BUFFER: out float4[H][W]
//
// SAMPLER: clamped address=clamp
// LAUNCH: shift(out, picture, clamped, 3, {1, 1}) global=W,H local=16,4
// EXPECT: out == picture[i0][min(i1 + 3, W - 1)][i2]
//
// SAMPLER: bordered address=border
// LAUNCH: shift(out, picture, bordered, 3, {1, 1}) global=W,H local=16,4
// EXPECT: out == (i1 + 3 < W ? picture[i0][i1 + 3][i2] : 0)
//
// SAMPLER: tiled address=repeat normalized
// LAUNCH: shift(out, picture, tiled, 3, {1.0 / W, 1.0 / H}) global=W,H local=16,4
// EXPECT: out == picture[i0][(i1 + 3) % W][i2]
//
// SAMPLER: smooth filter=linear
// LAUNCH: shift(out, picture, smooth, 0.25, {1, 1}) global=W,H local=16,4
// EXPECT: out == 0.75 * picture + 0.25 * picture[i0][min(i1 + 1, W - 1)][i2] atol=4e-3

kernel void shift(global float4 *out, read_only image2d_t picture, sampler_t sampler, float by,
                  float2 pixel_size) {
    int x = get_global_id(0), y = get_global_id(1);
    float2 place = (float2)(x + 0.5f + by, y + 0.5f) * pixel_size;
    out[y * get_global_size(0) + x] = read_imagef(picture, sampler, place);
}
