// Computes each channel's mean and variance. Values are summed relative to the first row, to avoid catastrophic
// cancellation when the mean is large and the variance is small.

#define ROWS_PER_LOAD 4

FUNCTION void sum_moments(const int width, SHARED_POINTER float *scratch, COLUMNS, GLOBAL float *partials, MAP(input),
                          int input_pitch) {
    Cursor cursor = create_cursor(width, COLUMNS_ARGUMENTS);
    float reference[MAX_WIDTH];
    float sums[2][MAX_WIDTH] = {{0}};
    load_values(width, &AT(input, cursor.channel), reference);
    for (int first = cursor.first_row; first < rows; first += ROWS_PER_LOAD * cursor.row_stride) {
        float values[ROWS_PER_LOAD][MAX_WIDTH];
        UNROLLED(r, ROWS_PER_LOAD) {
            // A row past the end is replaced by row 0, which contributes zero.
            int row = first + r * cursor.row_stride;
            load_values(width, &AT(input, (row < rows ? row : 0) * input_pitch + cursor.channel), values[r]);
        }
        UNROLLED(r, ROWS_PER_LOAD) FOR_WIDTH(k) {
            float value = values[r][k] - reference[k];
            sums[0][k] += value;
            sums[1][k] += value * value;
        }
    }
    store_partials(width, sums, COLUMNS_ARGUMENTS, partials, scratch);
}

#define MOMENTS_KERNEL(width)                                                                       \
    KERNEL sum_moments_x##width(COLUMNS, GLOBAL float *partials, MAP(input), int input_pitch) {     \
        SHARED float scratch[COLUMN_SCRATCH];                                                       \
        sum_moments(width, scratch, COLUMNS_ARGUMENTS, partials, input, input_offset, input_pitch); \
    }
MOMENTS_KERNEL(1)
MOMENTS_KERNEL(4)

KERNEL finish_moments(PARTIALS, MAP(input), FLOATS(mean), FLOATS(variance)) {
    SHARED float scratch[THREADS];
    float sums[2];
    int channel = add_partials(PARTIALS_ARGUMENTS, sums, scratch);
    if (channel >= 0) {
        float offset = sums[0] / rows;
        float raw_variance = sums[1] / rows - offset * offset;
        AT(mean, channel) = to_float(AT(input, channel)) + offset;
        AT(variance, channel) = raw_variance < 0 ? 0.0f : raw_variance;
    }
}
