package capacitylab.analysis.query;

import capacitylab.error.UserFacingException;
import capacitylab.experiment.store.ExperimentDirectory;
import capacitylab.run.RunDirectory;
import capacitylab.run.RunResult;
import java.nio.file.Path;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/// A run in an experiment's directory, as it was when it was read. This class is thread-safe.
public final class StoredRun {
    private final String id;
    private final RunSource source;
    private final RunResult summary;
    private @Nullable RunResult fullResult;
    private @Nullable Instant modifiedTime;

    /// Creates the run `id` of `source`.
    ///
    /// @param summary needs only the summary record of a finished run
    public StoredRun(String id, RunSource source, RunResult summary) {
        this.id = id;
        this.source = source;
        this.summary = summary;
    }

    /// Returns a run that has no files, and whose [#readFullResult] is `result`.
    static StoredRun createInMemory(RunResult result) {
        var run = new StoredRun(result.record().computeId(), new ExperimentDirectory(Path.of("")), result);
        run.fullResult = result;
        return run;
    }

    /// Creates the run `id` of a source that is named after `directory`.
    public StoredRun(String id, ExperimentDirectory directory, RunResult summary) {
        this(id, RunSource.fromDirectory(directory), summary);
    }

    public String getId() {
        return id;
    }

    public ExperimentDirectory getSource() {
        return source.directory();
    }

    /// Returns the name by which the user knows [#getSource].
    public String getSourceName() {
        return source.name();
    }

    public RunDirectory getDirectory() {
        return getSource().getRunDirectory(id);
    }

    /// Returns the record and the final metrics.
    public RunResult getSummary() {
        return summary;
    }

    /// Returns the run with all of its metrics records. The first call reads them.
    ///
    /// @throws UserFacingException if the run is damaged or has been deleted
    public synchronized RunResult readFullResult() {
        if (fullResult == null) {
            fullResult = getDirectory()
                    .readResult()
                    .orElseThrow(() -> new UserFacingException(getDirectory().path() + " has been deleted"));
        }
        return fullResult;
    }

    /// Returns when a file was last added to the run's directory or replaced in it. The first call reads it.
    public synchronized Instant readModifiedTime() {
        if (modifiedTime == null) {
            modifiedTime = Instant.ofEpochMilli(getDirectory().path().toFile().lastModified());
        }
        return modifiedTime;
    }
}
