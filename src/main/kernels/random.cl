// The generator that GaussianGenerator.java defines: Threefry-2x32-20, then the Box-Muller transform.

#define ROUND(bits) x += y; y = (y << bits | y >> (32 - bits)) ^ x;
#define EVEN_ROUNDS ROUND(13) ROUND(15) ROUND(26) ROUND(6)
#define ODD_ROUNDS ROUND(17) ROUND(29) ROUND(16) ROUND(24)

// Returns the index of the first element of `pair`. The second is 16 elements after it.
FUNCTION int locate_pair(int pair) { return pair / 16 * 32 + pair % 16; }

FUNCTION void generate_words(uint key0, uint key1, uint stream, uint pair, uint *words) {
    uint key2 = key0 ^ key1 ^ 0x1BD11BDA;
    uint x = pair + key0;
    uint y = stream + key1;
    EVEN_ROUNDS x += key1; y += key2 + 1;
    ODD_ROUNDS x += key2; y += key0 + 2;
    EVEN_ROUNDS x += key0; y += key1 + 3;
    ODD_ROUNDS x += key1; y += key2 + 4;
    EVEN_ROUNDS x += key2; y += key0 + 5;
    words[0] = x;
    words[1] = y;
}

// Returns 0 with probability `drop_fraction` for a uniform `word`, and otherwise 1.
FUNCTION float to_keep_mask(uint word, float drop_fraction) {
    return (float) (word >> 8) < drop_fraction * 16777216.0f ? 0.0f : 1.0f;
}

FUNCTION void to_gaussians(const uint *words, float *values) {
    const float word_scale = 1.0f / 2147483648.0f;
    // The approximate logarithm of a value just below 1 can be positive.
    float radius = fast_sqrt(fabs(-2.0f * fast_log(((float) (words[0] >> 1) + 0.5f) * word_scale)));
    float half_turns = (float) (int) words[1] * word_scale;
    values[0] = radius * fast_cospi(half_turns);
    values[1] = radius * fast_sinpi(half_turns);
}
