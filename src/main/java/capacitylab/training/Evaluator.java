package capacitylab.training;

import capacitylab.data.LabelledImages;
import capacitylab.engine.Batch;
import capacitylab.engine.BatchMetrics;
import capacitylab.engine.TrainingEngine;
import capacitylab.model.BatchNormCalibration;
import capacitylab.random.RandomKey;
import capacitylab.random.RunRandomKeys;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;

/// Evaluates a run's network on its test images. The batch-norm statistics are measured on training images before each
/// test, so they are never stale.
public final class Evaluator {
    private static final int QUICK_CALIBRATION_IMAGE_COUNT = 200;
    private static final int QUICK_TEST_IMAGE_COUNT = 500;

    private final LabelledImages trainingImages;
    private final LabelledImages testImages;
    private final RunRandomKeys randomKeys;
    private final int batchSize;

    Evaluator(LabelledImages trainingImages, LabelledImages testImages, RunRandomKeys randomKeys, int batchSize) {
        this.trainingImages = trainingImages;
        this.testImages = testImages;
        this.randomKeys = randomKeys;
        this.batchSize = Math.min(batchSize, trainingImages.getImageCount());
    }

    /// Measures the batch-norm statistics and returns the test metrics.
    ///
    /// @param isFullTest whether to use every test image rather than the first few hundred
    /// @param shouldContinue called before each batch
    /// @return empty if `shouldContinue` returned false
    Optional<BatchMetrics> calibrateAndEvaluate(
            TrainingEngine engine, int step, double sigma, boolean isFullTest, BooleanSupplier shouldContinue) {
        RandomKey key = randomKeys.getEvaluationKey(step);
        int imageCount = isFullTest ? BatchNormCalibration.FULL_IMAGE_COUNT : QUICK_CALIBRATION_IMAGE_COUNT;
        engine.calibrateBatchNorm(
                BatchNormCalibration.createBatches(trainingImages, imageCount, batchSize, sigma, key));
        return evaluateImages(
                engine,
                testImages,
                isFullTest ? testImages.getImageCount() : Math.min(testImages.getImageCount(), QUICK_TEST_IMAGE_COUNT),
                batchSize,
                sigma,
                deriveTestNoiseKey(key),
                shouldContinue);
    }

    /// Returns the key of the noise on the test images, in the evaluation whose key is `evaluationKey`.
    public static RandomKey deriveTestNoiseKey(RandomKey evaluationKey) {
        return evaluationKey.deriveChild(2);
    }

    /// Returns the metrics on the first `imageCount` images with the engine's current statistics, or empty if
    /// `shouldContinue` returns false.
    public static Optional<BatchMetrics> evaluateImages(
            TrainingEngine engine,
            LabelledImages images,
            int imageCount,
            int batchSize,
            double sigma,
            RandomKey noiseKey,
            BooleanSupplier shouldContinue) {
        int[] indices = IntStream.range(0, imageCount).toArray();
        for (int from = 0; from < imageCount; from += batchSize) {
            if (!shouldContinue.getAsBoolean()) {
                return Optional.empty();
            }
            engine.evaluateBatch(new Batch(
                    images, indices, from, Math.min(imageCount, from + batchSize), sigma, noiseKey.deriveChild(from)));
        }
        return Optional.of(engine.readAndResetMetrics());
    }
}
