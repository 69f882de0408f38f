package capacitylab.data.imagedir;

import capacitylab.error.UserFacingException;
import capacitylab.format.TextFormats;
import com.drew.imaging.ImageMetadataReader;
import com.drew.imaging.ImageProcessingException;
import com.drew.metadata.exif.ExifIFD0Directory;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Semaphore;
import javax.imageio.ImageIO;
import javax.imageio.ImageReadParam;
import javax.imageio.ImageReader;
import javax.imageio.stream.ImageInputStream;
import javax.imageio.stream.MemoryCacheImageInputStream;

/// Decodes an image file, composites it on white, applies its EXIF orientation, and resamples its centre crop.
final class PhotoDecoder {
    /// The image size limit, which exceeds the resolution of the largest phone cameras.
    private static final int MAX_MEGAPIXELS = 210;

    /// Larger images are subsampled while they are decoded, which leaves at least eight source pixels per output
    /// pixel.
    private static final int SUBSAMPLING_TARGET_SIZE = 2048;

    /// Limits the megapixels that all threads decode concurrently, because some decoders keep the full image in
    /// memory.
    private static final Semaphore MEGAPIXEL_BUDGET = new Semaphore(MAX_MEGAPIXELS, true);

    private static final int FLOAT_MEMORY_FACTOR = 3;
    private static final int RIFF_SIGNATURE = 0x52494646;

    private PhotoDecoder() {}

    /// Returns the centre crop at `imageSize`, as RGB bytes by row and column.
    ///
    /// @throws UserFacingException whose message is only the reason, without the file's name
    static byte[] readPixels(Path file, int imageSize, ImportRules rules) {
        try (var fileStream = Files.newInputStream(file);
                var in = new MemoryCacheImageInputStream(fileStream)) {
            Iterator<ImageReader> readers = ImageIO.getImageReaders(in);
            if (!readers.hasNext()) {
                throw new UserFacingException(
                        Files.size(file) == 0 ? "it is empty" : "it is not a JPEG, PNG, WebP, TIFF, GIF or BMP image");
            }
            ImageReader reader = readers.next();
            try {
                requireCompleteRiff(in, Files.size(file));
                reader.setInput(in);
                List<ExifIFD0Directory> tags = readTags(file);
                return applyOrientation(decodeImage(reader, imageSize, rules, tags), imageSize, findOrientation(tags));
            } finally {
                reader.dispose();
            }
        } catch (FileSystemException e) {
            throw UserFacingException.fromIoError("read it", e);
        } catch (UserFacingException e) {
            throw e;
        } catch (IOException | RuntimeException e) {
            // Decoders report malformed files through many exception types.
            throw new UserFacingException(
                    "it is damaged or truncated"
                            + (e instanceof IOException && e.getMessage() != null ? " (" + e.getMessage() + ")" : ""),
                    e);
        }
    }

    /// Rejects a truncated RIFF file, because the lossless WebP decoder would silently fill in the missing data.
    /// The length in the RIFF header excludes the header's eight bytes.
    private static void requireCompleteRiff(ImageInputStream in, long fileBytes) throws IOException {
        boolean isTruncated = in.readInt() == RIFF_SIGNATURE
                && Integer.toUnsignedLong(Integer.reverseBytes(in.readInt())) + 8 > fileBytes;
        if (isTruncated) {
            throw new UserFacingException("it is truncated");
        }
        in.seek(0);
    }

    private static byte[] decodeImage(
            ImageReader reader, int imageSize, ImportRules rules, List<ExifIFD0Directory> tags) throws IOException {
        String format = reader.getFormatName().toLowerCase(Locale.ROOT);
        Optional<GifCanvas> canvas = rules == ImportRules.CURRENT && format.equals("gif")
                ? Optional.of(GifCanvas.readMetadata(reader))
                : Optional.empty();
        int width = canvas.isPresent() ? canvas.get().width() : reader.getWidth(0);
        int height = canvas.isPresent() ? canvas.get().height() : reader.getHeight(0);
        // The TIFF decoder fails when it subsamples floats, so those are decoded in full and use more of the
        // budget.
        boolean isFloatTiff = rules == ImportRules.CURRENT
                && format.contains("tif")
                && SampleScaler.isFloatingPoint(reader.getImageTypes(0).next().getColorModel());
        int memoryFactor = isFloatTiff ? FLOAT_MEMORY_FACTOR : 1;
        long megapixels = memoryFactor * Math.ceilDiv((long) width * height, 1_000_000);
        if (megapixels > MAX_MEGAPIXELS) {
            throw new UserFacingException("it is %s × %s pixels, and the limit is %s million"
                    .formatted(
                            TextFormats.formatCount(width),
                            TextFormats.formatCount(height),
                            MAX_MEGAPIXELS / memoryFactor));
        }
        // A truncated JPEG still decodes, with a warning and a grey remainder.
        var warnings = new ArrayList<String>();
        reader.addIIOReadWarningListener((_, warning) -> warnings.add(warning.toLowerCase(Locale.ROOT)));
        ImageReadParam param = reader.getDefaultReadParam();
        // The period is odd, so that a pattern of alternating pixels still averages out.
        int subsampling = isFloatTiff ? 1 : Math.max(1, Math.min(width, height) / SUBSAMPLING_TARGET_SIZE) - 1 | 1;
        param.setSourceSubsampling(subsampling, subsampling, 0, 0);
        MEGAPIXEL_BUDGET.acquireUninterruptibly((int) megapixels);
        try {
            BufferedImage image = reader.read(0, param);
            if (warnings.stream().anyMatch(warning -> warning.contains("premature end"))) {
                throw new UserFacingException("it is truncated");
            }
            if (canvas.isPresent()) {
                image = canvas.get().drawFrame(image, subsampling);
            } else if (rules == ImportRules.CURRENT) {
                image = SampleScaler.scaleSamples(
                        image,
                        format.contains("tif") && !tags.isEmpty() ? tags.getFirst() : new ExifIFD0Directory(),
                        () -> reader.readRaster(0, param));
            }
            return new CentreCropResampler(image, imageSize).resamplePixels();
        } finally {
            MEGAPIXEL_BUDGET.release((int) megapixels);
        }
    }

    /// Returns the EXIF tags of `file`. The list is empty if the metadata is unreadable, so that the image keeps
    /// its stored orientation, as in an image viewer.
    private static List<ExifIFD0Directory> readTags(Path file) {
        try (InputStream in = Files.newInputStream(file)) {
            return List.copyOf(ImageMetadataReader.readMetadata(in).getDirectoriesOfType(ExifIFD0Directory.class));
        } catch (ImageProcessingException | IOException _) {
            return List.of();
        }
    }

    /// Returns EXIF's orientation, from 1 to 8.
    private static int findOrientation(List<ExifIFD0Directory> tags) {
        return tags.stream()
                .map(exif -> exif.getInteger(ExifIFD0Directory.TAG_ORIENTATION))
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(1);
    }

    private static byte[] applyOrientation(byte[] storedPixels, int imageSize, int orientation) {
        boolean transposed = orientation >= 5 && orientation <= 8;
        boolean mirrored = Set.of(2, 3, 7, 8).contains(orientation);
        boolean flipped = Set.of(3, 4, 6, 7).contains(orientation);
        byte[] orientedPixels = new byte[storedPixels.length];
        for (int pixel = 0; pixel < imageSize * imageSize; pixel++) {
            int x = transposed ? pixel / imageSize : pixel % imageSize;
            int y = transposed ? pixel % imageSize : pixel / imageSize;
            int sourcePixel = (flipped ? imageSize - 1 - y : y) * imageSize + (mirrored ? imageSize - 1 - x : x);
            System.arraycopy(storedPixels, 3 * sourcePixel, orientedPixels, 3 * pixel, 3);
        }
        return orientedPixels;
    }
}
