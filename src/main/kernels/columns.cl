// Column-wise iteration and reduction: each thread has fixed channels and iterates over a matrix's rows. See
// ColumnGrid.java.
//
// A work-group has `lanes` threads per row, each with `width` channels, and as many rows as fit. The rows of those
// channels are divided among `chunks` work-groups. A reduction takes two kernels, so that its order is fixed without
// atomics: each work-group stores two partial sums for each of its channels, and a second kernel adds the chunks.

#define COLUMNS int rows, int channels, int lanes, int chunks
#define COLUMNS_ARGUMENTS rows, channels, lanes, chunks
#define COLUMN_SCRATCH (2 * MAX_WIDTH * THREADS)

// An inactive thread has channel 0 and no rows.
typedef struct {
    int channel, first_row, row_stride;
} Cursor;

FUNCTION Cursor create_cursor(const int width, COLUMNS) {
    int group_rows = THREADS / lanes;
    int channel = (GROUP / chunks * lanes + THREAD % lanes) * width;
    int active = THREAD / lanes < group_rows && channel < channels;
    Cursor cursor = {active ? channel : 0, active ? GROUP % chunks * group_rows + THREAD / lanes : rows,
                     chunks * group_rows};
    return cursor;
}

// Stores the work-group's partial sums. Every thread of the work-group must call this function.
FUNCTION void store_partials(const int width, float sums[2][MAX_WIDTH], COLUMNS, GLOBAL float *partials,
                             SHARED_POINTER float *scratch) {
    UNROLLED(sum_index, 2) FOR_WIDTH(k) { scratch[(sum_index * THREADS + THREAD) * width + k] = sums[sum_index][k]; }
    BARRIER();
    int span = lanes * width;
    int group_rows = THREADS / lanes;
    for (int i = THREAD; i < 2 * span; i += THREADS) {
        int sum_index = i >= span;
        int column = i - sum_index * span;
        float sum = 0;
        for (int row = 0; row < group_rows; row++) {
            sum += scratch[sum_index * THREADS * width + row * span + column];
        }
        int channel = GROUP / chunks * span + column;
        if (channel < channels) {
            partials[(GROUP % chunks * channels + channel) * 2 + sum_index] = sum;
        }
    }
}

// The second kernel has a group for every `lanes` channels, where `lanes` is a power of two.
#define PARTIALS COLUMNS, GLOBAL const float *partials
#define PARTIALS_ARGUMENTS COLUMNS_ARGUMENTS, partials

// Adds the chunks, and returns the channel whose two sums this thread must store, or -1. Every thread of the
// work-group must call this function.
FUNCTION int add_partials(PARTIALS, float *sums, SHARED_POINTER float *scratch) {
    int channel = GROUP * lanes + (THREAD & (lanes - 1));
    sums[0] = sums[1] = 0;
    int chunk_stride = THREADS / lanes;
#pragma unroll 4
    for (int chunk = channel < channels ? THREAD / lanes : chunks; chunk < chunks; chunk += chunk_stride) {
        float2 pair = ((GLOBAL const float2 *) partials)[chunk * channels + channel];
        sums[0] += pair.x;
        sums[1] += pair.y;
    }
    UNROLLED(sum_index, 2) { sums[sum_index] = reduce_sum(sums[sum_index], lanes, scratch); }
    return THREAD < lanes && channel < channels ? channel : -1;
}
