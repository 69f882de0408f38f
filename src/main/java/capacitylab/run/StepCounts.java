package capacitylab.run;

import capacitylab.settings.RunSettings;

/// The lengths of a run's epoch, training and learning-rate period, which depend only on its settings and on the
/// number of classes.
///
/// @param epochImageCount the number of training images
/// @param stepsPerEpoch the number of batches in an epoch. A last batch of one image is merged into the previous batch
/// @param decayPeriod the number of steps between two stepwise decays of the learning rate
public record StepCounts(long epochImageCount, long stepsPerEpoch, long totalSteps, long decayPeriod) {
    /// Returns the counts of a run with `settings` on a data set of `classCount` classes.
    public static StepCounts compute(RunSettings settings, int classCount) {
        long imageCount = (long) settings.getImagesPerClass() * classCount;
        long stepsPerEpoch = Math.max(1, Math.ceilDiv(imageCount - 1, settings.getBatchSize()));
        return new StepCounts(
                imageCount,
                stepsPerEpoch,
                stepsPerEpoch * settings.getEpochs(),
                settings.getDecayInterval() == 0 ? stepsPerEpoch : settings.getDecayInterval());
    }
}
