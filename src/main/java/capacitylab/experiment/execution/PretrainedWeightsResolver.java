package capacitylab.experiment.execution;

import capacitylab.data.Condition;
import capacitylab.data.repository.DataSetRepository;
import capacitylab.data.synthetic.SyntheticDataSet;
import capacitylab.engine.Precision;
import capacitylab.error.UserFacingException;
import capacitylab.experiment.Experiment;
import capacitylab.experiment.store.ExperimentDirectory;
import capacitylab.experiment.store.ModelLoader;
import capacitylab.io.json.JsonFiles;
import capacitylab.model.ImagenetWeights;
import capacitylab.model.PretrainedWeights;
import capacitylab.model.WeightsSource;
import capacitylab.platform.AppDirectories;
import capacitylab.run.RunRecord;
import capacitylab.run.RunStatus;
import capacitylab.settings.RunSettings;
import capacitylab.settings.Settings;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.concurrent.CancellationException;
import java.util.function.Function;
import org.apache.commons.codec.digest.DigestUtils;

/// Loads or trains the initial weights that an experiment's `weights` field names.
public final class PretrainedWeightsResolver {

    private PretrainedWeightsResolver() {}

    /// Returns a function that supplies the initial weights of each run that is not randomly initialised.
    ///
    /// @param runner trains the [WeightsSource#OBJECTS] weights, which are then cached in the application's home
    ///     directory
    static Function<RunSettings, PretrainedWeights> createWeightsProvider(
            Experiment experiment, AppDirectories appDirectories, ExperimentRunner runner) {
        var weightsByPath = new HashMap<Path, PretrainedWeights>();
        var pathsByExperiment = new HashMap<Experiment, Path>();
        return run -> {
            String source = experiment
                    .weights()
                    .orElseThrow(
                            () -> new UserFacingException(
                                    "start=" + run.getInitialisation().getKeyword()
                                            + " needs pre-trained weights. Specify --weights imagenet, imagenet-resnet-18, objects or a path"));

            Path weightsPath = source.equals(WeightsSource.OBJECTS)
                    ? pathsByExperiment.computeIfAbsent(
                            createPretrainingExperiment(run),
                            pretraining -> runPretraining(pretraining, appDirectories, runner))
                    : ImagenetWeights.resolvePath(source, appDirectories);
            return weightsByPath.computeIfAbsent(
                    weightsPath,
                    path -> PretrainedWeights.read(
                            path,
                            record -> new ModelLoader(new DataSetRepository(appDirectories)).findSample(path, record)));
        };
    }

    /// Returns the experiment that pre-trains the network of `run`. Every setting is explicit, because a change to
    /// the preset would otherwise change the IDs of the runs that use these weights.
    private static Experiment createPretrainingExperiment(RunSettings run) {
        return Experiment.load("classroom")
                .withSetting(Settings.NETWORK, run.getNetwork())
                .withSetting(Settings.ACTIVATION, run.getActivation())
                .withSetting(Settings.BOTTLENECK, run.getBottleneck())
                .withSetting(Settings.CONDITION, Condition.NATURAL)
                .withSetting(Settings.SIGMA, 0.0)
                .withSetting(Settings.IMAGES_PER_CLASS, 1000)
                .withSetting(Settings.SEED, 1L)
                .withSetting(Settings.BATCH, 50)
                .withSetting(Settings.DECAY, 0.95)
                .withSetting(Settings.DECAY_EVERY, 0)
                .withSetting(Settings.MOMENTUM, 0.9)
                .withSetting(Settings.PRECISION, Precision.TF32)
                .withSetting(Settings.EPOCHS, 5)
                .withSetting(Settings.LEARNING_RATE, 0.01);
    }

    private static Path runPretraining(Experiment pretraining, AppDirectories appDirectories, ExperimentRunner runner) {
        String directoryName = DigestUtils.sha256Hex(JsonFiles.MAPPER.writeValueAsString(pretraining.expandRuns()))
                .substring(0, 16);
        var directory = new ExperimentDirectory(
                appDirectories.root().resolve("pretrained").resolve(directoryName));
        runner.runExperiment(pretraining, SyntheticDataSet.createPretrainingSet(), directory);
        RunRecord record = directory.readResults().stream()
                .findFirst()
                .orElseThrow(CancellationException::new)
                .record();
        if (record.status() == RunStatus.DIVERGED) {
            throw new UserFacingException(
                    "Pre-training " + record.settings().getNetwork().name()
                            + " diverged. Train it as a separate experiment, and pass that run's directory as the weights");
        }
        if (record.status() != RunStatus.FINISHED) {
            throw new CancellationException();
        }
        return directory.getRunDirectory(record.computeId()).path();
    }
}
