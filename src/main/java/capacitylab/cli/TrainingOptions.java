package capacitylab.cli;

import capacitylab.engine.backend.EngineBackend;
import capacitylab.engine.backend.EngineType;
import capacitylab.engine.select.BackendSelector;
import capacitylab.experiment.Experiment;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Option;

/// The options of every command that trains.
final class TrainingOptions {
    @Option(names = "--engine", paramLabel = "ENGINE", description = "auto (the default), cpu, cuda, opencl or dl4j.")
    private String engine = EngineType.AUTO.getKeyword();

    @Option(
            names = "--set",
            paramLabel = "KEY=VALUE[,VALUE...]",
            description =
                    "Changes a setting, such as network, sigma, activation, inputNoise or epochs, or a study option. An unknown key lists them all.")
    private List<String> assignments = new ArrayList<>();

    /// Selects the backend for `experiment`, and prints on `err` why any GPU was skipped.
    EngineBackend selectBackend(BackendSelector backendSelector, Experiment experiment, PrintWriter err) {
        EngineBackend backend = backendSelector.selectBackend(parseEngineType(), experiment.collectPrecisions());
        backend.warnings().forEach(err::println);
        return backend;
    }

    Experiment applyAssignments(Experiment experiment) {
        return experiment.withAssignments(assignments);
    }

    EngineType parseEngineType() {
        return EngineType.parse(engine);
    }
}
