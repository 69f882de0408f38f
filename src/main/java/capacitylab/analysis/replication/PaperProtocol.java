package capacitylab.analysis.replication;

import capacitylab.data.cifar.Cifar10;
import capacitylab.data.repository.DataSetRepository;
import capacitylab.experiment.Experiment;
import capacitylab.experiment.store.ExperimentSnapshot;
import capacitylab.run.StepCounts;
import capacitylab.settings.RunSettings;
import capacitylab.settings.Setting;
import capacitylab.settings.Settings;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/// Decides whether a study follows the protocol of the paper or of a quick preset, so that it may be compared with the
/// paper by default. The paper's independent variables may take any value: σ, activation, bottleneck, condition, seed,
/// and a smaller data set at the same number of steps.
public final class PaperProtocol {
    /// The number of classes in both supported data sets.
    private static final int CLASS_COUNT = 10;

    /// The initial learning rate in the authors' code.
    private static final double CODE_LEARNING_RATE = 0.01;

    private static final Set<Double> INVERSE_TIME_DECAYS = Set.of(0.0, 0.0001);

    /// The settings that may differ from their defaults. Every other setting that has a default must equal it.
    private static final Set<Setting<?>> VARIED_SETTINGS =
            Set.of(Settings.START, Settings.DIET, Settings.INVERSE_TIME_DECAY);

    /// Allows for `sameSteps` rounding the step count to whole epochs.
    private static final double STEP_COUNT_TOLERANCE = 0.03;

    /// The settings of one run of each protocol.
    private static final List<RunSettings> REFERENCES = Stream.of(
                    "perturbed-quick",
                    PublishedResults.INCEPTION,
                    PublishedResults.ALEXNET,
                    "pretraining-quick",
                    "pretraining")
            .map(preset -> Experiment.load(preset).expandRuns().getFirst())
            .toList();

    private PaperProtocol() {}

    /// Returns whether figures show the published curves. This is the `published` setting or, if that is not
    /// specified, [#isFollowedBy].
    public static boolean showsPublished(ExperimentSnapshot snapshot) {
        Experiment experiment = snapshot.experiment();
        return experiment.settings().containsKey(Settings.PUBLISHED.getKey())
                ? experiment.parseOptions().get(Settings.PUBLISHED)
                : isFollowedBy(snapshot);
    }

    /// Returns whether the runs follow the protocol of the paper or of a quick preset, rather than a custom design.
    public static boolean isFollowedBy(ExperimentSnapshot snapshot) {
        List<RunSettings> runs = snapshot.listPlannedRuns();
        String dataName = snapshot.getDataName();
        boolean isCifar = dataName.equals(Cifar10.NAME);
        boolean isBuiltIn = dataName.equals(DataSetRepository.getTitle(DataSetRepository.BUILT_IN));
        return runs.stream()
                .filter(run -> run.getSeed() == runs.getFirst().getSeed())
                .allMatch(run -> REFERENCES.stream()
                        .filter(reference -> isCifar
                                || (isBuiltIn
                                        && reference.getImagesPerClass() < PublishedResults.FULL_IMAGES_PER_CLASS))
                        .anyMatch(reference -> matchesReference(run, reference)));
    }

    private static boolean matchesReference(RunSettings run, RunSettings reference) {
        boolean isPaperScale = reference.getImagesPerClass() == PublishedResults.FULL_IMAGES_PER_CLASS;
        StepCounts counts = StepCounts.compute(run, CLASS_COUNT);
        StepCounts referenceCounts = StepCounts.compute(reference, CLASS_COUNT);
        double stepRatio = (double) counts.totalSteps() / referenceCounts.totalSteps();
        // Appendix D trains for twice as long.
        boolean hasSameStepCount =
                Math.abs(stepRatio - 1) < STEP_COUNT_TOLERANCE || Math.abs(stepRatio / 2 - 1) < STEP_COUNT_TOLERANCE;
        return run.getNetwork().equals(reference.getNetwork())
                && run.getImagesPerClass() <= reference.getImagesPerClass()
                && run.getBatchSize() == reference.getBatchSize()
                && hasSameStepCount
                && (run.getLearningRate() == reference.getLearningRate()
                        || (isPaperScale && run.getLearningRate() == CODE_LEARNING_RATE))
                && run.getDecay() == reference.getDecay()
                && counts.decayPeriod() == referenceCounts.decayPeriod()
                && INVERSE_TIME_DECAYS.contains(run.get(Settings.INVERSE_TIME_DECAY))
                && run.getMomentum() == reference.getMomentum()
                && Settings.RUN_SETTINGS.stream()
                        .filter(setting -> setting.getDefaultValue().isPresent() && !VARIED_SETTINGS.contains(setting))
                        .allMatch(run::isDefault);
    }
}
