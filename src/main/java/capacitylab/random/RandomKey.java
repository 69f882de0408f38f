package capacitylab.random;

/// Identifies one stream of random values. Its children are independent of it and of each other.
public record RandomKey(long bits) {
    /// Returns the child key at `index`. The same key and `index` always produce the same child.
    public RandomKey deriveChild(long index) {
        return new RandomKey(Threefry.encryptCounter(bits, (int) index, (int) (index >>> 32)));
    }

    /// Returns a generator of this key's uniform values. Use a key either for children or for a generator, never
    /// for both.
    public UniformGenerator createGenerator() {
        return new UniformGenerator(this);
    }
}
