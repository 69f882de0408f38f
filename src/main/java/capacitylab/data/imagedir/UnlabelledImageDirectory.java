package capacitylab.data.imagedir;

import capacitylab.data.RejectedFile;
import capacitylab.error.UserFacingException;
import capacitylab.format.Ranges;
import capacitylab.task.CancellationToken;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.codec.digest.DigestUtils;
import org.apache.commons.io.FilenameUtils;
import org.apache.commons.lang3.StringUtils;

/// The images in a directory and its sub-directories, without classes, for use as an experiment's stimuli.
public final class UnlabelledImageDirectory {
    public static final int MAX_IMAGE_COUNT = 5000;

    private static final Pattern DIGIT_RUN = Pattern.compile("\\d+");

    private final Path directory;
    private final List<ImageDirectoryScanner.FileEntry> entries;
    private final List<RejectedFile> skippedFiles;
    private final boolean orderedByDirectory;

    /// Lists the images in `directory`, sorted by file name with digit sequences compared numerically; see
    /// [#isOrderedByDirectory] for the exception.
    ///
    /// @throws UserFacingException unless `directory` is a directory with 2 to [#MAX_IMAGE_COUNT] images
    public UnlabelledImageDirectory(Path directory) {
        this.directory = directory;
        if (!Files.isDirectory(directory)) {
            throw new UserFacingException(directory + " is not a directory");
        }
        var scanner = ImageDirectoryScanner.scanFlat(directory, new CancellationToken());
        List<ImageDirectoryScanner.FileEntry> images = scanner.listImageEntries();
        Ranges.requireRange("the number of images in " + directory, images.size(), 2, MAX_IMAGE_COUNT);
        orderedByDirectory = images.stream()
                .collect(Collectors.groupingBy(
                        entry -> createSortKey(FilenameUtils.getBaseName(entry.relativePath())),
                        Collectors.mapping(entry -> FilenameUtils.getPath(entry.relativePath()), Collectors.toSet())))
                .values()
                .stream()
                .anyMatch(directories -> directories.size() > 1);
        entries = images.stream()
                .sorted(Comparator.comparing(entry -> createSortKey(
                        orderedByDirectory ? entry.relativePath() : FilenameUtils.getName(entry.relativePath()))))
                .toList();
        Set<ImageDirectoryScanner.FileEntry> imageEntries = Set.copyOf(images);
        skippedFiles = Stream.concat(
                        scanner.rejectedFiles.stream(),
                        scanner.entries.stream()
                                .filter(entry -> !imageEntries.contains(entry))
                                .map(entry -> new RejectedFile(
                                        entry.relativePath(),
                                        "its extension is not that of a JPEG, PNG, WebP, TIFF, GIF or BMP image")))
                .toList();
    }

    /// Returns whether the images are sorted by sub-directory first. They are if two sub-directories share a file
    /// name, because file names alone then do not define an order.
    public boolean isOrderedByDirectory() {
        return orderedByDirectory;
    }

    /// Returns the files that are not among the images, with the reasons. Hidden files are not listed.
    public List<RejectedFile> getSkippedFiles() {
        return skippedFiles;
    }

    private static String createSortKey(String name) {
        return DIGIT_RUN
                .matcher(name.toLowerCase(Locale.ROOT))
                .replaceAll(digits -> StringUtils.leftPad(digits.group(), 20, '0'));
    }

    /// Returns the images' paths, relative to the directory.
    public List<String> getRelativePaths() {
        return entries.stream()
                .map(ImageDirectoryScanner.FileEntry::relativePath)
                .toList();
    }

    /// Returns the hexadecimal SHA-256 of each image file.
    public List<String> computeFileHashes() {
        return entries.parallelStream()
                .map(entry -> {
                    try (InputStream in = Files.newInputStream(entry.file())) {
                        return DigestUtils.sha256Hex(in);
                    } catch (IOException e) {
                        throw UserFacingException.fromIoError("read " + entry.file(), e);
                    }
                })
                .toList();
    }

    /// Returns the centre crop of image `index` at `imageSize`, as RGB bytes by row and column.
    public byte[] readPixels(int index, int imageSize) {
        try {
            return PhotoDecoder.readPixels(entries.get(index).file(), imageSize, ImportRules.CURRENT);
        } catch (UserFacingException e) {
            throw new UserFacingException(
                    directory.resolve(entries.get(index).relativePath()) + " cannot be used: " + e.getMessage(), e);
        }
    }

    /// Returns the centre crop of an in-memory RGB image, resampled to `imageSize` in the same way as an image
    /// file.
    public static byte[] cropAndResize(byte[] pixels, int width, int height, int imageSize) {
        var image = new BufferedImage(width, height, BufferedImage.TYPE_3BYTE_BGR);
        image.getRaster().setDataElements(0, 0, width, height, pixels);
        return new CentreCropResampler(image, imageSize).resamplePixels();
    }
}
