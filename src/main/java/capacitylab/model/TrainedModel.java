package capacitylab.model;

import capacitylab.data.DataSubset;
import capacitylab.data.transform.ImageStandardiser;
import capacitylab.engine.ModelState;
import capacitylab.engine.dl4j.Dl4jModelExporter;
import capacitylab.error.UserFacingException;
import capacitylab.io.file.AtomicFiles;
import capacitylab.io.json.JsonFiles;
import capacitylab.network.OperationGraph;
import capacitylab.run.RunDirectory;
import capacitylab.run.RunRecord;
import capacitylab.run.RunStatus;
import capacitylab.run.SafeTensorsFile;
import capacitylab.run.StoredTensors;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;

/// The network of a finished run, which can be read from and exported to files.
public record TrainedModel(RunRecord record, ModelState state) {
    /// The file formats that a model can be exported in.
    public enum Format {
        SAFETENSORS("safetensors", ""),
        DEEPLEARNING4J("zip", ". In Deeplearning4j it has no noise, so its accuracy may differ"),
        ONNX("onnx", ". In ONNX it has no noise, so its accuracy may differ");

        public final String extension;

        /// Text to append to the message that confirms the export.
        public final String caveat;

        Format(String extension, String caveat) {
            this.extension = extension;
            this.caveat = caveat;
        }
    }

    /// Reads a model.
    ///
    /// @param path a run directory or a file in it, or a safetensors file that [#save] wrote
    /// @throws UserFacingException if `path` is none of these, or its run has not finished
    public static TrainedModel read(Path path) {
        var runDirectory = new RunDirectory(
                Files.isDirectory(path) ? path : path.toAbsolutePath().resolveSibling(""));
        if (!Files.isDirectory(path) && !path.endsWith("run.json")) {
            try (var tensors =
                    new SafeTensorsFile(path, "Choose a model that Capacity Lab exported, or a run directory")) {
                if (!tensors.getMetadata("run").isEmpty()) {
                    RunRecord record = tensors.parseMetadata("run", RunRecord.class);
                    return new TrainedModel(
                            record,
                            tensors.readState(StoredTensors.listShapes(record.buildGraph(), tensors::hasTensor)));
                }
                if (!path.endsWith("weights.safetensors")) {
                    throw new UserFacingException(
                            path
                                    + " is neither a ResNet-18 or ResNet-50 in timm's layout nor a model that Capacity Lab exported");
                }
            }
        }
        RunRecord record = runDirectory
                .readResult()
                .orElseThrow(() -> new UserFacingException(
                        runDirectory.path() + " is not a run. Choose a directory under an experiment's 'runs'"))
                .record();
        // Only a finished run's batch-norm statistics match its weights.
        if (record.status() != RunStatus.FINISHED) {
            throw new UserFacingException(
                    "That run is " + record.status().getKeyword() + ". Choose one that has finished");
        }
        return new TrainedModel(
                record, runDirectory.requireCheckpoint(record.buildGraph()).state());
    }

    /// Returns the state to evaluate the network with when its noise is off; empty if that needs statistics that
    /// were not stored. See [#addNoiseFreeStatistics].
    public Optional<ModelState> selectNoiseFreeState() {
        return NoiseFreeStatistics.selectState(record.buildGraph(), state, record.getCurrentSigma());
    }

    /// Returns this model with noise-free batch-norm statistics measured on `subset`.
    ///
    /// @throws UserFacingException unless `subset` contains the images that the model was trained on
    public TrainedModel addNoiseFreeStatistics(DataSubset subset) {
        record.requireTrainedOn(subset);
        return new TrainedModel(record, NoiseFreeStatistics.addToStoredState(state, record, subset));
    }

    /// Exports this model to `file`.
    ///
    /// @throws UserFacingException if `format` does not support noise and [#selectNoiseFreeState] is empty
    public void save(Format format, Path file) {
        OperationGraph graph = record.buildGraph();
        String preprocessing = ImageStandardiser.describePreprocessing(graph.getInputOperation());
        switch (format) {
            case SAFETENSORS ->
                SafeTensorsFile.write(
                        file,
                        Map.of("run", JsonFiles.MAPPER.writeValueAsString(record), "preprocessing", preprocessing),
                        StoredTensors.listShapes(graph, state.tensors()::containsKey),
                        state);
            case DEEPLEARNING4J -> {
                ModelState noiseFreeState = requireNoiseFreeState("A Deeplearning4j model");
                String readme = """
                        Open this with ModelSerializer.restoreComputationGraph. Its output is the classes' probabilities.

                        IT HAS NO NOISE. Deeplearning4j has no noise at test time, so where this network was trained with
                        noise, its accuracy will differ from Capacity Lab's. Dropout is left out too. The batch-norm
                        statistics were measured without noise, on the training images.

                        Input: [images, 3, %d, %d], red first; %s.
                        run.json has the settings and the names of the classes.
                        """.formatted(
                        graph.getInputShape().height(), graph.getInputShape().width(), preprocessing);
                Map<String, String> extraFiles =
                        Map.of("README.txt", readme, "run.json", JsonFiles.MAPPER.writeValueAsString(record));
                AtomicFiles.replace(file, out -> Dl4jModelExporter.writeZip(graph, noiseFreeState, extraFiles, out));
            }
            case ONNX -> {
                Map<String, String> metadata = Map.of(
                        "classes",
                                JsonFiles.MAPPER.writeValueAsString(
                                        record.data().names()),
                        "settings", JsonFiles.MAPPER.writeValueAsString(record.settings()),
                        "run", JsonFiles.MAPPER.writeValueAsString(record),
                        "input", "[batch, 3, height, width], red first, from 0 to 1. The graph does the preprocessing",
                        "noise", "none: noise and dropout are left out, and the batch-norm statistics are noise-free");
                ModelState noiseFreeState = requireNoiseFreeState("An ONNX model");
                AtomicFiles.replace(
                        file,
                        out -> OnnxExporter.createModel(
                                        record.settings().getNetwork().name(), graph, noiseFreeState, metadata)
                                .writeTo(out));
            }
        }
    }

    /// @param subject the start of the error message, which names the format
    private ModelState requireNoiseFreeState(String subject) {
        return selectNoiseFreeState()
                .orElseThrow(() -> new UserFacingException(
                        "%s has no noise, so its batch-norm statistics must be measured on the training images (%s), which were not found. Pass their path to 'capacity-lab export --data', or export as safetensors"
                                .formatted(subject, record.data().name())));
    }
}
