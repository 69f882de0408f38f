package capacitylab.data.diet;

import capacitylab.data.DataSet;
import capacitylab.error.UserFacingException;
import capacitylab.format.Ranges;
import capacitylab.format.TextFormats;
import capacitylab.io.json.JsonFiles;
import capacitylab.task.TaskMonitor;
import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonProperty;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.commons.io.FilenameUtils;

/// A visual diet: the classes of a data set that form each category, and each category's image count. It refers to
/// images without copying them.
///
/// @param data the source, as an experiment specifies it; a path is relative to the diet's file
/// @param byFrequency whether a category's fraction of the training set follows its `frequency` instead of its
///     `images`
public record DietDefinition(int format, String data, boolean byFrequency, List<Category> categories) {
    /// Diets for quick studies, made from classes of CIFAR-10 or of the built-in objects.
    private static final Map<String, Set<String>> BUILT_IN_DIETS = Map.of(
            "living", Set.of("bird", "cat", "dog", "horse", "duck", "fish", "mushroom", "tree"),
            "man-made", Set.of("airplane", "automobile", "ship", "truck", "boat", "car", "house", "rocket"));

    /// One or more source classes that are merged under one label.
    ///
    /// @param images the maximum number of training images, which are taken round-robin from its classes
    public record Category(String name, List<String> classes, int images, double frequency) {
        public Category {
            JsonFiles.requireField("name", name);
            classes = List.copyOf(JsonFiles.requireField("classes", classes));
            Ranges.requireRange("the number of classes of " + name, classes.size(), 1, 100_000);
            Ranges.requireRange("images", images, 1, 10_000_000);
            Ranges.requireRange("frequency", frequency, 0, 1e15);
        }

        @JsonCreator
        static Category fromJson(
                @JsonProperty("name") String name,
                @JsonProperty("classes") List<String> classes,
                @JsonProperty("images") int images,
                @JsonProperty("frequency") Optional<Double> frequency) {
            return new Category(name, classes, images, frequency.orElse(0.0));
        }
    }

    public DietDefinition {
        JsonFiles.requireField("data", data);
        categories = List.copyOf(JsonFiles.requireField("categories", categories));
        Ranges.requireRange("the number of categories", categories.size(), 2, 5000);
        var seenClasses = new HashSet<String>();
        categories.stream()
                .flatMap(category -> category.classes.stream())
                .filter(name -> !seenClasses.add(name.toLowerCase(Locale.ROOT)))
                .findFirst()
                .ifPresent(name -> {
                    throw new UserFacingException("the class " + name + " is in the diet twice");
                });
        categories.stream()
                .filter(category -> byFrequency && category.frequency == 0)
                .findFirst()
                .ifPresent(category -> {
                    throw new UserFacingException(category.name
                            + " has no frequency to sample by. Set its frequency, or remove the category");
                });
    }

    @JsonCreator
    static DietDefinition fromJson(
            @JsonProperty("format") Optional<Integer> format,
            @JsonProperty("data") String data,
            @JsonProperty("byFrequency") Optional<Boolean> byFrequency,
            @JsonProperty("categories") List<Category> categories) {
        return new DietDefinition(format.orElse(JsonFiles.FORMAT_VERSION), data, byFrequency.orElse(false), categories);
    }

    /// Returns a built-in diet's name in canonical form, or else an absolute path.
    public static String resolveSource(String nameOrPath, Path baseDirectory) {
        String name = nameOrPath.strip().toLowerCase(Locale.ROOT);
        return isBuiltIn(name)
                ? name
                : baseDirectory
                        .resolve(nameOrPath.strip())
                        .toAbsolutePath()
                        .normalize()
                        .toString();
    }

    /// Returns the names of the built-in diets, in alphabetical order.
    public static List<String> listBuiltInNames() {
        return BUILT_IN_DIETS.keySet().stream().sorted().toList();
    }

    /// Returns whether `source` is the canonical name of a built-in diet.
    public static boolean isBuiltIn(String source) {
        return BUILT_IN_DIETS.containsKey(source);
    }

    /// Returns the name that runs and figures display for `source`.
    public static String getTitle(String source) {
        return FilenameUtils.getBaseName(source);
    }

    /// Returns `data` restricted to the classes of the built-in diet `name`.
    ///
    /// @throws UserFacingException if `data` has fewer than two of those classes
    public static DataSet applyBuiltInDiet(String name, DataSet data) {
        List<Category> categories = data.getClassNames().stream()
                .filter(BUILT_IN_DIETS.getOrDefault(name, Set.of())::contains)
                .map(className ->
                        new Category(className, List.of(className), Math.max(1, data.getMaxImagesPerClass()), 0))
                .toList();
        if (categories.size() < 2) {
            throw new UserFacingException(
                    "The diet " + name + " is made of classes of CIFAR-10 or the built-in objects, which "
                            + data.getName() + " lacks. Build a diet file from that data set instead");
        }
        return new DietDataSet(
                name + " of " + data.getName(),
                new DietDefinition(JsonFiles.FORMAT_VERSION, "", false, categories),
                data.getImageShape().width(),
                (imageSize, monitor) -> data.resizeTo(imageSize, monitor),
                TaskMonitor.createSilent());
    }

    /// Rejects a comparison of two diets that train on the same classes in the same way.
    ///
    /// @param dataSets the data sets of one experiment; any that is not a diet is ignored
    public static void requireDistinct(List<DataSet> dataSets) {
        List<DietDataSet> diets = dataSets.stream()
                .filter(DietDataSet.class::isInstance)
                .map(DietDataSet.class::cast)
                .toList();
        for (int i = 0; i < diets.size(); i++) {
            for (DietDataSet other : diets.subList(0, i)) {
                if (other.isEquivalentTo(diets.get(i))) {
                    throw new UserFacingException(
                            "The diets %s and %s have the same classes, so they cannot be compared. Build a control from other classes"
                                    .formatted(other.getName(), diets.get(i).getName()));
                }
            }
        }
    }

    /// Returns the classes of each category in lower case, without regard to the categories' names and order.
    public Set<Set<String>> collectClassGroups() {
        return categories.stream()
                .map(category -> category.classes.stream()
                        .map(name -> name.toLowerCase(Locale.ROOT))
                        .collect(Collectors.toSet()))
                .collect(Collectors.toSet());
    }

    /// Returns the requested size as text, such as "2,000 training images in 4 categories".
    public String describeSize() {
        return TextFormats.formatCount(countImages()) + " training images in "
                + TextFormats.formatCount(categories.size()) + " categories";
    }

    /// Returns the total number of training images that the categories request.
    public int countImages() {
        return categories.stream().mapToInt(Category::images).reduce(0, Math::addExact);
    }

    /// Returns each category's image count in a training set of `totalImageCount` images, by the largest remainder
    /// method. Every category gets at least one image.
    int[] allocateImages(int totalImageCount) {
        double[] weights = categories.stream()
                .mapToDouble(category -> byFrequency ? category.frequency : category.images - 1)
                .toArray();
        double weightSum = Math.max(Double.MIN_NORMAL, Arrays.stream(weights).sum());
        double[] quotas = Arrays.stream(weights)
                .map(weight -> weight * (totalImageCount - weights.length) / weightSum)
                .toArray();
        int[] imageCounts =
                Arrays.stream(quotas).mapToInt(quota -> 1 + (int) quota).toArray();
        IntStream.range(0, imageCounts.length)
                .boxed()
                .sorted(Comparator.comparingDouble(i -> Math.floor(quotas[i]) - quotas[i]))
                .limit(totalImageCount - Arrays.stream(imageCounts).sum())
                .forEach(i -> imageCounts[i]++);
        return imageCounts;
    }
}
