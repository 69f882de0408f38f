package capacitylab.analysis.query;

import capacitylab.error.UserFacingException;
import capacitylab.experiment.store.ExperimentDirectory;
import java.nio.file.Path;
import java.util.List;

/// An experiment's directory, with the name by which the user knows it.
public record RunSource(ExperimentDirectory directory, String name) {
    /// Returns a source that is named after `directory`.
    public static RunSource fromDirectory(ExperimentDirectory directory) {
        return new RunSource(directory, String.valueOf(directory.path().getFileName()));
    }

    /// Returns the experiment directory at `path`, or else the experiment directories that it contains.
    ///
    /// @throws UserFacingException if there is neither
    public static List<RunSource> findSources(Path path) {
        var directory = new ExperimentDirectory(path.toAbsolutePath().normalize());
        List<ExperimentDirectory> directories =
                directory.hasExperiment() ? List.of(directory) : ExperimentDirectory.listIn(directory.path());
        if (directories.isEmpty()) {
            throw new UserFacingException(
                    directory.path() + " contains no experiment. Choose the output directory of an experiment");
        }
        return directories.stream().map(RunSource::fromDirectory).toList();
    }
}
