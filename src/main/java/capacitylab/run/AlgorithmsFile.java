package capacitylab.run;

import capacitylab.engine.AlgorithmChoices;
import capacitylab.error.UserFacingException;
import capacitylab.io.file.AtomicFiles;
import capacitylab.io.json.JsonFiles;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/// A run's `algorithms.json`, which records the convolution algorithms that it was trained with.
record AlgorithmsFile(Path runDirectory) {
    /// Adds `choices` to the file. If they contradict it, because the run was resumed on another GPU or after the
    /// algorithms were timed again, the file is first renamed to `algorithms-1.json` or the next unused number.
    void addChoices(AlgorithmChoices choices) {
        Path file = getFile(0);
        var algorithms = new HashMap<>(choices.algorithms());
        if (Files.exists(file)) {
            readIfCompatible(choices)
                    .ifPresentOrElse(
                            stored -> algorithms.putAll(stored.algorithms()),
                            () -> AtomicFiles.move(
                                    file, getFile(listEarlierFiles().size() + 1)));
        }
        JsonFiles.write(file, new AlgorithmChoices(choices.format(), choices.device(), algorithms));
    }

    /// Returns the file, if it exists, and its renamed predecessors.
    List<Path> listFiles() {
        return Stream.concat(Stream.of(getFile(0)).filter(Files::exists), listEarlierFiles().stream())
                .toList();
    }

    private List<Path> listEarlierFiles() {
        return IntStream.iterate(1, index -> index + 1)
                .mapToObj(this::getFile)
                .takeWhile(Files::exists)
                .toList();
    }

    private Optional<AlgorithmChoices> readIfCompatible(AlgorithmChoices choices) {
        try {
            return Optional.of(JsonFiles.read(getFile(0), AlgorithmChoices.class))
                    .filter(stored -> stored.device().equals(choices.device()))
                    .filter(stored -> stored.algorithms().entrySet().stream()
                            .allMatch(entry -> choices.algorithms()
                                    .getOrDefault(entry.getKey(), entry.getValue())
                                    .equals(entry.getValue())));
        } catch (UserFacingException _) {
            // The file is only a record, so its damage must not stop training.
            return Optional.empty();
        }
    }

    private Path getFile(int index) {
        return runDirectory.resolve(index == 0 ? "algorithms.json" : "algorithms-" + index + ".json");
    }
}
