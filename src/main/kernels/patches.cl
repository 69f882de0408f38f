// Tensor cores need a channel count that is a multiple of 8, unlike that of an image or a narrow bottleneck. A
// convolution of such an input becomes a 1x1 convolution of its patches: a row for each output pixel, by tap and
// channel, padded with zeros to `depth` values.

#define PATCHES int images, DIVISOR(map_size), DIVISOR(out_size), DIVISOR(channels), int size, DIVISOR(stride), \
                int padding, DIVISOR(span), DIVISOR(depth), MAP(input), GLOBAL Value *patches

// Each thread writes 4 values of a patch. One row of a patch is `span` consecutive values of the input.
KERNEL unfold_patches(PATCHES) {
    Coordinate position = locate_element(4 * ELEMENT, DIVISOR_ARGUMENTS(out_size), DIVISOR_ARGUMENTS(depth));
    if (position.image >= images) {
        return;
    }
    float values[4];
    UNROLLED(k, 4) {
        int patch_row = DIVIDE(position.channel + k, span);
        int y = position.y * stride - padding + patch_row;
        int offset = (position.x * stride - padding) * channels + position.channel + k - patch_row * span;
        int inside = patch_row < size && y >= 0 && y < map_size && offset >= 0 && offset < map_size * channels;
        values[k] = inside ? to_float(AT(input, (position.image * map_size + y) * map_size * channels + offset)) : 0.0f;
    }
    store_values(4, patches + 4 * ELEMENT, values);
}

// Each thread gathers the gradient of one input value from the patches that contain it.
KERNEL fold_patches(PATCHES, int accumulate) {
    Coordinate position = locate_element(ELEMENT, DIVISOR_ARGUMENTS(map_size), DIVISOR_ARGUMENTS(channels));
    if (position.image >= images) {
        return;
    }
    int padded_y = position.y + padding, padded_x = position.x + padding;
    float total = accumulate ? to_float(AT(input, ELEMENT)) : 0.0f;
    for (int y = FIRST_WINDOW(padded_y); y < out_size && y * stride <= padded_y; y++) {
        for (int x = FIRST_WINDOW(padded_x); x < out_size && x * stride <= padded_x; x++) {
            int index = (padded_y - y * stride) * span + (padded_x - x * stride) * channels + position.channel;
            total += to_float(patches[((position.image * out_size + y) * out_size + x) * depth + index]);
        }
    }
    AT(input, ELEMENT) = to_value(total);
}
