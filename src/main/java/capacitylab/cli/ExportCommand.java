package capacitylab.cli;

import capacitylab.data.repository.DataSetRepository;
import capacitylab.error.UserFacingException;
import capacitylab.experiment.store.ModelLoader;
import capacitylab.model.TrainedModel;
import capacitylab.task.TaskMonitor;
import java.nio.file.Path;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.commons.io.FilenameUtils;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/// The `export` command, which saves a finished run's network as safetensors, as ONNX or as a Deeplearning4j zip.
@Command(
        name = "export",
        description =
                "Saves a finished run's network as safetensors, as ONNX, or as a zip that plain Deeplearning4j opens.")
final class ExportCommand implements Runnable {
    private final DataSetRepository repository;

    @Spec
    private CommandSpec spec;

    @Parameters(paramLabel = "RUN", description = "A run's directory: DIR/runs/ID, with the ID from results.csv.")
    private Path runDirectory;

    @Option(names = "--out", required = true, paramLabel = "FILE.safetensors|FILE.onnx|FILE.zip")
    private Path outputFile;

    @Option(
            names = "--data",
            paramLabel = "PATH",
            description = "The training images of an older noisy run, if they have moved.")
    private Optional<String> data = Optional.empty();

    ExportCommand(DataSetRepository repository) {
        this.repository = repository;
    }

    @Override
    public void run() {
        TrainedModel.Format format = Stream.of(TrainedModel.Format.values())
                .filter(candidate ->
                        candidate.extension.equalsIgnoreCase(FilenameUtils.getExtension(outputFile.toString())))
                .findFirst()
                .orElseThrow(() ->
                        new UserFacingException("--out must end in .safetensors, .onnx or .zip, but is " + outputFile));
        new ModelLoader(repository, data, TaskMonitor.createSilent())
                .loadModel(runDirectory)
                .save(format, outputFile);
        spec.commandLine().getErr().println("Wrote " + outputFile + format.caveat);
    }
}
