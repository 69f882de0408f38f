package capacitylab.data.repository;

import capacitylab.data.DataSet;
import capacitylab.data.DataSplit;
import capacitylab.data.cifar.Cifar10;
import capacitylab.data.cifar.CifarDistribution;
import capacitylab.data.cifar.CifarReader;
import capacitylab.data.diet.DietDataSet;
import capacitylab.data.diet.DietDefinition;
import capacitylab.data.download.Downloader;
import capacitylab.data.imagedir.CacheDirectory;
import capacitylab.data.imagedir.ImageDirectoryDataSet;
import capacitylab.data.synthetic.SyntheticDataSet;
import capacitylab.error.UserFacingException;
import capacitylab.io.file.AtomicFiles;
import capacitylab.io.json.JsonFiles;
import capacitylab.platform.AppDirectories;
import capacitylab.task.CancellationToken;
import capacitylab.task.TaskMonitor;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.io.FilenameUtils;

/// Resolves, opens and imports the user's data sets, by the source names that experiments use.
public record DataSetRepository(AppDirectories directories, CifarDistribution distribution) {
    public static final String BUILT_IN = "builtin";
    public static final String CIFAR_10 = "cifar10";

    /// The contents of `imports.json`: the paths that were imported in the window.
    private record ImportedSources(int format, List<String> sources) {
        ImportedSources {
            JsonFiles.requireField("sources", sources);
        }
    }

    public DataSetRepository(AppDirectories directories) {
        this(directories, CifarDistribution.OFFICIAL);
    }

    /// Returns a built-in name in canonical form, or else an absolute path, so that the result is independent of
    /// the working directory.
    public static String resolveSource(String nameOrPath, Path baseDirectory) {
        String name = nameOrPath.strip().toLowerCase(Locale.ROOT).replace("-", "");
        return name.equals(BUILT_IN) || name.equals(CIFAR_10)
                ? name
                : baseDirectory.resolve(nameOrPath).toAbsolutePath().normalize().toString();
    }

    /// Returns the display name of `source`.
    public static String getTitle(String source) {
        return switch (source) {
            case BUILT_IN -> SyntheticDataSet.NAME;
            case CIFAR_10 -> Cifar10.NAME;
            default -> FilenameUtils.getName(source);
        };
    }

    /// Opens `source` at the default image size, without reporting progress.
    public DataSet openDataSet(String source) {
        return openDataSet(source, DataSet.DEFAULT_SHAPE.width(), TaskMonitor.createSilent());
    }

    /// Opens the built-in objects, CIFAR, a diet file or an image directory.
    ///
    /// @param source a result of [#resolveSource]
    /// @param imageSize as in [DataSet#resizeTo]
    /// @param monitor as in [DataSet#resizeTo]
    public DataSet openDataSet(String source, int imageSize, TaskMonitor monitor) {
        if (source.equals(CIFAR_10) && !hasCifar()) {
            throw new UserFacingException(
                    "CIFAR-10 is not installed. Run 'capacity-lab data download', or specify its directory");
        }
        return switch (source) {
            case BUILT_IN -> new SyntheticDataSet();
            case CIFAR_10 -> CifarReader.readCifar10(distribution, getCifarDirectory());
            default ->
                FilenameUtils.isExtension(source.toLowerCase(Locale.ROOT), "json")
                        ? decodeDiet(Path.of(source), imageSize, monitor)
                        : CifarReader.findDataSet(distribution, Path.of(source))
                                .orElseGet(() -> new ImageDirectoryDataSet(
                                        Path.of(source), Set.of(), getCacheDirectory(), imageSize, monitor));
        };
    }

    /// Opens the diet's images now, on the calling thread, instead of at their first use.
    private DataSet decodeDiet(Path file, int imageSize, TaskMonitor monitor) {
        DataSet diet = openDiet(file).resizeTo(imageSize, monitor);
        diet.getLabels(DataSplit.TRAINING);
        return diet;
    }

    /// Opens the diet in `file`. If its source is an image directory, only the diet's classes are decoded.
    public DataSet openDiet(Path file) {
        if (!Files.exists(file)) {
            throw new UserFacingException("There is no diet at " + file
                    + ". Build one with 'capacity-lab diet', or under Brain in the window");
        }
        DietDefinition diet = JsonFiles.read(file, DietDefinition.class);
        String source = resolveSource(diet.data(), file.toAbsolutePath().resolveSibling(""));
        if (Files.isRegularFile(Path.of(source))
                && source.toLowerCase(Locale.ROOT).endsWith(".json")) {
            throw new UserFacingException(file + " has another diet as its source. Set 'data' to a data set");
        }
        Set<String> classes = diet.categories().stream()
                .flatMap(category -> category.classes().stream())
                .collect(Collectors.toSet());
        return new DietDataSet(
                DietDefinition.getTitle(file.toString()),
                new DietDefinition(diet.format(), source, diet.byFrequency(), diet.categories()),
                DataSet.DEFAULT_SHAPE.width(),
                (imageSize, monitor) -> findPackedDataSet(source)
                        .orElseGet(() -> new ImageDirectoryDataSet(
                                Path.of(source), classes, getCacheDirectory(), imageSize, monitor)),
                TaskMonitor.createSilent());
    }

    /// Returns the number of training images in each class. A directory's files are counted without being opened.
    ///
    /// @param token checked for each file
    public Map<String, Integer> countImagesByClass(String source, CancellationToken token) {
        return findPackedDataSet(source)
                .<Map<String, Integer>>map(data -> {
                    int[] counts = data.countImagesByClass(DataSplit.TRAINING);
                    return IntStream.range(0, counts.length)
                            .boxed()
                            .collect(Collectors.toMap(
                                    data.getClassNames()::get, label -> counts[label], Integer::sum, TreeMap::new));
                })
                .orElseGet(() -> ImageDirectoryDataSet.countTrainingImages(Path.of(source), token));
    }

    /// Returns the built-in objects or CIFAR, or empty if `source` is an image directory.
    private Optional<DataSet> findPackedDataSet(String source) {
        return source.equals(BUILT_IN) || source.equals(CIFAR_10)
                ? Optional.of(openDataSet(source))
                : CifarReader.findDataSet(distribution, Path.of(source));
    }

    /// Returns the source names of the built-in objects, CIFAR-10 and every imported data set.
    public List<String> listSources() {
        return Stream.concat(Stream.of(BUILT_IN, CIFAR_10), readImportedSources().stream())
                .toList();
    }

    /// Adds `source` to the imported sources, unless it is already listed.
    public void addSource(String source) {
        JsonFiles.write(
                getImportsFile(),
                new ImportedSources(
                        JsonFiles.FORMAT_VERSION,
                        Stream.concat(readImportedSources().stream(), Stream.of(source))
                                .distinct()
                                .toList()));
    }

    /// Removes `source` from the imported sources and deletes its caches. The user's files are not deleted.
    public void removeSource(String source) {
        JsonFiles.write(
                getImportsFile(),
                new ImportedSources(
                        JsonFiles.FORMAT_VERSION,
                        readImportedSources().stream()
                                .filter(other -> !other.equals(source))
                                .toList()));
        new CacheDirectory(getCacheDirectory()).deleteCaches(Path.of(source));
    }

    /// Returns whether CIFAR-10 is installed in [#getCifarDirectory].
    public boolean hasCifar() {
        return Files.exists(getCifarDirectory().resolve(distribution.getTestBatchName()));
    }

    public Path getCifarDirectory() {
        return directories.getDataDirectory().resolve(CifarDistribution.DIRECTORY_NAME);
    }

    /// Verifies the archive or directory at `path`, and copies its batches to [#getCifarDirectory].
    public void importCifar(Path path) {
        CifarReader.readCifar10(distribution, path).writeBatches(getCifarDirectory());
    }

    /// Downloads, verifies and installs CIFAR-10.
    ///
    /// @param monitor receives the completed fraction, 0 to 1
    public void downloadCifar(TaskMonitor monitor) {
        Path archive = directories.getDataDirectory().resolve("cifar-10-binary.tar.gz");
        new Downloader(System.getenv(), distribution.archiveBytes(), distribution.archiveSha256(), monitor)
                .download(List.of(distribution.archiveUri()), archive);
        try {
            importCifar(archive);
        } finally {
            AtomicFiles.tryDelete(archive);
        }
    }

    private List<String> readImportedSources() {
        return Files.exists(getImportsFile())
                ? JsonFiles.read(getImportsFile(), ImportedSources.class).sources()
                : List.of();
    }

    private Path getImportsFile() {
        return directories.getDataDirectory().resolve("imports.json");
    }

    private Path getCacheDirectory() {
        return directories.getDataDirectory().resolve("cache");
    }
}
