package capacitylab.cli;

import capacitylab.data.cifar.Cifar10;
import capacitylab.data.synthetic.SyntheticDataSet;
import capacitylab.engine.Precision;
import capacitylab.engine.backend.EngineBackend;
import capacitylab.engine.backend.EngineType;
import capacitylab.engine.gpu.GpuDevice;
import capacitylab.engine.select.BackendSelector;
import capacitylab.error.UserFacingException;
import capacitylab.experiment.Experiment;
import capacitylab.io.file.BundledResources;
import capacitylab.settings.Settings;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.Callable;
import org.apache.commons.lang3.SystemUtils;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/// The `check` command, which verifies and measures a GPU engine.
@Command(
        name = "check",
        description =
                "Compares a GPU engine with cpu, times it beside PyTorch, profiles it, trains at the paper's scale, and prints a report. It exits with 1 if a check fails.")
final class EngineCheckCommand implements Callable<Integer> {
    /// The paper-scale run is skipped if its predicted duration exceeds this, unless it is the only selected
    /// group.
    private static final double MAX_PAPER_SECONDS = 20 * 60;

    private final BackendSelector backendSelector;

    @Spec
    private CommandSpec spec;

    @Option(names = "--engine", paramLabel = "ENGINE", description = "cuda (the default) or opencl.")
    private String engine = EngineType.CUDA.getKeyword();

    @Option(
            names = "--only",
            split = ",",
            paramLabel = "PART",
            description = "One or more of parity, effect, speed, profile and paper.")
    private Set<CheckGroup> checkGroups = EnumSet.allOf(CheckGroup.class);

    @Option(
            names = "--networks",
            split = ",",
            paramLabel = "NAME",
            description = "Presets; the three small ones by default.")
    private List<String> networks = List.of("classroom", "small-alexnet", "small-inception");

    @Option(names = "--batch", paramLabel = "N", description = "The batch size for the speed measurements (128).")
    private int batchSize = 128;

    @Option(
            names = "--slice",
            paramLabel = "DIR",
            description =
                    "The start of CIFAR-10's first and test batches, for the classroom effect; otherwise it uses the built-in data.")
    private @Nullable Path cifarSubsetDirectory;

    @Option(
            names = "--python",
            paramLabel = "PROGRAM",
            description = "A Python interpreter with PyTorch, which is then timed too.")
    private @Nullable String python;

    @Option(
            names = "--precisions",
            split = ",",
            paramLabel = "PRECISION",
            description = "One or more of float32, tf32 and bf16; by default all that the GPU supports.")
    private Set<Precision> precisions = EnumSet.allOf(Precision.class);

    @Option(
            names = "--set",
            paramLabel = "KEY=VALUE[,VALUE...]",
            description = "Changes a setting of the run at the paper's scale, which has sigma 0.3.")
    private List<String> assignments = new ArrayList<>();

    enum CheckGroup {
        PARITY,
        EFFECT,
        SPEED,
        PROFILE,
        PAPER
    }

    EngineCheckCommand(BackendSelector backendSelector) {
        this.backendSelector = backendSelector;
    }

    @Override
    public Integer call() {
        EngineType engineType = EngineType.parse(engine);
        if (engineType != EngineType.CUDA && engineType != EngineType.OPENCL) {
            throw new UserFacingException("--engine must be cuda or opencl for check, but is '" + engine + "'");
        }
        GpuDevice gpu = backendSelector.listDevices(engineType).getFirst();
        List<Precision> supportedPrecisions = precisions.stream()
                .filter(precision -> supportsPrecision(gpu, precision))
                .sorted()
                .toList();
        if (supportedPrecisions.isEmpty()) {
            throw new UserFacingException(
                    gpu.getName() + " supports none of the values of --precisions. Omit that option");
        }
        Experiment presets = BenchmarkCommand.createExperiment(networks, batchSize);
        Experiment paperExperiment = TrainingChecks.createPaperExperiment(supportedPrecisions.getLast())
                .withAssignments(assignments);
        PrintWriter out = spec.commandLine().getOut();
        out.printf(
                        "Capacity Lab %s, %s on %s (%s), %s, %s cores%n",
                        BundledResources.readVersion(),
                        engineType.getKeyword(),
                        gpu.getName(),
                        gpu.getSoftwareVersions(),
                        SystemUtils.OS_NAME,
                        Runtime.getRuntime().availableProcessors())
                .flush();
        var report = new CheckReport(out);
        // Use only the first GPU and skip its self-test, so that one failure does not hide the other rows.
        EngineBackend backend = EngineBackend.createGpuBackend(engineType, List.of(gpu));
        var speedChecks = new SpeedChecks(report, gpu, backend);
        var trainingChecks = new TrainingChecks(report, backend);
        for (CheckGroup checkGroup : new TreeSet<>(checkGroups)) {
            switch (checkGroup) {
                case PARITY -> new ParityChecks(report, gpu, supportedPrecisions).addRows(presets);
                case EFFECT ->
                    trainingChecks.addEffectRow(
                            cifarSubsetDirectory == null
                                    ? new SyntheticDataSet()
                                    : Cifar10.readTruncatedBatches(cifarSubsetDirectory));
                case SPEED ->
                    speedChecks.addSpeedRows(
                            presets.withValues(Settings.PRECISION, supportedPrecisions)
                                    .expandRuns(),
                            Optional.ofNullable(python));
                case PROFILE ->
                    speedChecks.addProfileRows(presets.withSetting(Settings.PRECISION, supportedPrecisions.getLast())
                            .expandRuns());
                case PAPER ->
                    trainingChecks.addPaperRow(
                            paperExperiment, checkGroups.size() == 1 ? Double.POSITIVE_INFINITY : MAX_PAPER_SECONDS);
            }
        }
        out.println(report.getFailureCount() == 0 ? "All checks passed" : report.getFailureCount() + " failed");
        return report.getFailureCount() == 0 ? 0 : 1;
    }

    private static boolean supportsPrecision(GpuDevice gpu, Precision precision) {
        try {
            return gpu.resolvePrecision(precision) == precision;
        } catch (UserFacingException _) {
            return false;
        }
    }
}
