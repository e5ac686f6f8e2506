// A matrix is an array of its columns, or of its rows under row_major.
//
// RUN: %{launch}
//
// BUFFER: by_columns float[16][2][3] = random(-8, 8) // two columns of three
// BUFFER: by_rows float[16][3][2] = random(-8, 8)
// BUFFER: sum float[16][2][3]
// LAUNCH: main(sum, by_columns, by_rows) global=16
// EXPECT: sum == by_columns + by_rows[i0][i2][i1] close
#version 450

layout(local_size_x = 8) in;
layout(binding = 0) writeonly buffer Sum { mat2x3 sum[]; };
layout(binding = 1) readonly buffer Columns { mat2x3 by_columns[]; };
layout(binding = 2, row_major) readonly buffer Rows { mat2x3 by_rows[]; };

void main() {
    uint i = gl_GlobalInvocationID.x;
    sum[i] = by_columns[i] + by_rows[i];
}
