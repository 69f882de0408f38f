package capacitylab.data.diet;

import capacitylab.error.UserFacingException;
import capacitylab.format.Ranges;
import capacitylab.format.TextFormats;
import capacitylab.io.json.JsonFiles;
import capacitylab.random.RandomKey;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/// Builds a diet and its control from classes of images.
///
/// @param minImageCount a category with fewer training images is excluded
/// @param maxImageCount the maximum number of training images per category
public record DietBuilder(int minImageCount, int maxImageCount, boolean byFrequency) {
    public static final String DIET_FILE_NAME = "diet.json";
    public static final String CONTROL_FILE_NAME = "control.json";

    /// A builder with the image count limits of the paper.
    public static final DietBuilder DEFAULT = new DietBuilder(750, 1000, false);

    /// One class of the source, and the category that it is assigned to.
    ///
    /// @param displayName a human-readable name, even if `className` is a WordNet ID
    /// @param category empty to exclude the class
    public record Assignment(String className, String displayName, int imageCount, String category) {
        /// Returns a copy that is assigned to the normalised form of `newCategory`.
        public Assignment withCategory(String newCategory) {
            return new Assignment(className, displayName, imageCount, NounVocabulary.normaliseWord(newCategory));
        }
    }

    public DietBuilder {
        Ranges.requireRange("The minimum number of images", minImageCount, 1, 10_000_000);
        Ranges.requireRange("The maximum number of images", maxImageCount, minImageCount, 10_000_000);
    }

    /// Assigns each class to its most frequent hypernym in `vocabulary`, so that dog breeds merge into "dog". With
    /// a user-supplied list, it uses the nearest hypernym.
    ///
    /// @param imageCountsByClass the number of training images in each class
    public static List<Assignment> assignCategories(
            Map<String, Integer> imageCountsByClass, NounVocabulary vocabulary) {
        var taxonomy = new WordNetTaxonomy();
        Set<String> words = Set.copyOf(vocabulary.words());
        return imageCountsByClass.entrySet().stream()
                .map(entry -> {
                    List<String> names = taxonomy.listNamesAndHypernyms(entry.getKey());
                    String category = names.stream()
                            .filter(words::contains)
                            .max(Comparator.comparingDouble(word -> vocabulary.userSupplied()
                                    ? 0
                                    : vocabulary.frequencies().getOrDefault(word, 0.0)))
                            .orElse("");
                    return new Assignment(
                            entry.getKey(),
                            names.get(names.size() > 1 && names.getFirst().matches("n\\d{8}.*") ? 1 : 0),
                            entry.getValue(),
                            category);
                })
                .toList();
    }

    /// Returns the diet for `assignments`, with its categories in the order of `vocabulary`.
    ///
    /// @throws UserFacingException if fewer than two categories have `minImageCount` images
    public DietDefinition buildDiet(String source, List<Assignment> assignments, NounVocabulary vocabulary) {
        var ranks = new HashMap<String, Integer>();
        vocabulary.words().forEach(word -> ranks.put(word, ranks.size()));
        List<DietDefinition.Category> categories = assignments.stream()
                .filter(assignment -> !assignment.category.isEmpty() && assignment.imageCount > 0)
                .collect(Collectors.groupingBy(Assignment::category, TreeMap::new, Collectors.toList()))
                .entrySet()
                .stream()
                .filter(category -> countImages(category.getValue()) >= minImageCount)
                .sorted(Comparator.comparingInt(category -> ranks.getOrDefault(category.getKey(), ranks.size())))
                .map(category -> new DietDefinition.Category(
                        category.getKey(),
                        category.getValue().stream().map(Assignment::className).toList(),
                        Math.min(maxImageCount, countImages(category.getValue())),
                        vocabulary.frequencies().getOrDefault(category.getKey(), 0.0)))
                .toList();
        if (categories.size() < 2) {
            throw new UserFacingException(
                    "Fewer than two categories have " + TextFormats.formatQuantity(minImageCount, "training image")
                            + ". Lower the minimum number of images, or assign more classes");
        }
        return new DietDefinition(JsonFiles.FORMAT_VERSION, source, byFrequency, categories);
    }

    /// Returns a control with one randomly drawn, unmerged class for each category of `diet`, which takes that
    /// category's image count and frequency.
    public static DietDefinition buildControl(
            DietDefinition diet, String source, Map<String, Integer> imageCountsByClass, long seed) {
        List<Map.Entry<String, Integer>> classes = List.copyOf(new TreeMap<>(imageCountsByClass).entrySet());
        var unusedClasses = new ArrayList<>(Arrays.stream(new RandomKey(seed)
                        .createGenerator()
                        .shuffleCopy(IntStream.range(0, classes.size()).toArray()))
                .mapToObj(classes::get)
                .toList());
        var controlByCategory = new HashMap<DietDefinition.Category, DietDefinition.Category>();
        // Match the largest categories first, because the fewest classes have enough images for them.
        for (DietDefinition.Category category : diet.categories().stream()
                .sorted(Comparator.comparingInt(DietDefinition.Category::images).reversed())
                .toList()) {
            Map.Entry<String, Integer> matchedClass = unusedClasses.stream()
                    .filter(candidate -> candidate.getValue() >= category.images())
                    .findFirst()
                    .orElseThrow(() -> new UserFacingException(
                            "The control's data set has too few classes of %s to match the diet's %d categories. Lower the maximum number of images"
                                    .formatted(
                                            TextFormats.formatQuantity(category.images(), "training image"),
                                            diet.categories().size())));
            unusedClasses.remove(matchedClass);
            controlByCategory.put(
                    category,
                    new DietDefinition.Category(
                            matchedClass.getKey(),
                            List.of(matchedClass.getKey()),
                            category.images(),
                            category.frequency()));
        }
        var control = new DietDefinition(
                JsonFiles.FORMAT_VERSION,
                source,
                diet.byFrequency(),
                diet.categories().stream()
                        .map(category -> Objects.requireNonNull(controlByCategory.get(category)))
                        .toList());
        if (control.collectClassGroups().equals(diet.collectClassGroups())) {
            throw new UserFacingException("The control would have the same classes as the diet. "
                    + (imageCountsByClass.size() > diet.categories().size()
                            ? "Choose another seed, or draw the control from other data"
                            : "Exclude some classes from the diet, or draw the control from other data"));
        }
        return control;
    }

    /// Writes `diet` and `control` to `directory`. A different existing diet is never replaced, because it may
    /// have been edited or used for training.
    public static void saveDiets(DietDefinition diet, DietDefinition control, Path directory) {
        Map<Path, DietDefinition> files =
                Map.of(directory.resolve(DIET_FILE_NAME), diet, directory.resolve(CONTROL_FILE_NAME), control);
        files.forEach((file, content) -> {
            if (Files.exists(file)
                    && !JsonFiles.read(file, DietDefinition.class).equals(content)) {
                throw new UserFacingException(file + " already contains a different diet. Choose another directory");
            }
        });
        files.forEach(JsonFiles::write);
    }

    private static int countImages(List<Assignment> assignments) {
        return assignments.stream().mapToInt(Assignment::imageCount).sum();
    }
}
