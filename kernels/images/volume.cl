// Projects a three-dimensional image along its depth: each pixel is the brightest voxel behind it.
//
// REQUIRES: images
// RUN: %{launch}
//
// EACH: (D, H, W) in (2, 1, 1), (5, 33, 65), (3, 65, 33), (64, 64, 64)
// IMAGE: volume r32f[D][H][W] = random(0, 1)
// IMAGE: view r32f[H][W]
// LAUNCH: project(view, volume) grid=ceil_div(W, 8),ceil_div(H, 8) block=8,8
// EXPECT: view == max(z, 0, D, volume[z][i0][i1])

kernel void project(write_only image2d_t view, read_only image3d_t volume) {
    int x = get_global_id(0), y = get_global_id(1);
    if (x >= get_image_width(volume) || y >= get_image_height(volume))
        return;
    float brightest = 0;
    for (int z = 0; z < get_image_depth(volume); z++)
        brightest = fmax(brightest, read_imagef(volume, (int4)(x, y, z, 0)).x);
    write_imagef(view, (int2)(x, y), (float4)(brightest));
}
