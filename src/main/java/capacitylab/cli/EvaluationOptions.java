package capacitylab.cli;

import capacitylab.api.EvaluationRequest;
import capacitylab.api.EvaluationService;
import capacitylab.engine.backend.EngineType;
import capacitylab.evaluation.EvaluationResult;
import capacitylab.evaluation.EvaluationSplit;
import capacitylab.format.TextFormats;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import picocli.CommandLine.Option;

/// The options of every command that evaluates a finished model.
final class EvaluationOptions {
    @Option(
            names = "--data",
            paramLabel = "PATH",
            description = "builtin, cifar10 or a path. The default is the run's own data. Classes are matched by name.")
    private Optional<String> data = Optional.empty();

    @Option(names = "--split", paramLabel = "train|test|all", description = "The images to evaluate; test by default.")
    private String split = EvaluationSplit.TEST.getKeyword();

    @Option(
            names = "--set",
            paramLabel = "KEY=VALUE",
            description =
                    "Sets sigma, noiseType, noisePhase, noiseLayers, inputNoise or inputBlur for this evaluation only, or degradation and level.")
    private List<String> assignments = new ArrayList<>();

    @Option(
            names = "--training-data",
            paramLabel = "PATH",
            description = "The run's training images, if they have moved and --data names other images.")
    private Optional<String> trainingData = Optional.empty();

    @Option(names = "--engine", paramLabel = "ENGINE", description = "cpu (the default), auto, cuda, opencl or dl4j.")
    private String engine = EngineType.CPU.getKeyword();

    /// Evaluates `model` under these options, and prints its progress and warnings on `err`.
    ///
    /// @param customiser adds a command's own options to the request
    EvaluationResult evaluateModel(
            EvaluationService service, Path model, UnaryOperator<EvaluationRequest> customiser, PrintWriter err) {
        EvaluationRequest request = EvaluationRequest.of(model)
                .withSplit(EvaluationSplit.parse(split))
                .withAssignments(assignments)
                .withEngine(EngineType.parse(engine));
        request = data.map(request::withData).orElse(request);
        request = trainingData.map(request::withTrainingData).orElse(request);
        try (var progressReporter = new ConsoleProgressReporter(
                err, "Evaluating " + TextFormats.replaceControlCharacters(model.toString()))) {
            EvaluationResult result =
                    service.evaluateModel(customiser.apply(request), progressReporter.createMonitor());
            result.getWarnings().forEach(progressReporter::printMessage);
            return result;
        }
    }
}
