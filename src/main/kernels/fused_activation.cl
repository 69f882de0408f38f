// Fused batch norm, shortcut, activation and noise, forward and backward. A thread processes the same channels in all
// of its rows, so their batch-norm terms stay in registers.

// A negative `layer_amount` selects the step's sigma. Only correlated noise uses `image_length` and `image_channels`.
#define FUSED STEP_PARAMETERS, MAP(input), int input_pitch, FLOATS(mean), FLOATS(variance), float epsilon,      \
              FLOATS(scale), FLOATS(shift), int has_shortcut, MAP(shortcut), int activation, float ceiling,     \
              int noise, int noise_first, int stream, float layer_amount, int image_length, int image_channels, \
              MAP(output), int pitch
#define FUSED_ARGUMENTS parameters, input, input_offset, input_pitch, mean, mean_offset, variance, variance_offset, \
                        epsilon, scale, scale_offset, shift, shift_offset, has_shortcut, shortcut, shortcut_offset, \
                        activation, ceiling, noise, noise_first, stream, layer_amount, image_length, image_channels, \
                        output, output_offset, pitch

// Values of `noise`, where 0 is none. Those from MULTIPLICATIVE on also scale the gradient.
#define ADDITIVE 1
#define CORRELATED 2
#define POISSON 3
#define MULTIPLICATIVE 4
#define DROPOUT 5

#define NOISE_AMOUNT (noise == 0 ? 0.0f : layer_amount < 0 ? SIGMA : layer_amount)

// The normalised value is (x - centre) * inverse_deviation, and the pre-activation is x * gain + offset.
typedef struct {
    float centre[MAX_WIDTH], inverse_deviation[MAX_WIDTH], gain[MAX_WIDTH], offset[MAX_WIDTH];
} NormTerms;

FUNCTION void load_terms(const int width, int channel, FUSED, NormTerms *terms) {
    FOR_WIDTH(k) {
        terms->centre[k] = AT(mean, channel + k);
        terms->inverse_deviation[k] = rsqrt(AT(variance, channel + k) + epsilon);
        terms->gain[k] = terms->inverse_deviation[k] * AT(scale, channel + k);
        terms->offset[k] = fma(-terms->centre[k], terms->gain[k], AT(shift, channel + k));
    }
}

// Samples `width` consecutive pairs, with the first of each in samples[0] and the second in samples[1].
FUNCTION void sample_pairs(const int width, uint key0, uint key1, int stream, int noise, float amount, int pair,
                           float samples[2][MAX_WIDTH]) {
    uint words[MAX_WIDTH][2];
    FOR_WIDTH(k) { generate_words(key0, key1, stream, pair + k, words[k]); }
    if (noise == DROPOUT) {
        FOR_WIDTH(k) UNROLLED(member, 2) { samples[member][k] = to_keep_mask(words[k][member], amount); }
    } else {
        FOR_WIDTH(k) {
            float values[2];
            to_gaussians(words[k], values);
            UNROLLED(member, 2) { samples[member][k] = values[member]; }
        }
    }
}

// Samples the noise of `width` consecutive elements, and discards the other member of each pair.
FUNCTION void sample_elements(const int width, int element, FUSED, float *samples) {
    int index = noise == CORRELATED ? element / image_length * image_channels + element % image_channels : element;
    float pairs[2][MAX_WIDTH];
    sample_pairs(width, NOISE_KEY, stream, noise, NOISE_AMOUNT, index / 32 * 16 + index % 16, pairs);
    FOR_WIDTH(k) { samples[k] = index & 16 ? pairs[1][k] : pairs[0][k]; }
}

// Applies multiplicative noise or dropout, which scale the gradient by the same factor.
FUNCTION void scale_by_noise(const int width, int noise, float amount, const float *samples, float *values) {
    FOR_WIDTH(k) { values[k] *= noise == DROPOUT ? samples[k] * fast_reciprocal(1 - amount) : 1 + amount * samples[k]; }
}

FUNCTION void apply_noise(const int width, int noise, float amount, const float *samples, float *values) {
    if (noise == ADDITIVE || noise == CORRELATED) {
        FOR_WIDTH(k) { values[k] += amount * samples[k]; }
    } else if (noise == POISSON) {
        FOR_WIDTH(k) { values[k] += amount * samples[k] * fast_sqrt(fabs(values[k])); }
    } else if (noise != 0) {
        scale_by_noise(width, noise, amount, samples, values);
    }
}

// Each thread processes `width` pairs of samples: two vectors that are 16 elements apart in a block of 32. It then
// advances by `block_stride` blocks, which is an integer number of rows.
FUNCTION void activate_forward(const int width, int rows, DIVISOR(channels), int block_stride, FUSED) {
    int pair = ELEMENT * width;
    if (pair >= 16 * block_stride) {
        return;
    }
    uint key0 = parameters[0], key1 = parameters[1];
    float amount = NOISE_AMOUNT;
    int row_stride = DIVIDE(32 * block_stride, channels);
    int row[2], channel[2];
    NormTerms terms[2];
    UNROLLED(member, 2) {
        int element = locate_pair(pair) + 16 * member;
        row[member] = DIVIDE(element, channels);
        channel[member] = element - row[member] * channels;
        load_terms(width, channel[member], FUSED_ARGUMENTS, &terms[member]);
    }
    for (; row[0] < rows; row[0] += row_stride, row[1] += row_stride, pair += 16 * block_stride) {
        float values[2][MAX_WIDTH] = {{0}};
        float samples[2][MAX_WIDTH] = {{0}};
        UNROLLED(member, 2) {
            if (row[member] < rows) {
                load_values(width, &AT(input, row[member] * input_pitch + channel[member]), values[member]);
            }
        }
        if (amount != 0 && noise == CORRELATED) {
            UNROLLED(member, 2) {
                sample_elements(width, row[member] * channels + channel[member], FUSED_ARGUMENTS, samples[member]);
            }
        } else if (amount != 0) {
            sample_pairs(width, key0, key1, stream, noise, amount, pair, samples);
        }
        int kind = amount != 0 ? noise : 0;
        UNROLLED(member, 2) {
            if (row[member] < rows) {
                float *x = values[member];
                FOR_WIDTH(k) { x[k] = fma(x[k], terms[member].gain[k], terms[member].offset[k]); }
                if (has_shortcut) {
                    add_values(width, &AT(shortcut, row[member] * channels + channel[member]), x);
                }
                apply_noise(width, noise_first ? kind : 0, amount, samples[member], x);
                apply_activation(width, activation, ceiling, x);
                apply_noise(width, noise_first ? 0 : kind, amount, samples[member], x);
                store_values(width, &AT(output, row[member] * pitch + channel[member]), x);
            }
        }
    }
}

// Converts the gradient of `width` outputs into that of their pre-activations. With `fast_path` the layer has no
// shortcut, and any noise is added after the activation, so the noise need not be regenerated.
FUNCTION void backpropagate(const int width, const int fast_path, int element, const NormTerms *terms, FUSED,
                            const float *inputs, float *gradients) {
    float x[MAX_WIDTH];
    FOR_WIDTH(k) { x[k] = fma(inputs[k], terms->gain[k], terms->offset[k]); }
    if (!fast_path && has_shortcut) {
        add_values(width, &AT(shortcut, element), x);
    }
    if (!fast_path && (noise_first || noise >= MULTIPLICATIVE) && NOISE_AMOUNT != 0) {
        float samples[MAX_WIDTH];
        sample_elements(width, element, FUSED_ARGUMENTS, samples);
        apply_noise(width, noise_first ? noise : 0, NOISE_AMOUNT, samples, x);
        if (noise >= MULTIPLICATIVE) {
            scale_by_noise(width, noise, NOISE_AMOUNT, samples, gradients);
        }
    }
    backpropagate_activation(width, activation, ceiling, x, gradients);
}

// Runs `statement` for each of the cursor's rows, with `row`, `inputs[r]` and `gradients[r]` defined. The fast path
// loads several rows before it uses any.
#define LOADED_ROWS (fast_path ? ROWS_PER_LOAD : 1)
#define FOR_LOADED_ROWS(statement)                                                                        \
    for (int first = cursor.first_row; first < rows; first += LOADED_ROWS * cursor.row_stride) {          \
        float inputs[ROWS_PER_LOAD][MAX_WIDTH], gradients[ROWS_PER_LOAD][MAX_WIDTH];                      \
        UNROLLED(r, LOADED_ROWS) {                                                                        \
            int row = first + r * cursor.row_stride < rows ? first + r * cursor.row_stride : first;       \
            load_values(width, &AT(input, row * input_pitch + cursor.channel), inputs[r]);                \
            load_values(width, &AT(output, row * pitch + cursor.channel), gradients[r]);                  \
        }                                                                                                 \
        UNROLLED(r, LOADED_ROWS) {                                                                        \
            int row = first + r * cursor.row_stride;                                                      \
            if (row < rows) {                                                                             \
                backpropagate(width, fast_path, row * channels + cursor.channel, &terms, FUSED_ARGUMENTS, \
                              inputs[r], gradients[r]);                                                   \
                statement                                                                                 \
            }                                                                                             \
        }                                                                                                 \
    }

FUNCTION void sum_gradients(const int width, const int fast_path, SHARED_POINTER float *scratch, COLUMNS,
                            GLOBAL float *partials, FUSED) {
    Cursor cursor = create_cursor(width, COLUMNS_ARGUMENTS);
    NormTerms terms;
    load_terms(width, cursor.channel, FUSED_ARGUMENTS, &terms);
    float sums[2][MAX_WIDTH] = {{0}};
    FOR_LOADED_ROWS(FOR_WIDTH(k) {
        sums[0][k] += gradients[r][k];
        sums[1][k] += gradients[r][k] * (inputs[r][k] - terms.centre[k]);
    })
    FOR_WIDTH(k) { sums[1][k] *= terms.inverse_deviation[k]; }
    store_partials(width, sums, COLUMNS_ARGUMENTS, partials, scratch);
}

KERNEL finish_gradients(PARTIALS, FLOATS(scale_gradient), FLOATS(shift_gradient)) {
    SHARED float scratch[THREADS];
    float sums[2];
    int channel = add_partials(PARTIALS_ARGUMENTS, sums, scratch);
    if (channel >= 0) {
        AT(shift_gradient, channel) = sums[0];
        AT(scale_gradient, channel) = sums[1];
    }
}

#define RESULTS FLOATS(scale_gradient), FLOATS(shift_gradient), int through_statistics, MAP(result), int result_pitch, \
                int accumulate, MAP(shortcut_gradient)
#define RESULTS_ARGUMENTS scale_gradient, scale_gradient_offset, shift_gradient, shift_gradient_offset,           \
                          through_statistics, result, result_offset, result_pitch, accumulate, shortcut_gradient, \
                          shortcut_gradient_offset

// The result may overwrite the input. The fast path does not accumulate into it.
FUNCTION void activate_backward(const int width, const int fast_path, COLUMNS, FUSED, RESULTS) {
    Cursor cursor = create_cursor(width, COLUMNS_ARGUMENTS);
    NormTerms terms;
    load_terms(width, cursor.channel, FUSED_ARGUMENTS, &terms);
    // The part of the gradient that passes through the mean and variance is intercept + slope * input.
    float intercept[MAX_WIDTH] = {0}, slope[MAX_WIDTH] = {0};
    if (through_statistics) {
        float inverse_rows = 1.0f / rows;
        FOR_WIDTH(k) {
            slope[k] = AT(scale_gradient, cursor.channel + k) * inverse_rows * terms.inverse_deviation[k];
            intercept[k] = AT(shift_gradient, cursor.channel + k) * inverse_rows - slope[k] * terms.centre[k];
        }
    }
    FOR_LOADED_ROWS({
        if (!fast_path && has_shortcut) {
            store_values(width, &AT(shortcut_gradient, row * channels + cursor.channel), gradients[r]);
        }
        FOR_WIDTH(k) {
            gradients[r][k] = (gradients[r][k] - fma(slope[k], inputs[r][k], intercept[k])) * terms.gain[k];
        }
        if (!fast_path && accumulate) {
            add_values(width, &AT(result, row * result_pitch + cursor.channel), gradients[r]);
        }
        store_values(width, &AT(result, row * result_pitch + cursor.channel), gradients[r]);
    })
}

#define FORWARD_KERNEL(width)                                                                      \
    KERNEL activate_forward_x##width(int rows, DIVISOR(channels), int block_stride, FUSED) {       \
        activate_forward(width, rows, DIVISOR_ARGUMENTS(channels), block_stride, FUSED_ARGUMENTS); \
    }
FORWARD_KERNEL(1)
FORWARD_KERNEL(4)

#define BACKWARD_KERNELS(suffix, width, fast_path)                                                  \
    KERNEL sum_gradients_##suffix(COLUMNS, GLOBAL float *partials, FUSED) {                         \
        SHARED float scratch[COLUMN_SCRATCH];                                                       \
        sum_gradients(width, fast_path, scratch, COLUMNS_ARGUMENTS, partials, FUSED_ARGUMENTS);     \
    }                                                                                               \
    KERNEL activate_backward_##suffix(COLUMNS, FUSED, RESULTS) {                                    \
        activate_backward(width, fast_path, COLUMNS_ARGUMENTS, FUSED_ARGUMENTS, RESULTS_ARGUMENTS); \
    }
BACKWARD_KERNELS(x1, 1, 0)
BACKWARD_KERNELS(x4, 4, 0)
BACKWARD_KERNELS(fast_x4, 4, 1)
