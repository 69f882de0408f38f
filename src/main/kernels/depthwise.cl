// The three passes of a depthwise convolution, whose weights are indexed by row, column and channel.

#define DEPTHWISE int images, int map_size, int out_size, int depth, int size, int stride, int padding, MAP(input), \
                  FLOATS(weights), MAP(output)

// Each thread computes one output value.
KERNEL depthwise_forward(DEPTHWISE) {
    int row = ELEMENT / depth;
    int channel = ELEMENT - row * depth;
    Coordinate corner = locate_pixel(row, out_size, stride, -padding);
    if (corner.image >= images) {
        return;
    }
    float total = 0;
    for (int tap = 0; tap < size * size; tap++) {
        Coordinate offset = {0, tap / size, tap % size, channel};
        total += load_padded(input + input_offset, corner, offset, map_size, depth, 1)
                 * AT(weights, tap * depth + channel);
    }
    AT(output, ELEMENT) = to_value(total);
}

// Each thread computes the gradient of one input value.
KERNEL depthwise_backward(DEPTHWISE, int accumulate) {
    int row = ELEMENT / depth;
    int channel = ELEMENT - row * depth;
    Coordinate pixel = locate_pixel(row, map_size, 1, padding);
    if (pixel.image >= images) {
        return;
    }
    float total = accumulate ? to_float(AT(input, ELEMENT)) : 0.0f;
    for (int tap = 0; tap < size * size; tap++) {
        Coordinate offset = {0, -(tap / size), -(tap % size), channel};
        total += load_padded(output + output_offset, pixel, offset, out_size, depth, stride)
                 * AT(weights, tap * depth + channel);
    }
    AT(input, ELEMENT) = to_value(total);
}

// Sums over the output's pixels, with a column for each weight. See columns.cl.
KERNEL sum_depthwise(COLUMNS, GLOBAL float *partials, DEPTHWISE) {
    SHARED float scratch[COLUMN_SCRATCH];
    Cursor cursor = create_cursor(1, COLUMNS_ARGUMENTS);
    Coordinate tap = locate_tap(cursor.channel, size, depth, 1);
    float sums[2][MAX_WIDTH] = {{0}};
    for (int row = cursor.first_row; row < rows; row += cursor.row_stride) {
        Coordinate corner = locate_pixel(row, out_size, stride, -padding);
        sums[0][0] += load_padded(input + input_offset, corner, tap, map_size, depth, 1)
                      * to_float(AT(output, row * depth + tap.channel));
    }
    store_partials(1, sums, COLUMNS_ARGUMENTS, partials, scratch);
}

KERNEL finish_depthwise(PARTIALS, FLOATS(weights)) {
    SHARED float scratch[THREADS];
    float sums[2];
    int weight = add_partials(PARTIALS_ARGUMENTS, sums, scratch);
    if (weight >= 0) {
        AT(weights, weight) = sums[0];
    }
}
