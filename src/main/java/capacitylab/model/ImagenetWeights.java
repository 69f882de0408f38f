package capacitylab.model;

import capacitylab.data.download.HuggingFaceFile;
import capacitylab.engine.ModelState;
import capacitylab.error.UserFacingException;
import capacitylab.network.NetworkDefinition;
import capacitylab.platform.AppDirectories;
import capacitylab.run.SafeTensorsFile;
import capacitylab.task.TaskMonitor;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.io.FilenameUtils;

/// The ImageNet weights of a ResNet, as timm publishes them (Wightman, Touvron and Jégou, 2021; Apache-2.0).
@SuppressWarnings("ImmutableEnumChecker") // The fields are immutable records and lists.
public enum ImagenetWeights {
    RESNET_50(
            "imagenet",
            "ResNet-50",
            new HuggingFaceFile(
                    "timm/resnet50.a1_in1k",
                    "767268603ca0cb0bfe326fa87277f19c419566ef",
                    "model.safetensors",
                    102_469_840,
                    "773525d5821de224f8f30c33377b7a795d7863e08522698200d3217d3f2a41bb"),
            "8c9e0e760108305a45ea26ec2fd72ff3461ce3f5f83a47c0a61760c5d704da47",
            List.of(3, 4, 6, 3),
            3),
    RESNET_18(
            "imagenet-resnet-18",
            "ResNet-18",
            new HuggingFaceFile(
                    "timm/resnet18.a1_in1k",
                    "491b427b45c94c7fb0e78b5474cc919aff584bbf",
                    "model.safetensors",
                    46_807_446,
                    "80c49dee3da4822c009c5a7fe591e9223c5a2cfcf95a4067ca4dfb5a7b89c612"),
            "b0d77b6363fb0fa43d210833d732138a6aeddeb7055a5655fc533d8fba7b1602",
            List.of(2, 2, 2, 2),
            2);

    /// Layers are numbered from 1, and the stem's convolution and pooling layers come first.
    private static final int FIRST_BLOCK_LAYER = 3;

    private static final Map<String, String> TIMM_FIELD_NAMES = Map.of(
            "weights", "weight", "scale", "weight", "shift", "bias", "mean", "running_mean", "variance", "running_var");

    private final String source;
    private final String networkTitle;
    private final HuggingFaceFile download;
    private final String backboneSha256;
    private final List<Integer> blocksPerStage;
    private final int convolutionsPerBlock;

    /// @param backboneSha256 the [capacitylab.run.WeightsIdentity#sha256] of the weights in `download`
    ImagenetWeights(
            String source,
            String networkTitle,
            HuggingFaceFile download,
            String backboneSha256,
            List<Integer> blocksPerStage,
            int convolutionsPerBlock) {
        this.source = source;
        this.networkTitle = networkTitle;
        this.download = download;
        this.backboneSha256 = backboneSha256;
        this.blocksPerStage = blocksPerStage;
        this.convolutionsPerBlock = convolutionsPerBlock;
    }

    /// Returns the weights whose [#getSource] is `source`, ignoring case, or empty if there are none.
    public static Optional<ImagenetWeights> findBySource(String source) {
        return Stream.of(values())
                .filter(weights -> weights.source.equalsIgnoreCase(source))
                .findFirst();
    }

    /// Returns the installed file of the weights that `sourceOrPath` names, or else `sourceOrPath` as a path.
    ///
    /// @throws UserFacingException if it names weights that have not been downloaded
    public static Path resolvePath(String sourceOrPath, AppDirectories appDirectories) {
        return findBySource(sourceOrPath)
                .map(weights -> weights.requireInstalled(appDirectories))
                .orElseGet(() -> Path.of(sourceOrPath));
    }

    /// Returns the weights that `sources` name and that have not been downloaded, without duplicates.
    public static List<ImagenetWeights> listMissing(List<String> sources, AppDirectories appDirectories) {
        return sources.stream()
                .flatMap(source -> findBySource(source).stream())
                .filter(weights -> !weights.isInstalled(appDirectories))
                .distinct()
                .toList();
    }

    /// Returns the constant whose architecture `file` contains in timm's layout, whatever the tensors' values.
    static Optional<ImagenetWeights> findByArchitecture(SafeTensorsFile file) {
        return Stream.of(values())
                .filter(weights -> weights.matchesArchitecture(file))
                .findFirst();
    }

    /// Returns the name that selects these weights in commands and in experiment files.
    public String getSource() {
        return source;
    }

    /// Returns a title such as "ResNet-50 on ImageNet".
    public String getTitle() {
        return networkTitle + " on ImageNet";
    }

    /// Returns the architecture's title, such as "ResNet-50".
    public String getNetworkTitle() {
        return networkTitle;
    }

    public HuggingFaceFile getDownload() {
        return download;
    }

    /// Returns the size of the download, such as "102 MB".
    public String formatDownloadSize() {
        return Math.round(download.expectedBytes() / 1e6) + " MB";
    }

    /// Returns whether the weights have been downloaded.
    private boolean isInstalled(AppDirectories appDirectories) {
        return Files.exists(getPath(appDirectories));
    }

    /// Downloads and verifies the weights.
    ///
    /// @param monitor receives the completed fraction, 0 to 1
    public void install(AppDirectories appDirectories, TaskMonitor monitor) {
        download.downloadTo(getPath(appDirectories), monitor);
    }

    /// Returns the path of the weights file.
    ///
    /// @throws UserFacingException if it has not been downloaded
    private Path requireInstalled(AppDirectories appDirectories) {
        if (!isInstalled(appDirectories)) {
            throw new UserFacingException(
                    "The ImageNet weights of %s are not installed. Run 'capacity-lab data download %s', or specify the weights file"
                            .formatted(networkTitle, source));
        }
        return getPath(appDirectories);
    }

    /// Returns the path of the weights file, which may not exist yet.
    public Path getPath(AppDirectories appDirectories) {
        return appDirectories.getDataDirectory().resolve(FilenameUtils.getName(download.repository()) + ".safetensors");
    }

    NetworkDefinition loadNetwork() {
        return NetworkDefinition.PRESETS.load(networkTitle.toLowerCase(Locale.ROOT));
    }

    /// Returns the name under which a run records weights of this architecture that have the hash `sha256`.
    String getIdentityName(String sha256) {
        return sha256.equals(backboneSha256)
                ? "ImageNet (" + download.repository() + ")"
                : networkTitle + " from a file";
    }

    /// Returns whether `file` has exactly this architecture's blocks. A deeper ResNet has all of its tensors too.
    private boolean matchesArchitecture(SafeTensorsFile file) {
        return hasConvolution(file, 0, 0, convolutionsPerBlock - 1)
                && !hasConvolution(file, 0, 0, convolutionsPerBlock)
                && IntStream.range(0, blocksPerStage.size())
                        .allMatch(stageIndex -> hasConvolution(file, stageIndex, blocksPerStage.get(stageIndex) - 1, 0)
                                && !hasConvolution(file, stageIndex, blocksPerStage.get(stageIndex), 0));
    }

    private static boolean hasConvolution(SafeTensorsFile file, int stageIndex, int blockIndex, int convolutionIndex) {
        return file.hasTensor(
                "layer" + (stageIndex + 1) + "." + blockIndex + ".conv" + (convolutionIndex + 1) + ".weight");
    }

    ModelState readState(SafeTensorsFile file, Map<String, List<Integer>> shapes) {
        var tensors = new HashMap<String, float[]>();
        shapes.forEach((name, shape) -> tensors.put(
                name,
                shape.size() == 1
                        ? file.readTensor(toTimmName(name), shape)
                        : readFilters(file, toTimmName(name), shape)));
        return new ModelState(tensors);
    }

    /// Reads convolution weights, and transposes them to the engines' layout, which `shape` is in.
    private static float[] readFilters(SafeTensorsFile file, String name, List<Integer> shape) {
        int inputCount = shape.get(2);
        int outputCount = shape.get(3);
        float[] timmWeights = file.readTensor(name, List.of(outputCount, inputCount, shape.get(0), shape.get(1)));
        return FilterLayout.fromOutputMajor(timmWeights, shape.get(0) * shape.get(1), inputCount, outputCount);
    }

    /// Returns timm's name for a tensor. For example, ResNet-50's `layer7.conv2.scale` is `layer2.1.bn2.weight`.
    private String toTimmName(String tensorName) {
        List<String> parts = List.of(tensorName.split("\\.", -1));
        boolean isConvolution = parts.getLast().equals("weights");
        String field = "." + TIMM_FIELD_NAMES.get(parts.getLast());
        if (parts.size() == 2) {
            return (isConvolution ? "conv1" : "bn1") + field;
        }
        int blockIndex = Integer.parseInt(parts.getFirst().replace("layer", "")) - FIRST_BLOCK_LAYER;
        int stageIndex = 0;
        while (blockIndex >= blocksPerStage.get(stageIndex)) {
            blockIndex -= blocksPerStage.get(stageIndex++);
        }
        String moduleName = parts.get(1).equals("shortcut")
                ? "downsample." + (isConvolution ? 0 : 1)
                : isConvolution ? parts.get(1) : parts.get(1).replace("conv", "bn");
        return "layer" + (stageIndex + 1) + "." + blockIndex + "." + moduleName + field;
    }
}
