package capacitylab.cli;

import capacitylab.data.repository.DataSetRepository;
import capacitylab.engine.Precision;
import capacitylab.engine.backend.EngineBackend;
import capacitylab.engine.backend.EngineType;
import capacitylab.engine.select.BackendSelector;
import capacitylab.engine.select.ProbeResult;
import capacitylab.error.UserFacingException;
import capacitylab.experiment.Experiment;
import capacitylab.format.TextFormats;
import capacitylab.io.file.BundledResources;
import capacitylab.platform.AppDirectories;
import capacitylab.platform.JvmCommandBuilder;
import capacitylab.settings.RunSettings;
import capacitylab.settings.Settings;
import capacitylab.training.RunBenchmark;
import java.awt.GraphicsEnvironment;
import java.time.Duration;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.lang3.SystemUtils;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/// The `doctor` command, which reports the state of Java, the fonts, the engines and the data sets.
@Command(name = "doctor", description = "Shows the Java, engines, GPUs and data found, and how to get what is missing.")
final class DiagnosticsCommand implements Runnable {
    private static final Set<Precision> DEFAULT_PRECISIONS = Set.of(Precision.TF32);

    private final DataSetRepository repository;
    private final BackendSelector backendSelector;

    @Spec
    private CommandSpec spec;

    @Option(names = "--engine", paramLabel = "ENGINE", description = "Checks only this engine.")
    private Optional<String> engine = Optional.empty();

    DiagnosticsCommand(DataSetRepository repository, BackendSelector backendSelector) {
        this.repository = repository;
        this.backendSelector = backendSelector;
    }

    @Override
    public void run() {
        if (engine.isPresent()) {
            spec.commandLine().getOut().println(checkEngine(EngineType.parse(engine.get())));
            return;
        }
        printCheck("Capacity Lab", BundledResources::readVersion);
        printCheck("Java", () -> Runtime.version() + " on " + SystemUtils.OS_NAME + " " + SystemUtils.OS_ARCH);
        printCheck("Fonts", DiagnosticsCommand::describeFonts);
        for (EngineType engineType : EnumSet.complementOf(EnumSet.of(EngineType.AUTO))) {
            printCheck("Engine " + engineType.getKeyword(), () -> checkEngineInSubprocess(engineType));
        }
        printCheck("Engine auto", () -> checkEngineInSubprocess(EngineType.AUTO));
        printCheck("Home", () -> repository.directories().root().toString());
        for (String source : List.of(DataSetRepository.BUILT_IN, DataSetRepository.CIFAR_10)) {
            printCheck("Data " + source, () -> repository.openDataSet(source).describeContents());
        }
    }

    /// Checks `engineType` in a subprocess, because a faulty driver crashes or hangs the process that uses it.
    private String checkEngineInSubprocess(EngineType engineType) {
        var processBuilder = new ProcessBuilder(JvmCommandBuilder.buildCommand(
                Main.class.getName(), List.of(), List.of("doctor", "--engine", engineType.getKeyword())));
        processBuilder
                .environment()
                .put(
                        AppDirectories.HOME_VARIABLE,
                        repository.directories().root().toString());
        // The subprocess for `auto` may wait for two nested probes before it selects an engine.
        Duration timeout = ProbeResult.DRIVER_TIMEOUT.multipliedBy(engineType == EngineType.AUTO ? 3 : 1);
        ProbeResult result = ProbeResult.runProcess(
                processBuilder, timeout, Set.of(CommandLine.ExitCode.OK, CommandLine.ExitCode.SOFTWARE));
        return result.failure()
                .map(failure -> failure + ". Use another engine, or repair its driver\n" + result.output())
                .orElse(result.output());
    }

    private String checkEngine(EngineType engineType) {
        EngineBackend backend = backendSelector.selectBackend(engineType, DEFAULT_PRECISIONS);
        if (engineType == EngineType.AUTO) {
            return "means " + backend.getDescription();
        }
        if (engineType == EngineType.CUDA || engineType == EngineType.OPENCL) {
            Stream<String> deviceDescriptions = backendSelector.listDevices(engineType).stream()
                    .map(gpu -> "found %s (%s GB; %s)%s"
                            .formatted(
                                    gpu.getName(),
                                    TextFormats.formatFixed(gpu.getMemoryBytes() / 1e9, 1),
                                    gpu.getSoftwareVersions(),
                                    gpu.isGraphicsProcessor() ? "" : ", which is a CPU, so auto skips it"));
            return Stream.concat(
                            Stream.concat(Stream.of("works, on " + backend.device()), deviceDescriptions),
                            backend.warnings().stream())
                    .collect(Collectors.joining("\n"));
        }
        RunSettings settings = Experiment.load("classroom")
                .withSetting(Settings.BATCH, 2)
                .expandRuns()
                .getFirst();
        new RunBenchmark(settings, backend).measureTraining(1, 0);
        return "works, on " + backend.device();
    }

    private static String describeFonts() {
        try {
            return GraphicsEnvironment.getLocalGraphicsEnvironment().getAvailableFontFamilyNames().length + " families";
        } catch (RuntimeException | LinkageError | InternalError e) {
            throw new UserFacingException(
                    "Figures need a font. On Debian or Ubuntu: sudo apt install fontconfig fonts-dejavu-core", e);
        }
    }

    private void printCheck(String label, Supplier<String> check) {
        String result;
        try {
            result = check.get();
        } catch (RuntimeException e) {
            result = UserFacingException.describeError(e);
        }
        spec.commandLine()
                .getOut()
                .printf("%-14s %s%n", label, result.strip().replace("\n", "\n" + " ".repeat(15)))
                .flush();
    }
}
