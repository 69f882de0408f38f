package capacitylab.cli;

import capacitylab.api.EvaluationService;
import capacitylab.error.UserFacingException;
import capacitylab.evaluation.EvaluationResult;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.commons.io.FilenameUtils;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/// The `evaluate` command, which saves a finished model's answer to every image.
@Command(
        name = "evaluate",
        description = "Saves a finished network's prediction and logits for every image, and prints its accuracy.")
final class EvaluateCommand implements Runnable {
    private final EvaluationService service;

    @Spec
    private CommandSpec spec;

    @Parameters(
            paramLabel = "RUN",
            description =
                    "A run's directory (DIR/runs/ID, with the ID from results.csv), or an exported .safetensors file.")
    private Path model;

    @Option(names = "--out", required = true, paramLabel = "FILE.csv", description = "Gets a row for each image.")
    private Path outputFile;

    @Option(names = "--activations", paramLabel = "FILE.npz", description = "Also saves layers' activations for NumPy.")
    private Optional<Path> activationsFile = Optional.empty();

    @Option(
            names = "--layers",
            paramLabel = "N",
            split = ",",
            description = "The layers for --activations, numbered from 1. The default is every hidden layer.")
    private List<Integer> layerNumbers = new ArrayList<>();

    @Mixin
    private EvaluationOptions options;

    EvaluateCommand(EvaluationService service) {
        this.service = service;
    }

    @Override
    public void run() {
        requireExtension("--out", outputFile, "csv");
        activationsFile.ifPresent(file -> requireExtension("--activations", file, "npz"));
        if (activationsFile.isEmpty() && !layerNumbers.isEmpty()) {
            throw new UserFacingException("--layers selects the layers of an .npz file. Add --activations FILE.npz");
        }
        PrintWriter err = spec.commandLine().getErr();
        EvaluationResult result = options.evaluateModel(
                service,
                model,
                request -> activationsFile
                        .map(file -> request.withActivations(file, layerNumbers))
                        .orElse(request),
                err);
        result.writeCsv(outputFile);
        err.println("Wrote " + outputFile
                + activationsFile.map(file -> " and " + file).orElse(""));
        spec.commandLine().getOut().println(result.describeAccuracy());
    }

    private static void requireExtension(String option, Path file, String extension) {
        if (!FilenameUtils.getExtension(file.toString()).equalsIgnoreCase(extension)) {
            throw new UserFacingException("%s must end in .%s, but is %s".formatted(option, extension, file));
        }
    }
}
