package capacitylab.run;

import capacitylab.data.transform.ImageStandardiser;
import capacitylab.engine.ModelState;
import capacitylab.error.UserFacingException;
import capacitylab.io.json.JsonFiles;
import capacitylab.network.OperationGraph;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SequencedMap;
import java.util.stream.IntStream;

/// The state of a run after `step` training steps.
public record Checkpoint(int step, ModelState state) {
    private static final String FINISHED_KEY = "finished";
    private static final String REMEDY = DamagedRunException.REMEDY;

    /// Returns the weights of [OperationGraph#findFirstFilters], or an empty list if `graph` has no such filters.
    public List<Float> getFirstFilters(OperationGraph graph) {
        float[] weights = graph.findFirstFilters()
                .map(parameter -> state.getTensor(parameter.name()))
                .orElse(new float[0]);
        return IntStream.range(0, weights.length).mapToObj(i -> weights[i]).toList();
    }

    /// Writes this checkpoint to `file` in the safetensors format.
    ///
    /// @param resumable whether to include the velocities, which double the file's size
    /// @param history is stored in the same file, so that it always belongs to the same step
    public void write(Path file, OperationGraph graph, boolean resumable, Optional<LearningHistory> history) {
        var metadata = new HashMap<>(Map.of(
                "format",
                String.valueOf(JsonFiles.FORMAT_VERSION),
                "step",
                String.valueOf(step),
                "preprocessing",
                ImageStandardiser.describePreprocessing(graph.getInputOperation())));
        if (!resumable) {
            metadata.put(FINISHED_KEY, "true");
        }
        SequencedMap<String, List<Integer>> shapes = resumable
                ? ModelState.computeShapes(graph)
                : StoredTensors.listShapes(graph, state.tensors()::containsKey);
        var tensors = new HashMap<>(state.tensors());
        history.map(LearningHistory::toTensors).orElse(Map.of()).forEach((name, values) -> {
            shapes.put(name, List.of(values.length));
            tensors.put(name, values);
        });
        SafeTensorsFile.write(file, metadata, shapes, new ModelState(tensors));
    }

    /// Reads the checkpoint of `graph` in `file`. The velocities of a finished run are not stored, and are
    /// returned as zeros.
    ///
    /// @throws UserFacingException if `file` is damaged or does not match `graph`
    public static Checkpoint read(Path file, OperationGraph graph) {
        try (var tensors = new SafeTensorsFile(file, REMEDY)) {
            ModelState storedState = tensors.readState(
                    tensors.getMetadata(FINISHED_KEY).isEmpty()
                            ? ModelState.computeShapes(graph)
                            : StoredTensors.listShapes(graph, tensors::hasTensor));
            // Older files have no checksum, but a finished run never has non-finite values.
            if (!tensors.getMetadata(FINISHED_KEY).isEmpty()
                    && !storedState.tensors().values().stream().allMatch(Checkpoint::isFinite)) {
                throw new DamagedRunException(file, "it has values that are not finite");
            }
            return new Checkpoint(
                    Integer.parseInt(tensors.getMetadata("step")), storedState.withMissingTensorsZeroed(graph));
        } catch (NumberFormatException e) {
            throw new UserFacingException(file + " is damaged. " + REMEDY, e);
        }
    }

    private static boolean isFinite(float[] values) {
        for (float value : values) {
            if (!Float.isFinite(value)) {
                return false;
            }
        }
        return true;
    }
}
