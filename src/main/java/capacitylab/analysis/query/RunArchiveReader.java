package capacitylab.analysis.query;

import capacitylab.error.UserFacingException;
import capacitylab.format.TextFormats;
import capacitylab.io.file.AtomicFiles;
import capacitylab.io.json.JsonFiles;
import java.io.EOFException;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.zip.CRC32;
import java.util.zip.CheckedInputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipException;
import java.util.zip.ZipFile;
import org.apache.commons.codec.digest.DigestUtils;
import org.apache.commons.io.FilenameUtils;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.file.PathUtils;
import org.apache.commons.lang3.StringUtils;

/// Checks and extracts a [RunArchive]. Only the entry names that [RunArchiveWriter] writes are accepted, so no entry
/// can be written outside the target directory.
public final class RunArchiveReader {
    private static final int MAX_ENTRY_COUNT = 200_000;
    private static final long MAX_WEIGHTS_BYTES = 4L << 30;
    private static final long MAX_METRICS_BYTES = 256 << 20;
    private static final Pattern ENTRY_PATTERN = Pattern.compile(Pattern.quote(RunArchive.MANIFEST_FILE)
            + "|[1-9]\\d{0,4}/(experiment\\.json|runs/[0-9a-f]{16}/(" + RunArchive.RUN_FILE_PATTERN + "))");

    private RunArchiveReader() {}

    /// Returns whether `file` is a zip file with an archive's manifest.
    ///
    /// @throws UserFacingException if it is not a readable zip file
    public static boolean isArchive(Path file) {
        try (var zip = new ZipFile(file.toFile())) {
            return zip.getEntry(RunArchive.MANIFEST_FILE) != null;
        } catch (IOException e) {
            throw createReadError(file, e);
        }
    }

    /// Returns a hash of the names, sizes and checksums of the entries of `file`.
    public static String computeHash(Path file) {
        try (var zip = new ZipFile(file.toFile())) {
            return DigestUtils.sha256Hex(zip.stream()
                    .map(entry -> entry.getName() + " " + entry.getSize() + " " + entry.getCrc())
                    .collect(Collectors.joining("\n")));
        } catch (IOException e) {
            throw createReadError(file, e);
        }
    }

    /// Extracts `file` as `directory`, which must not exist, and returns its manifest. The directory appears only once
    /// every entry has passed its checks.
    ///
    /// @throws UserFacingException if `file` is not an archive of runs, is damaged, or exceeds a limit
    public static RunArchive extractArchive(Path file, Path directory, boolean includeWeights) {
        Path partialDirectory = directory.resolveSibling("." + UUID.randomUUID() + ".part");
        try (var zip = new ZipFile(file.toFile())) {
            List<? extends ZipEntry> entries = listValidEntries(file, zip).stream()
                    .filter(entry -> includeWeights || !entry.getName().endsWith(RunArchive.WEIGHTS_FILE))
                    .toList();
            Files.createDirectories(partialDirectory);
            long byteCount = entries.stream().mapToLong(ZipEntry::getSize).sum();
            if (byteCount > Files.getFileStore(partialDirectory).getUsableSpace()) {
                throw new UserFacingException("%s needs %s when extracted. Free some disk space and open it again"
                        .formatted(file, TextFormats.formatBytes(byteCount)));
            }
            for (ZipEntry entry : entries) {
                extractEntry(zip, entry, partialDirectory.resolve(entry.getName()));
            }
            // A run's date is the modification time of its directory.
            for (ZipEntry entry : entries) {
                if (entry.getName().endsWith("/run.json") && entry.getLastModifiedTime() != null) {
                    Files.setLastModifiedTime(
                            partialDirectory.resolve(entry.getName()).resolveSibling(""), entry.getLastModifiedTime());
                }
            }
            RunArchive archive = readManifest(file, partialDirectory);
            AtomicFiles.move(partialDirectory, directory);
            return archive;
        } catch (IOException e) {
            throw createReadError(file, e);
        } finally {
            AtomicFiles.tryDelete(partialDirectory);
        }
    }

    /// Returns the entries other than directories, which a program that repacks the archive adds.
    private static List<? extends ZipEntry> listValidEntries(Path file, ZipFile zip) throws ZipException {
        if (zip.getEntry(RunArchive.MANIFEST_FILE) == null) {
            throw new UserFacingException(file + " is not an archive of runs. Export one from the Results view");
        }
        if (zip.size() > MAX_ENTRY_COUNT) {
            throw new ZipException("it has over " + TextFormats.formatCount(MAX_ENTRY_COUNT) + " entries");
        }
        List<? extends ZipEntry> entries =
                zip.stream().filter(entry -> !entry.isDirectory()).toList();
        var names = new HashSet<String>();
        for (ZipEntry entry : entries) {
            String name = entry.getName();
            if (!ENTRY_PATTERN.matcher(name).matches() || !names.add(name)) {
                throw new ZipException("it has the unexpected entry '"
                        + TextFormats.replaceControlCharacters(StringUtils.abbreviate(name, 100)) + "'");
            }
            long maxBytes = switch (FilenameUtils.getExtension(name)) {
                case "safetensors" -> MAX_WEIGHTS_BYTES;
                case "jsonl" -> MAX_METRICS_BYTES;
                default -> JsonFiles.MAX_FILE_BYTES;
            };
            if (entry.getSize() < 0 || entry.getSize() > maxBytes) {
                throw new ZipException(name + " exceeds the limit of " + (maxBytes >> 20) + " MB");
            }
        }
        return entries;
    }

    /// Copies at most one byte more than the declared size, and checks the size and the CRC-32.
    private static void extractEntry(ZipFile zip, ZipEntry entry, Path target) throws IOException {
        PathUtils.createParentDirectories(target);
        try (var in = new CheckedInputStream(zip.getInputStream(entry), new CRC32());
                OutputStream out = Files.newOutputStream(target)) {
            if (IOUtils.copyLarge(in, out, 0, entry.getSize() + 1) != entry.getSize()
                    || in.getChecksum().getValue() != entry.getCrc()) {
                throw new ZipException(entry.getName() + " does not match its size or its checksum");
            }
        }
    }

    /// Reads the manifest and each experiment, and reports an error with the path of `file` in place of `directory`.
    private static RunArchive readManifest(Path file, Path directory) {
        try {
            RunArchive archive = RunArchive.readManifest(directory);
            archive.listSources(directory).forEach(source -> source.directory().readExperiment());
            return archive;
        } catch (UserFacingException e) {
            throw new UserFacingException(
                    UserFacingException.describeError(e).replace(directory.toString(), file.toString()), e);
        }
    }

    private static UserFacingException createReadError(Path file, IOException cause) {
        return cause instanceof ZipException || cause instanceof EOFException
                ? new UserFacingException(
                        file + " is damaged or is not a zip file: " + cause.getMessage() + ". Export or copy it again",
                        cause)
                : UserFacingException.fromIoError("extract " + file, cause);
    }
}
