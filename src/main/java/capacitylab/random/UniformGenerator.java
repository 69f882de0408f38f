package capacitylab.random;

/// Generates the uniform random values of one key, in sequence.
public final class UniformGenerator {
    private final RandomKey key;
    private long position;

    UniformGenerator(RandomKey key) {
        this.key = key;
    }

    /// Returns a uniform value in [0, 1).
    public double nextDouble() {
        return (key.deriveChild(position++).bits() >>> 11) * 0x1p-53;
    }

    /// Returns a uniform integer in [0, `bound`).
    public int nextInt(int bound) {
        return (int) (nextDouble() * bound);
    }

    /// Returns a copy of `values` in random order, using the Fisher–Yates shuffle.
    public int[] shuffleCopy(int[] values) {
        int[] result = values.clone();
        for (int last = result.length - 1; last > 0; last--) {
            int swapIndex = nextInt(last + 1);
            int swapped = result[last];
            result[last] = result[swapIndex];
            result[swapIndex] = swapped;
        }
        return result;
    }
}
