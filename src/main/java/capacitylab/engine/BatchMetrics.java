package capacitylab.engine;

/// Classification metrics accumulated over a number of images.
///
/// @param totalLoss cross-entropy in nats, summed over the images
public record BatchMetrics(int images, int correct, double totalLoss) {
    public static final BatchMetrics NONE = new BatchMetrics(0, 0, 0);

    /// Returns the fraction of images classified correctly, or NaN if there are none.
    public double getAccuracy() {
        return (double) correct / images;
    }

    /// Returns the cross-entropy per image in nats, or NaN if there are no images.
    public double getMeanLoss() {
        return totalLoss / images;
    }

    /// Returns the metrics of the images of both this and `other`.
    public BatchMetrics plus(BatchMetrics other) {
        return new BatchMetrics(images + other.images, correct + other.correct, totalLoss + other.totalLoss);
    }
}
