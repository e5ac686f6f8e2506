// Neighbouring invocations store single bytes and shorts, and must leave each other's alone.
//
// RUN: %{launch}
//
// BUFFER: bytes uchar[1027]
// BUFFER: shorts short[1027]
// LAUNCH: main(bytes, shorts, 1027) grid=ceil_div(1027, 64)
// EXPECT: bytes == 3 * i % 256
// EXPECT: shorts == -17 * i
#version 450
#extension GL_EXT_shader_8bit_storage : require
#extension GL_EXT_shader_16bit_storage : require

layout(local_size_x = 64) in;
layout(binding = 0) writeonly buffer Bytes { uint8_t bytes[]; };
layout(binding = 1) writeonly buffer Shorts { int16_t shorts[]; };
layout(push_constant) uniform Push { uint count; };

void main() {
    uint i = gl_GlobalInvocationID.x;
    if (i >= count)
        return;
    bytes[i] = uint8_t(3 * i);
    shorts[i] = int16_t(-17 * int(i));
}
