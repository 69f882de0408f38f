package capacitylab.analysis.query;

import capacitylab.experiment.store.ExperimentDirectory;
import capacitylab.format.TextFormats;
import capacitylab.io.json.JsonFiles;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/// The manifest of an archive of runs: a zip file that [RunArchiveWriter] writes and [RunArchiveReader] extracts.
/// Beside the manifest, the archive has one experiment directory for each source, whose name is its number from 1.
///
/// @param sources the name of each source
/// @param annotations keyed by run ID
public record RunArchive(int format, List<String> sources, Map<String, RunAnnotation> annotations) {
    static final String MANIFEST_FILE = "capacity-lab-runs.json";
    static final String WEIGHTS_FILE = "weights.safetensors";

    /// The files of a run that an archive may hold.
    static final Pattern RUN_FILE_PATTERN =
            Pattern.compile("run\\.json|metrics\\.jsonl|weights\\.safetensors|algorithms(-\\d{1,4})?\\.json");

    static final int MAX_RUN_COUNT = 20_000;

    public RunArchive {
        sources = List.copyOf(JsonFiles.requireField("sources", sources));
        annotations = Collections.unmodifiableMap(new TreeMap<>(JsonFiles.requireField("annotations", annotations)));
    }

    /// Reads the manifest of the archive that was extracted into `directory`.
    public static RunArchive readManifest(Path directory) {
        return JsonFiles.read(directory.resolve(MANIFEST_FILE), RunArchive.class);
    }

    /// Returns the sources of this archive, which was extracted into `directory`.
    public List<RunSource> listSources(Path directory) {
        return IntStream.range(0, sources.size())
                .mapToObj(index -> new RunSource(
                        new ExperimentDirectory(directory.resolve(String.valueOf(index + 1))),
                        TextFormats.replaceControlCharacters(sources.get(index))))
                .toList();
    }
}
