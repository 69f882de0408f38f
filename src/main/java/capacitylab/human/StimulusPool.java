package capacitylab.human;

import capacitylab.data.DataSet;
import capacitylab.data.DataSplit;
import capacitylab.data.ImageSource;
import capacitylab.data.LabelledImages;
import capacitylab.data.RejectedFile;
import capacitylab.data.imagedir.UnlabelledImageDirectory;
import capacitylab.data.synthetic.NovelObjectRenderer;
import capacitylab.error.UserFacingException;
import capacitylab.random.GaussianGenerator;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import org.apache.commons.codec.digest.DigestUtils;

/// A pool of images from which each participant's stimuli are sampled.
public final class StimulusPool {
    private final String name;
    private final int imageCount;

    /// Returns an image's bytes, given its index in the pool and the image size. It is empty for random pixels.
    private final Optional<BiFunction<Integer, Integer, byte[]>> imageLoader;

    private final List<RejectedFile> skippedFiles;

    private StimulusPool(
            String name,
            int imageCount,
            Optional<BiFunction<Integer, Integer, byte[]>> imageLoader,
            List<RejectedFile> skippedFiles) {
        this.skippedFiles = skippedFiles;
        this.name = name;
        this.imageCount = imageCount;
        this.imageLoader = imageLoader;
    }

    /// Returns the pool of random-pixel images, which are generated from each participant's ID.
    public static StimulusPool ofRandomPixels() {
        return new StimulusPool(Protocol.RANDOM_PIXELS, Integer.MAX_VALUE, Optional.empty(), List.of());
    }

    /// Returns the pool of the novel objects that [NovelObjectRenderer] draws.
    public static StimulusPool ofBuiltInObjects() {
        return new StimulusPool(
                Protocol.BUILT_IN_OBJECTS,
                NovelObjectRenderer.OBJECT_COUNT,
                Optional.of(NovelObjectRenderer::renderObject),
                List.of());
    }

    /// Returns a pool of the training images of `data`, for simulations. They are sampled only at the size of `data`.
    public static StimulusPool ofDataSet(DataSet data) {
        return new StimulusPool(
                data.getName(),
                data.getLabels(DataSplit.TRAINING).length,
                Optional.of((index, _) -> {
                    byte[] pixels = new byte[data.getImageShape().getElementCount()];
                    data.copyImage(DataSplit.TRAINING, index, pixels, 0);
                    return pixels;
                }),
                data.getRejectedFiles());
    }

    /// Returns a pool of the images in `directory`. Its name is a hash of the file contents, so it reveals no
    /// personal information and is the same on every machine. Identical files count once.
    public static StimulusPool loadDirectory(Path directory) {
        var imageDirectory = new UnlabelledImageDirectory(directory);
        List<String> hashes = imageDirectory.computeFileHashes();
        List<String> distinctHashes = hashes.stream().distinct().sorted().toList();
        return new StimulusPool(
                "folder-"
                        + DigestUtils.sha256Hex(String.join("", distinctHashes)).substring(0, 8),
                distinctHashes.size(),
                Optional.of((index, imageSize) ->
                        imageDirectory.readPixels(hashes.indexOf(distinctHashes.get(index)), imageSize)),
                imageDirectory.getSkippedFiles());
    }

    /// Returns the pool that `protocol` refers to.
    ///
    /// @param directory required if the protocol uses user-supplied images
    /// @throws UserFacingException if `directory` is required and is absent or contains different images
    public static StimulusPool resolveForProtocol(Protocol protocol, Optional<Path> directory) {
        return switch (protocol.stimuli()) {
            case Protocol.RANDOM_PIXELS -> ofRandomPixels();
            case Protocol.BUILT_IN_OBJECTS -> ofBuiltInObjects();
            default ->
                directory
                        .map(StimulusPool::loadDirectory)
                        .filter(candidate -> candidate.name.equals(protocol.stimuli()))
                        .orElseThrow(() -> new UserFacingException("This participant saw the objects of "
                                + protocol.stimuli() + ". Select the directory that contains those images"));
        };
    }

    /// Returns the name that [Protocol#stimuli] stores for this pool.
    public String getName() {
        return name;
    }

    /// Returns the files of the user's directory that are not in the pool.
    public List<RejectedFile> getSkippedFiles() {
        return skippedFiles;
    }

    /// Checks that this pool is large enough for `protocol`.
    ///
    /// @throws UserFacingException if it has fewer distinct images than `protocol` requires
    public void requireEnoughImages(Protocol protocol) {
        if (imageCount < protocol.getValue(ProtocolParameter.IMAGES)) {
            throw new UserFacingException("The stimulus pool has only " + imageCount
                    + " distinct images, but the protocol requires " + protocol.getValue(ProtocolParameter.IMAGES));
        }
    }

    /// Returns a participant's images as they are displayed, `imageSize` pixels wide. Random pixels are clipped to
    /// the display range, and are always 32 pixels wide.
    public LabelledImages sampleImages(TrialSchedule schedule, int imageSize) {
        requireEnoughImages(schedule.protocol());
        int sampleSize = schedule.protocol().getValue(ProtocolParameter.IMAGES);
        List<byte[]> pixels = imageLoader
                .map(loader -> Arrays.stream(schedule.samplePoolIndices(imageCount))
                        .parallel()
                        .mapToObj(index -> loader.apply(index, imageSize)))
                .orElseGet(
                        () -> IntStream.range(0, sampleSize).mapToObj(index -> generateRandomPixels(schedule, index)))
                .toList();
        return new LabelledImages(
                ImageSource.InMemory.fromImages(pixels),
                IntStream.range(0, sampleSize).map(TrialSchedule::getCategory).toArray());
    }

    private static byte[] generateRandomPixels(TrialSchedule schedule, int index) {
        float[] values = new float[DataSet.DEFAULT_SHAPE.getElementCount()];
        new ImageSource.RandomPixels(schedule.derivePixelKey()).readImage(index, values, new GaussianGenerator());
        byte[] bytes = new byte[values.length];
        IntStream.range(0, bytes.length)
                .forEach(i -> bytes[i] = (byte) Math.clamp(Math.round(255 * values[i]), 0, 255));
        return bytes;
    }
}
