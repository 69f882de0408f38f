package capacitylab.data.cifar;

import capacitylab.data.DataSet;
import capacitylab.error.UserFacingException;
import capacitylab.format.TextFormats;
import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import org.apache.commons.codec.digest.DigestUtils;
import org.apache.commons.compress.archivers.ArchiveEntry;
import org.apache.commons.compress.archivers.ArchiveInputStream;
import org.apache.commons.compress.archivers.ArchiveStreamFactory;
import org.apache.commons.compress.compressors.gzip.GzipCompressorInputStream;
import org.apache.commons.io.FilenameUtils;
import org.apache.commons.io.input.BoundedInputStream;

/// Reads CIFAR's batches from a directory or an archive. CIFAR-10's are verified by checksum and CIFAR-100's by
/// length; the Python version's are verified and converted. Nothing is extracted to disk, so path traversal is
/// impossible.
public final class CifarReader {
    /// The limit on an archive's uncompressed size, which is five times that of the official archive.
    private static final long MAX_UNPACKED_BYTES = 1L << 30;

    private final CifarDistribution distribution;
    private final Map<String, byte[]> batches = new HashMap<>();
    private boolean hasMatlabFiles;

    private CifarReader(CifarDistribution distribution) {
        this.distribution = distribution;
    }

    /// Reads CIFAR-10 from `path`.
    ///
    /// @throws UserFacingException if `path` does not contain valid CIFAR-10 batches
    public static Cifar10 readCifar10(CifarDistribution distribution, Path path) {
        return scanPath(distribution, path).assembleCifar10(path);
    }

    /// Returns CIFAR-10 or CIFAR-100, or empty if `path` is a directory that contains neither.
    public static Optional<DataSet> findDataSet(CifarDistribution distribution, Path path) {
        CifarReader reader = scanPath(distribution, path);
        if (reader.batches.containsKey(Cifar100.CLASS_NAMES_FILE)
                || reader.batches.containsKey(Cifar100.TRAINING_FILE)) {
            return Optional.of(new Cifar100(
                    reader.requireBatch(Cifar100.TRAINING_FILE, path),
                    reader.requireBatch(Cifar100.TEST_FILE, path),
                    reader.requireBatch(Cifar100.CLASS_NAMES_FILE, path),
                    path));
        }
        return Files.isDirectory(path) && reader.batches.isEmpty() && !reader.hasMatlabFiles
                ? Optional.empty()
                : Optional.of(reader.assembleCifar10(path));
    }

    /// Returns a reader that has loaded every batch at `path`.
    ///
    /// @param path an archive, the batch directory, its parent, or one of the batches
    private static CifarReader scanPath(CifarDistribution distribution, Path path) {
        var reader = new CifarReader(distribution);
        try {
            if (Files.isDirectory(path)) {
                reader.readDirectory(path);
            } else if (Files.exists(path)
                    && (getExtension(path).equals("bin")
                            || distribution.pythonMd5().containsKey(getLowerCaseName(path.toString())))) {
                reader.readDirectory(path.toAbsolutePath().resolveSibling(""));
            } else {
                reader.readArchive(path);
            }
        } catch (IOException e) {
            throw UserFacingException.fromIoError("read " + path, e);
        }
        return reader;
    }

    private void readDirectory(Path directory) throws IOException {
        Path batchDirectory = Stream.of(
                        CifarDistribution.DIRECTORY_NAME, "cifar-100-binary", "cifar-10-batches-py", "cifar-100-python")
                .map(directory::resolve)
                .filter(Files::isDirectory)
                .findFirst()
                .orElse(directory);
        try (DirectoryStream<Path> files = Files.newDirectoryStream(batchDirectory, Files::isRegularFile)) {
            for (Path file : files) {
                String name = getLowerCaseName(file.toString());
                // An image directory may contain an unrelated file named `test` or `meta`.
                boolean isUnrelated = CifarPythonVersion.CIFAR_100_NAMES.containsKey(name)
                        && !Files.isRegularFile(batchDirectory.resolve("train"));
                if (checkFileName(name) && !isUnrelated) {
                    try (InputStream in = Files.newInputStream(file)) {
                        readBatch(name, in, file.toString());
                    }
                }
            }
        }
    }

    private void readArchive(Path archive) throws IOException {
        try (InputStream file = new BufferedInputStream(Files.newInputStream(archive))) {
            try (InputStream decompressed = isGzip(file) ? new GZIPInputStream(file, 1 << 16) : file;
                    ArchiveInputStream<?> entries = new ArchiveStreamFactory()
                            .createArchiveInputStream(new BufferedInputStream(limitSize(decompressed)))) {
                for (ArchiveEntry entry = entries.getNextEntry(); entry != null; entry = entries.getNextEntry()) {
                    String name = getLowerCaseName(entry.getName());
                    if (checkFileName(name)) {
                        readBatch(name, entries, name + " in " + archive);
                    }
                }
            } catch (IOException | IllegalArgumentException e) {
                throw new UserFacingException(
                        archive + " is truncated, damaged or not an archive. Download cifar-10-binary.tar.gz again", e);
            }
        }
    }

    /// Detects gzip by its signature, because Keras stores the archive without an extension.
    private static boolean isGzip(InputStream in) throws IOException {
        in.mark(2);
        byte[] signature = in.readNBytes(2);
        in.reset();
        return GzipCompressorInputStream.matches(signature, signature.length);
    }

    private static InputStream limitSize(InputStream in) throws IOException {
        return BoundedInputStream.builder()
                .setInputStream(in)
                .setMaxCount(MAX_UNPACKED_BYTES)
                .get();
    }

    /// Returns whether `name` is a CIFAR file to read, and records whether it belongs to the MATLAB version.
    private boolean checkFileName(String name) {
        hasMatlabFiles |= Set.of("test_batch.mat", "train.mat").contains(name);
        return distribution.sha1().containsKey(name)
                || distribution.pythonMd5().containsKey(name)
                || Set.of(Cifar100.TRAINING_FILE, Cifar100.TEST_FILE, Cifar100.CLASS_NAMES_FILE)
                        .contains(name);
    }

    private void readBatch(String name, InputStream in, String description) throws IOException {
        if (distribution.pythonMd5().containsKey(name)) {
            byte[] converted = CifarPythonVersion.convertFile(
                    distribution, name, in.readNBytes(CifarPythonVersion.MAX_FILE_BYTES), description);
            readBatch(CifarPythonVersion.getBinaryName(name), new ByteArrayInputStream(converted), description);
            return;
        }
        if (name.equals(Cifar100.CLASS_NAMES_FILE)) {
            batches.put(name, in.readNBytes(1 << 16));
            return;
        }
        String checksum = distribution.sha1().get(name);
        int cifar100Bytes =
                (name.equals(Cifar100.TRAINING_FILE) ? 5 : 1) * distribution.imagesPerBatch() * Cifar100.RECORD_BYTES;
        byte[] bytes = new byte[checksum == null ? cifar100Bytes : distribution.getBatchBytes()];
        int bytesRead = in.readNBytes(bytes, 0, bytes.length);
        if (bytesRead < bytes.length) {
            throw new UserFacingException("%s is truncated, at %s of %s bytes. Download CIFAR again"
                    .formatted(description, TextFormats.formatCount(bytesRead), TextFormats.formatCount(bytes.length)));
        }
        if (in.read() >= 0 || (checksum != null && !DigestUtils.sha1Hex(bytes).equals(checksum))) {
            throw new UserFacingException(
                    description + " is not the official file: its checksum differs. Download CIFAR again");
        }
        batches.put(name, bytes);
    }

    private Cifar10 assembleCifar10(Path path) {
        if (distribution.sha1().keySet().stream().noneMatch(batches::containsKey)) {
            String reason = hasMatlabFiles ? " is CIFAR's MATLAB version" : " contains no CIFAR-10 batches";
            throw new UserFacingException(path + reason
                    + ". Choose the binary or the Python version, such as cifar-10-binary.tar.gz, or its directory");
        }
        // A subset is the first images of each class, so a missing batch would silently change its images.
        List<String> names = distribution.getTrainingBatchNames();
        int presentCount = (int) names.stream().filter(batches::containsKey).count();
        List<byte[]> trainingBatches = names.subList(0, Math.max(1, presentCount)).stream()
                .map(name -> requireBatch(name, path))
                .toList();
        return new Cifar10(distribution, trainingBatches, requireBatch(distribution.getTestBatchName(), path));
    }

    private byte[] requireBatch(String name, Path path) {
        byte[] bytes = batches.get(name);
        if (bytes == null) {
            throw new UserFacingException(path + " lacks " + name + ". Add it, or download CIFAR again");
        }
        return bytes;
    }

    private static String getLowerCaseName(String path) {
        return FilenameUtils.getName(path).toLowerCase(Locale.ROOT);
    }

    private static String getExtension(Path file) {
        return FilenameUtils.getExtension(getLowerCaseName(file.toString()));
    }
}
