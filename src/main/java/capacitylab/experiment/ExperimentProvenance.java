package capacitylab.experiment;

import capacitylab.data.DataSubset;
import capacitylab.format.Ranges;
import capacitylab.io.json.JsonFiles;
import java.util.List;

/// The application version and the data that an experiment was last run with.
///
/// @param classes the number of classes in the data set, of which a run may select some
/// @param sha256 the hash of each data subset that its runs use, as in [DataSubset.Identity]
public record ExperimentProvenance(String version, int classes, List<String> sha256) {
    public ExperimentProvenance {
        JsonFiles.requireField("version", version);
        Ranges.requireRange("classes", classes, 2, 1_000_000);
        sha256 = JsonFiles.requireField("sha256", sha256).stream()
                .distinct()
                .sorted()
                .toList();
    }

    /// Returns the provenance of runs on `identities`, which are subsets of a data set of `classCount` classes.
    public static ExperimentProvenance fromIdentities(
            String version, int classCount, List<DataSubset.Identity> identities) {
        return new ExperimentProvenance(
                version,
                classCount,
                identities.stream().map(DataSubset.Identity::sha256).toList());
    }
}
