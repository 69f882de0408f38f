package capacitylab.ui.shell;

import capacitylab.analysis.query.RunArchiveReader;
import capacitylab.error.UserFacingException;
import capacitylab.experiment.Experiment;
import capacitylab.experiment.store.ExperimentDirectory;
import capacitylab.figure.ExperimentPng;
import capacitylab.figure.plot.SavedFigure;
import capacitylab.human.ParticipantSet;
import capacitylab.io.json.JsonFiles;
import capacitylab.lesson.Lesson;
import capacitylab.network.NetworkDefinition;
import capacitylab.run.RunDirectory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Predicate;
import org.apache.commons.io.FilenameUtils;
import org.apache.commons.lang3.ArrayUtils;
import tools.jackson.databind.JsonNode;

/// The detected type of a file or directory that the user opens or drops. Detection reads the file, so it must not run
/// on the JavaFX thread.
sealed interface OpenedFile {
    /// An experiment's directory.
    record OpenedResults(Path directory) implements OpenedFile {}

    /// An archive of runs, or a directory of experiments' directories.
    record OpenedRuns(Path path) implements OpenedFile {}

    /// A figure of the Results view or the plot command, from its PNG or JSON file.
    ///
    /// @param directories the directories of its runs that exist
    record OpenedFigure(String name, SavedFigure figure, List<Path> directories) implements OpenedFile {}

    record OpenedLesson(Lesson lesson) implements OpenedFile {}

    /// An experiment file, or a figure with an embedded experiment.
    record OpenedExperiment(Experiment experiment) implements OpenedFile {}

    record OpenedNetwork(NetworkDefinition network) implements OpenedFile {}

    /// A directory of photographs, a CIFAR archive or directory, or a diet.
    record OpenedDataSet(Path path) implements OpenedFile {}

    /// A run's directory or an exported model.
    record OpenedWeights(Path path) implements OpenedFile {}

    record OpenedRdms(Path path) implements OpenedFile {}

    record OpenedParticipants(List<Path> paths) implements OpenedFile {}

    /// Returns the type of each of `paths`. Participant files are combined into one result, so that they are
    /// analysed once.
    ///
    /// @param allowRdmTables whether tables other than participant files are treated as RDMs
    /// @throws UserFacingException if a path has no supported type
    static List<OpenedFile> detectFileTypes(List<Path> paths, boolean allowRdmTables) {
        var openedFiles = new ArrayList<OpenedFile>();
        var remainingPaths = new ArrayList<Path>();
        paths.forEach(
                path -> detectNonTabularType(path).ifPresentOrElse(openedFiles::add, () -> remainingPaths.add(path)));
        if (!remainingPaths.isEmpty()) {
            openedFiles.add(detectTabularType(remainingPaths, allowRdmTables));
        }
        return openedFiles;
    }

    /// Returns the type of `path`, or empty if it may be a table or a directory of tables.
    private static Optional<OpenedFile> detectNonTabularType(Path path) {
        if (new ExperimentDirectory(path).hasExperiment()) {
            return Optional.of(new OpenedResults(path));
        }
        if (Files.isDirectory(path)) {
            if (!ExperimentDirectory.listIn(path).isEmpty()) {
                return Optional.of(new OpenedRuns(path));
            }
            return new RunDirectory(path).hasStarted() ? Optional.of(new OpenedWeights(path)) : Optional.empty();
        }
        return Optional.ofNullable(
                switch (FilenameUtils.getExtension(path.toString()).toLowerCase(Locale.ROOT)) {
                    case "json" -> detectJsonType(path);
                    case "png" ->
                        SavedFigure.isEmbeddedIn(path)
                                ? readFigure(path)
                                : validateExperiment(ExperimentPng.readExperiment(path));
                    case "safetensors" -> new OpenedWeights(path);
                    case "mat", "npy", "npz", "h5", "hdf5" -> new OpenedRdms(path);
                    case "zip" -> RunArchiveReader.isArchive(path) ? new OpenedRuns(path) : new OpenedDataSet(path);
                    case "gz", "tgz", "tar", "bin" -> new OpenedDataSet(path);
                    default -> null;
                });
    }

    private static OpenedFile detectJsonType(Path file) {
        JsonNode tree = JsonFiles.read(file);
        Predicate<String> hasProperty = name -> tree.propertyNames().stream().anyMatch(name::equalsIgnoreCase);
        if (hasProperty.test("steps")) {
            return new OpenedLesson(JsonFiles.bindTree(file.toString(), tree, Lesson.class));
        }
        if (hasProperty.test("plots")) {
            return readFigure(file);
        }
        if (hasProperty.test("tasks")) {
            return new OpenedRdms(file);
        }
        if (hasProperty.test("layers")) {
            return new OpenedNetwork(JsonFiles.bindTree(file.toString(), tree, NetworkDefinition.class));
        }
        return hasProperty.test("categories")
                ? new OpenedDataSet(file)
                : validateExperiment(Experiment.load(file.toString()));
    }

    private static OpenedFile readFigure(Path file) {
        SavedFigure figure = SavedFigure.read(file);
        return new OpenedFigure(FilenameUtils.getBaseName(file.toString()), figure, figure.listExistingDirectories());
    }

    /// Expands the runs of `experiment`, which throws if a setting is invalid, and wraps it.
    private static OpenedFile validateExperiment(Experiment experiment) {
        experiment.expandRuns();
        return new OpenedExperiment(experiment);
    }

    private static OpenedFile detectTabularType(List<Path> paths, boolean allowRdmTables) {
        if (ParticipantSet.containsParticipants(paths)) {
            return new OpenedParticipants(paths);
        }
        Path firstPath = paths.getFirst();
        if (ArrayUtils.isNotEmpty(firstPath
                .toFile()
                .listFiles(file -> file.isDirectory() || file.getName().endsWith(".bin")))) {
            return new OpenedDataSet(firstPath);
        }
        if (!allowRdmTables) {
            throw new UserFacingException(ParticipantSet.readFiles(paths).errors().stream()
                    .findFirst()
                    .orElse(firstPath
                            + " contains no experiment, no participant files and no subdirectories of images"));
        }
        if (paths.size() > 1) {
            throw new UserFacingException(
                    "Several RDM files cannot be opened at once. Put the subjects' files in a directory, and open the directory");
        }
        return new OpenedRdms(firstPath);
    }
}
