// BUFFER: count int[1] = 0
// LAUNCH: tally(count) global=8 local=8
// ASSERT: count[0] >= 1
kernel void tally(global int *count) {
    *count += 1; // the fault
}
