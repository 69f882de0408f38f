package capacitylab.random;

/// The scalar, double-precision reference implementation of the noise.
public final class ReferenceGaussian {
    private ReferenceGaussian() {}

    public static double computeSample(RandomKey key, int stream, int element) {
        long words = computeWords(key, stream, element);
        float uniform = Math.fma((float) ((int) words >>> 1), 0x1p-31f, 0x1p-32f);
        double angle = Math.PI * (int) (words >> 32) / 0x1p31;
        return Math.sqrt(-2 * Math.log(uniform)) * (element % 32 < 16 ? Math.cos(angle) : Math.sin(angle));
    }

    /// Returns the uniform value that dropout compares with its rate.
    public static double computeUniform(RandomKey key, int stream, int element) {
        return ((int) (computeWords(key, stream, element) >> (element % 32 < 16 ? 0 : 32)) >>> 8) * 0x1p-24;
    }

    private static long computeWords(RandomKey key, int stream, int element) {
        return Threefry.encryptCounter(key.bits(), element / 32 * 16 + element % 16, stream);
    }
}
