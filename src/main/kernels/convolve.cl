// The three passes of a convolution or a dense layer, each as a matrix product whose left matrix is implicit.
//
//   pass             rows             steps            columns
//   forward          output pixels    taps x channels  filters
//   input gradient   input pixels     taps x filters   channels
//   weight gradient  taps x channels  output pixels    filters
//
// A work-group computes a tile of 4 GROUP_DIM rows by `width` GROUP_DIM columns, GROUP_DIM steps at a time through
// shared memory. If that gives too few groups, the steps are split, and a second kernel adds the splits in order.

#define FORWARD 0
#define INPUT_GRADIENT 1
#define WEIGHT_GRADIENT 2
#define TILE (4 * GROUP_DIM)
// The pitch is odd, so that threads which store to one column access different memory banks.
#define LEFT_PITCH (TILE + 1)
#define TILE_PAIR_SIZE (GROUP_DIM * (LEFT_PITCH + TILE))

#define PRODUCT int map_size, int out_size, int channels, int filters, int size, int stride, int padding, MAP(input), \
                FLOATS(weights), MAP(output), int rows, int steps, int columns, int splits, GLOBAL float *partials,   \
                int accumulate
#define PRODUCT_ARGUMENTS map_size, out_size, channels, filters, size, stride, padding, input, input_offset, weights, \
                          weights_offset, output, output_offset, rows, steps, columns, splits, partials, accumulate

FUNCTION Coordinate locate_pixel(int index, int map_size, int stride, int offset) {
    int map_row = index / map_size;
    int image = map_row / map_size;
    Coordinate coordinate = {image, (map_row - image * map_size) * stride + offset,
                             (index - map_row * map_size) * stride + offset, 0};
    return coordinate;
}

FUNCTION Coordinate locate_tap(int index, int size, int channels, int direction) {
    int tap = index / channels;
    int y = tap / size;
    Coordinate coordinate = {0, direction * y, direction * (tap - y * size), index - tap * channels};
    return coordinate;
}

// Returns the value at the sum of a pixel's and a tap's coordinates, `a` + `b`, or zero in the padding and between the
// pixels of a map that is dilated by `spacing`.
FUNCTION float load_padded(GLOBAL const Value *map, Coordinate a, Coordinate b, int map_size, int channels,
                           int spacing) {
    int y = a.y + b.y;
    int x = a.x + b.x;
    if (spacing > 1) {
        y = y % spacing == 0 ? y / spacing : -1;
        x = x % spacing == 0 ? x / spacing : -1;
    }
    int inside = y >= 0 && y < map_size && x >= 0 && x < map_size;
    return inside ? to_float(map[(((a.image + b.image) * map_size + y) * map_size + x) * channels + a.channel
                                 + b.channel])
                  : 0.0f;
}

FUNCTION void store_result(const int pass, int index, float value, PRODUCT) {
    if (pass == FORWARD) {
        AT(output, index) = to_value(value);
    } else if (pass == INPUT_GRADIENT) {
        AT(input, index) = to_value(accumulate ? value + to_float(AT(input, index)) : value);
    } else {
        AT(weights, index) = value;
    }
}

FUNCTION void multiply_tiles(const int pass, const int width, SHARED_POINTER float *tiles, PRODUCT) {
    int column_tiles = (columns + width * GROUP_DIM - 1) / (width * GROUP_DIM);
    int split = GROUP % splits;
    int first_column = GROUP / splits % column_tiles * width * GROUP_DIM;
    int first_row = GROUP / splits / column_tiles * TILE;
    int thread_x = THREAD % GROUP_DIM;
    int thread_y = THREAD / GROUP_DIM;
    // Adjacent threads load adjacent addresses. Whether those differ in step, or in row or column, depends on the
    // pass.
    int left_step = pass == WEIGHT_GRADIENT ? thread_y : thread_x;
    int left_row = pass == WEIGHT_GRADIENT ? thread_x : thread_y;
    int right_step = pass == INPUT_GRADIENT ? thread_x : thread_y;
    int right_column = pass == INPUT_GRADIENT ? thread_y : thread_x;

    Coordinate row_coordinates[4];
    float sums[4][4];
#pragma unroll
    for (int i = 0; i < 4; i++) {
        int row = min(first_row + left_row + i * GROUP_DIM, rows - 1);
        row_coordinates[i] = pass == FORWARD          ? locate_pixel(row, out_size, stride, -padding)
                             : pass == INPUT_GRADIENT ? locate_pixel(row, map_size, 1, padding)
                                                      : locate_tap(row, size, channels, 1);
        sums[i][0] = sums[i][1] = sums[i][2] = sums[i][3] = 0;
    }

    int iteration_count = ((steps + GROUP_DIM - 1) / GROUP_DIM + splits - 1) / splits;
    for (int iteration = 0; iteration < iteration_count; iteration++) {
        // The tiles are double-buffered, so that the next load need not wait for the previous product.
        SHARED_POINTER float *left = tiles + (iteration & 1) * TILE_PAIR_SIZE;
        SHARED_POINTER float *right = left + GROUP_DIM * LEFT_PITCH;
        int first_step = (split * iteration_count + iteration) * GROUP_DIM;
        int step = first_step + left_step;
        Coordinate coordinate = pass == FORWARD          ? locate_tap(step, size, channels, 1)
                                : pass == INPUT_GRADIENT ? locate_tap(step, size, filters, -1)
                                                         : locate_pixel(step, out_size, stride, -padding);
#pragma unroll
        for (int i = 0; i < 4; i++) {
            left[left_step * LEFT_PITCH + left_row + i * GROUP_DIM] =
                step >= steps ? 0.0f
                : pass == INPUT_GRADIENT
                    ? load_padded(output + output_offset, row_coordinates[i], coordinate, out_size, filters, stride)
                    : load_padded(input + input_offset, row_coordinates[i], coordinate, map_size, channels, 1);
        }
        step = first_step + right_step;
#pragma unroll
        for (int j = 0; j < width; j++) {
            int column = first_column + right_column + j * GROUP_DIM;
            right[right_step * TILE + right_column + j * GROUP_DIM] =
                step >= steps || column >= columns ? 0.0f
                : pass == FORWARD                  ? AT(weights, step * filters + column)
                : pass == INPUT_GRADIENT
                    ? AT(weights, (step - coordinate.channel) * channels + column * filters + coordinate.channel)
                    : to_float(AT(output, step * filters + column));
        }
        BARRIER();
        left += 4 * thread_y;
        right += width * thread_x;
#pragma unroll
        for (int k = 0; k < GROUP_DIM; k++) {
#pragma unroll
            for (int i = 0; i < 4; i++) {
#pragma unroll
                for (int j = 0; j < width; j++) {
                    sums[i][j] += left[k * LEFT_PITCH + i] * right[k * TILE + j];
                }
            }
        }
    }

#pragma unroll
    for (int i = 0; i < 4; i++) {
#pragma unroll
        for (int j = 0; j < width; j++) {
            int row = first_row + 4 * thread_y + i;
            int column = first_column + width * thread_x + j;
            if (row < rows && column < columns) {
                if (splits > 1) {
                    partials[(split * rows + row) * columns + column] = sums[i][j];
                } else {
                    store_result(pass, row * columns + column, sums[i][j], PRODUCT_ARGUMENTS);
                }
            }
        }
    }
}

#define MULTIPLY(pass, width)                                  \
    KERNEL multiply_##pass##_##width(PRODUCT) {                \
        SHARED float tiles[2 * TILE_PAIR_SIZE];                \
        multiply_tiles(pass, width, tiles, PRODUCT_ARGUMENTS); \
    }
MULTIPLY(FORWARD, 1) MULTIPLY(INPUT_GRADIENT, 1) MULTIPLY(WEIGHT_GRADIENT, 1)
MULTIPLY(FORWARD, 2) MULTIPLY(INPUT_GRADIENT, 2) MULTIPLY(WEIGHT_GRADIENT, 2)
MULTIPLY(FORWARD, 4) MULTIPLY(INPUT_GRADIENT, 4) MULTIPLY(WEIGHT_GRADIENT, 4)

KERNEL add_splits(int pass, PRODUCT) {
    if (ELEMENT < rows * columns) {
        float total = 0;
        for (int split = 0; split < splits; split++) {
            total += partials[split * rows * columns + ELEMENT];
        }
        store_result(pass, ELEMENT, total, PRODUCT_ARGUMENTS);
    }
}
