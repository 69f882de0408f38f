package capacitylab.analysis.yoked;

import capacitylab.data.DataSet;
import capacitylab.data.LabelledImages;
import capacitylab.engine.Batch;
import capacitylab.engine.BatchMetrics;
import capacitylab.engine.ModelState;
import capacitylab.engine.TrainingEngine;
import capacitylab.engine.UpdateStep;
import capacitylab.engine.cpu.CpuKernels;
import capacitylab.engine.plan.PlannedEngine;
import capacitylab.error.UserFacingException;
import capacitylab.format.TextFormats;
import capacitylab.human.GroupAnalysis;
import capacitylab.human.ParticipantRecord;
import capacitylab.human.ProtocolParameter;
import capacitylab.human.StimulusPool;
import capacitylab.human.Trial;
import capacitylab.network.Activation;
import capacitylab.network.Augmentation;
import capacitylab.network.Bottleneck;
import capacitylab.network.GraphOptions;
import capacitylab.network.Layer;
import capacitylab.network.LayerOverrides;
import capacitylab.network.NetworkDefinition;
import capacitylab.network.OperationGraph;
import capacitylab.random.RunRandomKeys;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;

/// A yoked control: a network that receives a participant's trials. It sees the same images in the same order,
/// responds to each before it is trained on it, and is trained only on trials in which the participant had feedback.
public final class YokedNetwork {
    /// The seeds of the networks that are averaged. They differ in their initial weights and their noise.
    private static final List<Integer> SEEDS = List.of(1, 2, 3, 4, 5);

    private static final float LEARNING_RATE = 0.01f;
    private static final int BISECTION_STEP_COUNT = 6;

    /// The classroom network without batch norm, because batch norm cannot be trained with a batch size of 1.
    private static final NetworkDefinition NETWORK = removeBatchNorm(NetworkDefinition.PRESETS.load("classroom"));

    /// The responses of the networks at one noise level.
    ///
    /// @param networks each network's trials, with the participant's response times so that the same trials are
    ///     valid
    /// @param divergedCount the number of networks that are omitted because their loss was not finite
    public record Result(YokedNoise noise, List<ParticipantRecord> networks, int divergedCount) {
        /// Returns the mean of [YokedNetwork#computeLateAccuracy] over the networks, or NaN if all of them diverged.
        public double computeMeanAccuracy() {
            return networks.stream()
                    .flatMapToDouble(network -> computeLateAccuracy(network).stream())
                    .average()
                    .orElse(Double.NaN);
        }

        /// Returns a sentence that compares the accuracy of `participant` with that of the networks.
        public String describeComparison(ParticipantRecord participant) {
            String participantClause = "Over the second half of training and the test, the participant was right in "
                    + TextFormats.formatPercent(computeLateAccuracy(participant).orElseThrow());
            return participantClause
                    + (networks.isEmpty()
                            ? ". Every network diverged."
                            : ", and the network with noise " + noise.describeLevels() + " in "
                                    + TextFormats.formatPercent(computeMeanAccuracy()) + ".");
        }
    }

    private final ParticipantRecord participant;
    private final LabelledImages images;

    /// Creates a network for the trials of `participant`, with images from `stimulusPool`.
    ///
    /// @throws UserFacingException if `participant` has no valid trial after the first half of training
    public YokedNetwork(ParticipantRecord participant, StimulusPool stimulusPool) {
        if (computeLateAccuracy(participant).isEmpty()) {
            throw new UserFacingException(participant.getId() + " has no valid trial after the first half of training");
        }
        this.participant = participant;
        images = stimulusPool.sampleImages(participant.schedule(), DataSet.DEFAULT_SHAPE.width());
    }

    /// Returns the accuracy over the second half of training and the test, on which participant and network are
    /// compared.
    public static OptionalDouble computeLateAccuracy(ParticipantRecord participant) {
        return participant.computeAccuracy(
                participant.getProtocol().getValue(ProtocolParameter.TRAINING_TRIALS) / 2,
                participant.getProtocol().getTrialCount());
    }

    /// Trains one network per seed with `noise`, and returns their responses.
    public Result runWithNoise(YokedNoise noise) {
        return runSeeds(noise, SEEDS);
    }

    /// Returns the result at approximately the smallest level of `source` at which the network is no more accurate
    /// than the participant, found by bisection. That is 0 if it is no more accurate without that noise, and the
    /// maximum if no level suffices. A participant at or below chance is matched by a network near chance.
    ///
    /// @param baseNoise supplies the level of the other source
    public Result matchParticipantAccuracy(YokedNoise baseNoise, YokedNoise.Source source) {
        double targetAccuracy =
                Math.max(computeLateAccuracy(participant).orElseThrow(), GroupAnalysis.CHANCE_ACCURACY + 0.03);
        Result withoutNoise = runWithNoise(baseNoise.withLevelPercent(source, 0));
        if (withoutNoise.computeMeanAccuracy() <= targetAccuracy) {
            return withoutNoise;
        }
        int lowPercent = 0;
        int highPercent = 100;
        Optional<Result> belowTarget = Optional.empty();
        for (int i = 0; i < BISECTION_STEP_COUNT; i++) {
            int percent = Math.ceilDiv(lowPercent + highPercent, 2);
            Result candidate = runWithNoise(baseNoise.withLevelPercent(source, percent));
            if (candidate.computeMeanAccuracy() > targetAccuracy) {
                lowPercent = percent;
            } else {
                highPercent = percent;
                belowTarget = Optional.of(candidate);
            }
        }
        return belowTarget.orElseGet(() -> runWithNoise(baseNoise.withLevelPercent(source, 100)));
    }

    /// Trains one network for each of `seeds`, and returns their responses.
    Result runSeeds(YokedNoise noise, List<Integer> seeds) {
        OperationGraph graph = buildGraph(noise.inputNoise());
        try (TrainingEngine engine = new PlannedEngine(graph, 1, new CpuKernels(1))) {
            var networks = new ArrayList<ParticipantRecord>();
            for (int seed : seeds) {
                var randomKeys = new RunRandomKeys(seed);
                engine.restoreState(ModelState.createInitial(graph, randomKeys));
                replayTrials(engine, noise.sigma(), randomKeys).ifPresent(networks::add);
            }
            return new Result(noise, List.copyOf(networks), seeds.size() - networks.size());
        }
    }

    private static OperationGraph buildGraph(double inputNoise) {
        return NETWORK.buildGraph(
                2,
                GraphOptions.of(Activation.RELU, Bottleneck.NONE)
                        .withInputStage(new GraphOptions.InputStage(Augmentation.NONE, 0, inputNoise)));
    }

    /// Returns one network's responses to the participant's trials, or empty if it diverges.
    private Optional<ParticipantRecord> replayTrials(TrainingEngine engine, double sigma, RunRandomKeys randomKeys) {
        var networkTrials = new ArrayList<Trial>();
        for (Trial trial : participant.trials()) {
            var batch = new Batch(
                    images, List.of(trial.imageIndex()), (float) sigma, randomKeys.getTrainingNoiseKey(trial.index()));
            if (trial.hadFeedback(participant.getProtocol())) {
                engine.trainBatch(batch, new UpdateStep(0, LEARNING_RATE, 0));
            } else {
                engine.evaluateBatch(batch);
            }
            BatchMetrics metrics = engine.readAndResetMetrics();
            if (!Double.isFinite(metrics.getMeanLoss())) {
                return Optional.empty();
            }
            int predictedCategory = metrics.correct() == 1 ? batch.getLabel(0) : 1 - batch.getLabel(0);
            networkTrials.add(new Trial(
                    trial.index(),
                    trial.imageIndex(),
                    trial.response()
                            .map(response -> new Trial.Response(predictedCategory, response.reactionTimeMillis())),
                    trial.timings()));
        }
        return Optional.of(new ParticipantRecord(participant.schedule(), networkTrials));
    }

    private static NetworkDefinition removeBatchNorm(NetworkDefinition network) {
        Optional<LayerOverrides> overrides = Optional.of(LayerOverrides.NO_BATCH_NORM);
        return network.withNameAndLayers(
                network.name(),
                network.layers().stream()
                        .map(layer -> switch (layer) {
                            case Layer.Conv conv ->
                                new Layer.Conv(conv.filters(), conv.size(), conv.stride(), overrides);
                            case Layer.Dense dense -> new Layer.Dense(dense.units(), overrides);
                            default -> layer;
                        })
                        .toList());
    }
}
