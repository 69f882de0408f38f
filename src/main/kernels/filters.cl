// Transposes weights to and from the layout that cuDNN and cuBLAS use: by filter, then by tap and channel, in the type
// of the feature maps. One launch converts many layers. See FilterStaging.java.

// The columns of `table`, which has a row for each layer. A work-group transposes one tile of GROUP_DIM filters by 4
// GROUP_DIM taps and channels.
#define FIRST_GROUP 0
#define WEIGHTS_OFFSET 1
#define STAGED_OFFSET 2
#define DEPTH 3
#define STAGED_PITCH 4
#define FILTER_COUNT 5
#define TABLE_COLUMNS 6

KERNEL stage_filters(GLOBAL const int *table, int layer_count, int to_staged, GLOBAL float *weights,
                     GLOBAL Value *staged) {
    SHARED float tile[4 * GROUP_DIM][GROUP_DIM + 1];
    int low = 0;
    for (int high = layer_count; high - low > 1;) {
        int middle = (low + high) / 2;
        if (table[middle * TABLE_COLUMNS + FIRST_GROUP] <= GROUP) {
            low = middle;
        } else {
            high = middle;
        }
    }
    table += low * TABLE_COLUMNS;
    weights += table[WEIGHTS_OFFSET];
    staged += table[STAGED_OFFSET];
    int depth = table[DEPTH], pitch = table[STAGED_PITCH], filters = table[FILTER_COUNT];
    int filter_tiles = (filters + GROUP_DIM - 1) / GROUP_DIM;
    int first_index = (GROUP - table[FIRST_GROUP]) / filter_tiles * 4 * GROUP_DIM;
    int first_filter = (GROUP - table[FIRST_GROUP]) % filter_tiles * GROUP_DIM;
    UNROLLED(writing, 2) {
        // Adjacent threads access adjacent addresses: filters in the weights, and taps in the staged copy.
        int accesses_weights = writing != to_staged;
        UNROLLED(i, 4) {
            int tile_row = i * GROUP_DIM + (accesses_weights ? THREAD / GROUP_DIM : THREAD % GROUP_DIM);
            int tile_column = accesses_weights ? THREAD % GROUP_DIM : THREAD / GROUP_DIM;
            int index = first_index + tile_row, filter = first_filter + tile_column;
            if (index < depth && filter < filters) {
                if (!writing) {
                    tile[tile_row][tile_column] = accesses_weights ? weights[index * filters + filter]
                                                                   : to_float(staged[filter * pitch + index]);
                } else if (accesses_weights) {
                    weights[index * filters + filter] = tile[tile_row][tile_column];
                } else {
                    staged[filter * pitch + index] = to_value(tile[tile_row][tile_column]);
                }
            }
        }
        BARRIER();
    }
}
