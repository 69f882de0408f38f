// Loads or generates each image of the batch, then upscales, standardises, augments and blurs it, with one work-group
// for each image. An image is stored at the network's input size, or at BASE_SIZE, which fits in shared memory.

#define BASE_SIZE 32
#define BASE_VALUE_COUNT (BASE_SIZE * BASE_SIZE * 3)
// An image with a lower variance is treated as constant, as in ImageStandardiser.java.
#define MIN_VARIANCE 1e-10f
#define COLOURS(name) float name##_red, float name##_green, float name##_blue
#define OF_CHANNEL(name, i) ((i) % 3 == 0 ? name##_red : (i) % 3 == 1 ? name##_green : name##_blue)

// Returns the coordinate in the base image of the centre of an upscaled pixel.
FUNCTION float to_source_coordinate(int coordinate, int image_size) {
    return fmin(fmax((coordinate + 0.5f) * BASE_SIZE / image_size - 0.5f, 0.0f), BASE_SIZE - 1.0f);
}

// Returns value `i` of the upscaled image, as ImageUpscaler.java defines it.
FUNCTION float sample_upscaled(SHARED_POINTER const float *base_image, int i, int image_size, int bilinear) {
    if (image_size == BASE_SIZE) {
        return base_image[i];
    }
    int y = i / 3 / image_size;
    int x = i / 3 % image_size;
    base_image += i % 3;
    if (!bilinear) {
        return base_image[(y * BASE_SIZE / image_size * BASE_SIZE + x * BASE_SIZE / image_size) * 3];
    }
    float source_y = to_source_coordinate(y, image_size);
    float source_x = to_source_coordinate(x, image_size);
    int top = min((int) source_y, BASE_SIZE - 2);
    int left = min((int) source_x, BASE_SIZE - 2);
    base_image += (top * BASE_SIZE + left) * 3;
    float upper = base_image[0] + (source_x - left) * (base_image[3] - base_image[0]);
    base_image += 3 * BASE_SIZE;
    float lower = base_image[0] + (source_x - left) * (base_image[3] - base_image[0]);
    return upper + (source_y - top) * (lower - upper);
}

// `stored_size` is 0 for random pixels. The augmentation and the blur are those of ImagePreprocessor.java.
KERNEL gather_images(STEP_PARAMETERS, GLOBAL const uchar *stored, int stored_size, COLOURS(random_mean),
                     COLOURS(random_deviation), int per_image, COLOURS(mean), COLOURS(deviation), int image_size,
                     int max_shift, int may_flip, int blur_radius, FLOATS(blur_weights), GLOBAL float *blurred_rows,
                     MAP(images)) {
    SHARED float base_image[BASE_VALUE_COUNT];
    SHARED float sums[THREADS];
    uint index = IMAGE_INDEX(GROUP);
    int value_count = image_size * image_size * 3;
    for (int pair = THREAD; pair < BASE_VALUE_COUNT / 2 && stored_size <= BASE_SIZE; pair += THREADS) {
        float samples[2] = {0, 0};
        if (stored_size == 0) {
            uint words[2];
            generate_words(PIXEL_KEY, index, pair, words);
            to_gaussians(words, samples);
        }
        for (int member = 0; member < 2; member++) {
            int i = locate_pair(pair) + 16 * member;
            base_image[i] = stored_size == 0
                ? OF_CHANNEL(random_mean, i) + OF_CHANNEL(random_deviation, i) * samples[member]
                : stored[index * BASE_VALUE_COUNT + i] * (1.0f / 255);
        }
    }
    BARRIER();
#define PIXEL(i)                                                                \
    (stored_size > BASE_SIZE ? stored[index * value_count + (i)] * (1.0f / 255) \
                             : sample_upscaled(base_image, i, image_size, stored_size != 0))
    // The sum is relative to the first value, so that a constant image has a variance of exactly 0.
    float first_value = PIXEL(0);
    float sum = 0;
    for (int i = THREAD; i < value_count && per_image; i += THREADS) {
        sum += PIXEL(i) - first_value;
    }
    float centre = first_value + reduce_sum(sum, 1, sums) / value_count;
    float sum_of_squares = 0;
    for (int i = THREAD; i < value_count && per_image; i += THREADS) {
        float centred = PIXEL(i) - centre;
        sum_of_squares += centred * centred;
    }
    float variance = reduce_sum(sum_of_squares, 1, sums) / value_count;
    float scale = variance < MIN_VARIANCE ? 0.0f : rsqrt(variance);
#define STANDARDISED(i) \
    (per_image ? (PIXEL(i) - centre) * scale : (PIXEL(i) - OF_CHANNEL(mean, i)) / OF_CHANNEL(deviation, i))
    if (max_shift == 0 && blur_radius == 0) {
        for (int i = THREAD; i < value_count; i += THREADS) {
            AT(images, GROUP * value_count + i) = to_value(STANDARDISED(i));
        }
    }

    uint words[2];
    generate_words(NOISE_KEY, AUGMENTATION_STREAM, GROUP, words);
    int shift_x = (int) (words[0] >> 8) % (2 * max_shift + 1) - max_shift;
    int shift_y = (int) (words[1] >> 8) % (2 * max_shift + 1) - max_shift;
    int is_mirrored = may_flip && (words[0] & 1);
    // Without a blur, the only weight is 1.
    for (int i = THREAD; i < value_count && (max_shift > 0 || blur_radius > 0); i += THREADS) {
        int x = i / 3 % image_size;
        int source_y = i / 3 / image_size + shift_y;
        float blurred = 0;
        for (int tap_x = max(0, x - blur_radius); tap_x <= min(image_size - 1, x + blur_radius); tap_x++) {
            int source_x = is_mirrored ? image_size - 1 - tap_x - shift_x : tap_x + shift_x;
            if (source_x >= 0 && source_x < image_size && source_y >= 0 && source_y < image_size) {
                int source = (source_y * image_size + source_x) * 3 + i % 3;
                blurred += AT(blur_weights, tap_x - x + blur_radius) * STANDARDISED(source);
            }
        }
        if (blur_radius == 0) {
            AT(images, GROUP * value_count + i) = to_value(blurred);
        } else {
            blurred_rows[GROUP * value_count + i] = blurred;
        }
    }
    BARRIER();
    for (int i = THREAD; i < value_count && blur_radius > 0; i += THREADS) {
        int y = i / 3 / image_size;
        float blurred = 0;
        for (int tap_y = max(0, y - blur_radius); tap_y <= min(image_size - 1, y + blur_radius); tap_y++) {
            blurred += AT(blur_weights, tap_y - y + blur_radius)
                * blurred_rows[GROUP * value_count + i + (tap_y - y) * 3 * image_size];
        }
        AT(images, GROUP * value_count + i) = to_value(blurred);
    }
}
