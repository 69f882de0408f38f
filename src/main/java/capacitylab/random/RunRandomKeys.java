package capacitylab.random;

/// The independent random streams of one run. Consuming more of one stream never affects another.
public record RunRandomKeys(long seed) {
    /// Returns the key of the initial values of the parameter tensor at `parameterIndex`.
    public RandomKey getWeightKey(int parameterIndex) {
        return getStreamKey(0).deriveChild(parameterIndex);
    }

    public RandomKey getLabelShuffleKey() {
        return getStreamKey(1);
    }

    /// Returns the key of the random-pixel images.
    ///
    /// @param splitIndex 0 for the training images, 1 for the test images
    public RandomKey getRandomPixelKey(int splitIndex) {
        return getStreamKey(2).deriveChild(splitIndex);
    }

    public RandomKey getBatchOrderKey(int epoch) {
        return getStreamKey(3).deriveChild(epoch);
    }

    public RandomKey getTrainingNoiseKey(int step) {
        return getStreamKey(4).deriveChild(step);
    }

    /// Returns the key of the image order and the noise in the evaluation after `step`.
    public RandomKey getEvaluationKey(int step) {
        return getStreamKey(5).deriveChild(step);
    }

    public RandomKey getDegradationKey(int imageIndex) {
        return getStreamKey(6).deriveChild(imageIndex);
    }

    /// Returns the key that selects the images whose labels are shuffled, if only a fraction of them are.
    public RandomKey getShuffledSubsetKey() {
        return getStreamKey(7);
    }

    public RandomKey getInspectionKey() {
        return getStreamKey(8);
    }

    /// Returns the key of the noise in every evaluation on perturbed images.
    public RandomKey getPerturbationKey() {
        return getStreamKey(9);
    }

    private RandomKey getStreamKey(int streamIndex) {
        return new RandomKey(seed).deriveChild(streamIndex);
    }
}
