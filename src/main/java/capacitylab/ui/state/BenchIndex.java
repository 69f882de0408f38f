package capacitylab.ui.state;

import capacitylab.error.UserFacingException;
import capacitylab.experiment.store.ExperimentDirectory;
import capacitylab.platform.AppDirectories;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Comparator;
import java.util.List;

/// Assigns each of the Bench's run groups a permanent number.
///
/// `bench-index.txt` lists their directories' names, and a number is a one-based index into that list. The file is
/// append-only, so a number is never reused, and concurrent windows agree without a lock. Every method performs file
/// I/O.
public record BenchIndex(AppDirectories home) {
    /// A run group's number and directory.
    ///
    /// @param number at least 1
    public record Entry(int number, ExperimentDirectory directory) {}

    /// Returns the run groups on disk in ascending order of number. Those without a number get one, oldest first.
    public List<Entry> listEntries() {
        List<ExperimentDirectory> directories = ExperimentDirectory.listIn(home.getBenchDirectory());
        List<String> names = registerDirectories(directories);
        return directories.stream()
                .map(directory -> new Entry(names.indexOf(getName(directory)) + 1, directory))
                .sorted(Comparator.comparingInt(Entry::number))
                .toList();
    }

    /// Returns the number of `directory`, which need not exist yet. The first call assigns it.
    public int assignNumber(ExperimentDirectory directory) {
        return registerDirectories(List.of(directory)).indexOf(getName(directory)) + 1;
    }

    private List<String> registerDirectories(List<ExperimentDirectory> directories) {
        Path file = home.root().resolve("bench-index.txt");
        try {
            List<String> names = readNames(file);
            List<String> newNames = directories.stream()
                    .map(BenchIndex::getName)
                    .filter(name -> !names.contains(name))
                    .toList();
            if (newNames.isEmpty()) {
                return names;
            }
            Files.createDirectories(home.root());
            // The leading newline terminates a line that a crash truncated.
            Files.writeString(
                    file, "\n" + String.join("\n", newNames), StandardOpenOption.CREATE, StandardOpenOption.APPEND);
            return readNames(file);
        } catch (IOException e) {
            throw UserFacingException.fromIoError("update " + file, e);
        }
    }

    private static List<String> readNames(Path file) throws IOException {
        return Files.exists(file)
                ? new String(Files.readAllBytes(file), StandardCharsets.UTF_8)
                        .lines()
                        .filter(line -> !line.isEmpty())
                        .distinct()
                        .toList()
                : List.of();
    }

    private static String getName(ExperimentDirectory directory) {
        return String.valueOf(directory.path().getFileName());
    }
}
