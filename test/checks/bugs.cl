// Kernels with mistakes that people make. Each takes the same arguments: `y` has n elements that nothing has written, `x` has
// n numbers from 0 to n - 1, and the launch has 1,024 work-items in groups of 32, where n is 1,000.
#define KERNEL(name) kernel void name(global float* y, global const float* x, int n)
#define I const int i = get_global_id(0)

KERNEL(right) { I; if (i < n) y[i] = 2 * x[i]; }

KERNEL(no_guard) { I; y[i] = 2 * x[i]; }
KERNEL(guard_off_by_one) { I; if (i <= n) y[i] = i; }
KERNEL(shift_left) { I; if (i < n) y[i - 1] = x[i]; if (i == 0) y[n - 1] = 0; }
KERNEL(reversed) { I; if (i < n) y[n - i] = x[i]; }
KERNEL(scaled_past_the_end) { I; if (i < n) y[i] = 1; y[i] *= 2; }
KERNEL(vector_tail) { I; if (16 * i < n) vstore16((float16)1, i, y); }
KERNEL(wrong_pitch) { I; if (i < n) y[i / 40 * 41 + i % 40] = x[i]; }
KERNEL(bin_of_the_maximum) { I; if (i < n) y[(int)(x[i] / x[n - 1] * n)] = 1; }
KERNEL(bytes_for_elements) { I; if (i < n) y[i * sizeof(float)] = x[i]; }

KERNEL(skips_the_last) { I; if (i < n - 1) y[i] = x[i]; }
KERNEL(skips_the_border) { I; if (i > 0 && i < n - 1) y[i] = x[i - 1] + x[i + 1]; }
KERNEL(local_for_global_id) { I; if (i < n) y[get_local_id(0)] = x[i]; }
KERNEL(drops_the_remainder) { I; for (int j = 0; i < 64 && j < n / 64; ++j) y[i * (n / 64) + j] = 1; }

KERNEL(input_as_scratch) { I; if (i < n) { ((global float*)x)[i] += 1; y[i] = x[i]; } }

KERNEL(divides_by_zero) { I; if (i < n) y[i] = 1 / x[i]; }
KERNEL(root_of_a_negative) { I; if (i < n) y[i] = sqrt(x[i] - 1); }
KERNEL(exponential_overflows) { I; if (i < n) y[i] = exp(x[i]); }
KERNEL(reads_past_the_end) { I; if (i < n) y[i] = x[i] + x[i + 1]; }

// Checked mode doesn't see these.
KERNEL(wrong_neighbour) { I; if (i < n) y[i] = x[min(i + 2, n - 1)]; }
KERNEL(reads_past_the_end_and_compares) { I; if (i < n) y[i] = x[i + 1] > x[i]; }
KERNEL(race_for_a_total) { I; if (i < n) y[i] = 0; barrier(CLK_GLOBAL_MEM_FENCE); if (i < 64) y[0] += x[i]; }
KERNEL(missing_barrier) {
    local float tile[32];
    I;
    tile[get_local_id(0)] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    tile[get_local_id(0)] = i;
    if (i < n) y[i] = tile[31 - get_local_id(0)];
}
