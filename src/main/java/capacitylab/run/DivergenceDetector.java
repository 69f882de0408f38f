package capacitylab.run;

import capacitylab.network.Layer;
import capacitylab.settings.RunSettings;
import capacitylab.settings.Setting;
import capacitylab.settings.Settings;
import java.util.stream.Stream;

/// Distinguishes a failure of optimisation from a limit of capacity. Both end near chance accuracy, but a network that
/// lacks capacity can still approach the chance-level loss, and training never increases its loss above the initial
/// value. With batch norm a loss can explode and stay finite, so it is compared with the untrained network's.
public final class DivergenceDetector {
    /// This limit is high because, at the paper's own settings, the loss of small-inception rises tenfold in its
    /// first steps.
    private static final double MAX_RATIO_AT_ANY_POINT = 100;

    /// At an ordinary step size, a run with fewer steps may end before that initial rise has passed.
    private static final int TRANSIENT_STEP_COUNT = 100;

    private static final double MAX_RATIO_DURING_TRANSIENT = 2;

    /// The limit on `learningRate / ((1 - momentum) * batch)`, to which the excess loss from gradient noise is
    /// proportional. The classroom preset has 0.01, and the paper at most 0.008.
    private static final double MAX_ORDINARY_STEP_SIZE = 0.021;

    /// Gives Adam's usual learning rate, 0.001, the step size of the classroom preset.
    private static final double ADAM_STEP_SIZE_FACTOR = 10;

    /// Below this step size, noise alone can produce a loss that resembles a spike.
    private static final double MAX_NOISY_STEP_SIZE = 0.11;

    /// A noisy network at its capacity limit ends a few percent above the chance-level loss.
    private static final double NOISY_CHANCE_LOSS_MARGIN = 1.1;

    private DivergenceDetector() {}

    /// Returns whether the loss curve of `run` indicates divergence.
    ///
    /// @param run must have all of its metrics records
    /// @param complete whether the run has completed its last step
    public static boolean hasDiverged(RunResult run, boolean complete) {
        double initialLoss = Math.max(run.metricsRecords().getFirst().training().getMeanLoss(), computeChanceLoss(run));
        if (run.metricsRecords().getLast().training().getMeanLoss() > MAX_RATIO_AT_ANY_POINT * initialLoss) {
            return true;
        }
        if (!complete || !mayHaveDiverged(run)) {
            return false;
        }
        RunSettings settings = run.getSettings();
        // The initial loss is measured on one batch, so its sampling error widens the margin.
        double maxRatio = 1.1 + 1 / Math.sqrt(settings.getBatchSize());
        boolean transientRise = run.metricsRecords().getLast().step() < TRANSIENT_STEP_COUNT
                && computeStepSize(settings) <= MAX_ORDINARY_STEP_SIZE;
        double finalLoss = run.computeTrainingMetrics().orElseThrow().getMeanLoss();
        if (finalLoss > (transientRise ? MAX_RATIO_DURING_TRANSIENT : maxRatio) * initialLoss) {
            return true;
        }
        return canCollapse(settings)
                && run.metricsRecords().stream()
                        .anyMatch(metricsRecord -> metricsRecord.training().getMeanLoss() > maxRatio * initialLoss);
    }

    /// Returns false if a complete run cannot have diverged, regardless of its earlier metrics records.
    ///
    /// @param run needs only its summary record
    public static boolean mayHaveDiverged(RunResult run) {
        // Increasing σ during training raises the loss without any instability.
        double margin =
                !isRegularised(run.getSettings()) && canCollapse(run.getSettings()) ? 1 : NOISY_CHANCE_LOSS_MARGIN;
        return run.record().hasConstantNoise()
                && run.computeTrainingMetrics()
                        .filter(metrics -> metrics.getMeanLoss() >= margin * computeChanceLoss(run))
                        .isPresent();
    }

    /// Returns whether a loss spike without recovery indicates dead units. With batch norm and an ordinary step
    /// size it does not: the paper's networks spike, and then stay at chance for several epochs or, with noise,
    /// permanently.
    private static boolean canCollapse(RunSettings settings) {
        if (isRegularised(settings)) {
            return computeStepSize(settings) > MAX_NOISY_STEP_SIZE;
        }
        return computeStepSize(settings) > MAX_ORDINARY_STEP_SIZE
                || settings.getNetwork().layers().stream()
                        .anyMatch(layer -> layer.getEffectiveOverrides().noBatchNorm());
    }

    private static double computeStepSize(RunSettings settings) {
        return switch (settings.get(Settings.OPTIMIZER)) {
            case SGD -> settings.getLearningRate() / (1 - settings.getMomentum()) / settings.getBatchSize();
            case ADAM -> ADAM_STEP_SIZE_FACTOR * settings.getLearningRate();
        };
    }

    /// Returns whether something other than instability can keep the training loss at the chance level.
    private static boolean isRegularised(RunSettings settings) {
        return settings.getSigma() > 0
                || !Stream.<Setting<?>>of(Settings.INPUT_NOISE, Settings.AUGMENTATION, Settings.WEIGHT_DECAY)
                        .allMatch(settings::isDefault)
                || settings.getNetwork().hasLayerNoise()
                || settings.getNetwork().layers().stream().anyMatch(Layer.Dropout.class::isInstance);
    }

    private static double computeChanceLoss(RunResult run) {
        return Math.log(run.record().data().classes());
    }
}
