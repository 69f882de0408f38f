// Max and average pooling of square feature maps. Max pooling stores the index of the input pixel with the maximum.

#define POOLING int images, DIVISOR(map_size), DIVISOR(out_size), DIVISOR(channels), int size, DIVISOR(stride), \
                int padding, int is_max, MAP(input), GLOBAL ushort *argmax, int argmax_offset, MAP(output), int pitch
#define POOLING_ARGUMENTS images, DIVISOR_ARGUMENTS(map_size), DIVISOR_ARGUMENTS(out_size),                     \
                          DIVISOR_ARGUMENTS(channels), size, DIVISOR_ARGUMENTS(stride), padding, is_max, input, \
                          input_offset, argmax, argmax_offset, output, output_offset, pitch

FUNCTION Coordinate locate_element(int element, DIVISOR(map_size), DIVISOR(channels)) {
    int row = DIVIDE(element, channels);
    int map_row = DIVIDE(row, map_size);
    int image = DIVIDE(map_row, map_size);
    Coordinate position = {image, map_row - image * map_size, row - map_row * map_size, element - row * channels};
    return position;
}

// Taps are loaded this many at a time.
#define TAPS_PER_LOAD 3

// Each thread computes `width` output values.
FUNCTION void pool_forward(const int width, POOLING) {
    Coordinate position = locate_element(ELEMENT * width, DIVISOR_ARGUMENTS(out_size), DIVISOR_ARGUMENTS(channels));
    if (position.image >= images) {
        return;
    }
    int top = max(position.y * stride - padding, 0), bottom = min(position.y * stride - padding + size, map_size);
    int left = max(position.x * stride - padding, 0), right = min(position.x * stride - padding + size, map_size);
    input += input_offset + position.image * map_size * map_size * channels + position.channel;
    float result[MAX_WIDTH];
    int max_index[MAX_WIDTH];
    FOR_WIDTH(k) {
        result[k] = is_max ? as_float(0xFF800000u) : 0.0f;
        max_index[k] = top * map_size + left;
    }
    for (int y = top; y < bottom; y++) {
        for (int first = left; first < right; first += TAPS_PER_LOAD) {
            float values[TAPS_PER_LOAD][MAX_WIDTH];
            UNROLLED(tap, TAPS_PER_LOAD) {
                load_values(width, input + (y * map_size + min(first + tap, right - 1)) * channels, values[tap]);
            }
            if (is_max) {
                // A repeated last tap is never greater than the current maximum.
                UNROLLED(tap, TAPS_PER_LOAD) FOR_WIDTH(k) {
                    if (values[tap][k] > result[k]) {
                        result[k] = values[tap][k];
                        max_index[k] = y * map_size + first + tap;
                    }
                }
            } else {
                UNROLLED(tap, TAPS_PER_LOAD) FOR_WIDTH(k) { result[k] += first + tap < right ? values[tap][k] : 0.0f; }
            }
        }
    }
    if (is_max) {
        store_indices(width, &AT(argmax, ELEMENT * width), max_index);
    } else {
        FOR_WIDTH(k) { result[k] /= size * size; }
    }
    int row = (position.image * out_size + position.y) * out_size + position.x;
    store_values(width, &AT(output, row * pitch + position.channel), result);
}

// The first window that covers a coordinate of the padded map.
#define FIRST_WINDOW(coordinate) ((coordinate) < size ? 0 : DIVIDE((coordinate) - size, stride) + 1)

// Each thread gathers the gradient of `width` input values from the windows that cover them, so that no two threads
// write to the same address.
FUNCTION void pool_backward(const int width, POOLING, int accumulate) {
    Coordinate position = locate_element(ELEMENT * width, DIVISOR_ARGUMENTS(map_size), DIVISOR_ARGUMENTS(channels));
    if (position.image >= images) {
        return;
    }
    int pixel = position.y * map_size + position.x;
    int padded_y = position.y + padding, padded_x = position.x + padding;
    float total[MAX_WIDTH] = {0};
#pragma unroll 1
    for (int y = FIRST_WINDOW(padded_y); y < out_size && y * stride <= padded_y; y++) {
#pragma unroll 1
        for (int x = FIRST_WINDOW(padded_x); x < out_size && x * stride <= padded_x; x++) {
            int row = (position.image * out_size + y) * out_size + x;
            float gradients[MAX_WIDTH];
            int max_index[MAX_WIDTH] = {pixel, pixel, pixel, pixel};
            load_values(width, &AT(output, row * pitch + position.channel), gradients);
            if (is_max) {
                load_indices(width, &AT(argmax, row * channels + position.channel), max_index);
            }
            FOR_WIDTH(k) { total[k] += max_index[k] == pixel ? gradients[k] : 0.0f; }
        }
    }
    if (!is_max) {
        FOR_WIDTH(k) { total[k] /= size * size; }
    }
    if (accumulate) {
        add_values(width, &AT(input, ELEMENT * width), total);
    }
    store_values(width, &AT(input, ELEMENT * width), total);
}

#define POOL_KERNELS(width)                                                           \
    KERNEL pool_forward_x##width(POOLING) { pool_forward(width, POOLING_ARGUMENTS); } \
    KERNEL pool_backward_x##width(POOLING, int accumulate) { pool_backward(width, POOLING_ARGUMENTS, accumulate); }
POOL_KERNELS(1)
POOL_KERNELS(4)
