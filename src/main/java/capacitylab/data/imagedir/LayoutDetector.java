package capacitylab.data.imagedir;

import static capacitylab.data.imagedir.DirectoryListings.getLowerCaseName;
import static capacitylab.data.imagedir.DirectoryListings.getName;
import static capacitylab.data.imagedir.DirectoryTree.MAX_WRAPPER_DEPTH;
import static capacitylab.data.imagedir.DirectoryTree.collectLowerCaseNames;

import capacitylab.data.DataSplit;
import capacitylab.data.imagedir.SplitName.Role;
import capacitylab.io.csv.DelimitedTextFile;
import capacitylab.task.CancellationToken;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/// Infers a directory's classes and splits from the names and structure of its sub-directories.
final class LayoutDetector {
    private static final int MAX_SPLIT_COUNT = 3;

    /// Among splits with unknown names, the training split has at least this many times the images of any other.
    private static final double MIN_TRAINING_RATIO = 1.5;

    private static final Set<String> LEGACY_TRAINING_NAMES = Set.of("train", "training");
    private static final List<String> LEGACY_TEST_NAMES = List.of("test", "testing", "val", "valid", "validation");
    private static final String UNLABELLED_REASON = "it has no sub-directory for any of the training classes";
    private static final String EXTRA_SPLIT_REASON = "only one training and one test directory are used";

    private final DirectoryLayout layout = new DirectoryLayout();
    private final DirectoryTree tree;

    private LayoutDetector(CancellationToken token) {
        tree = new DirectoryTree(token);
    }

    /// Returns the layout of `root` under `rules`.
    ///
    /// @param token checked for each file
    static DirectoryLayout detectLayout(Path root, ImportRules rules, CancellationToken token) {
        DirectoryListings.requireChildren(root);
        var detector = new LayoutDetector(token);
        switch (rules) {
            case CURRENT -> detector.detectCurrentLayout(root, 0);
            case LEGACY -> detector.detectLegacyLayout(root);
        }
        return detector.layout;
    }

    private void detectCurrentLayout(Path root, int depth) {
        List<Path> directories = enterDirectory(root);
        Optional<Path> trainingDirectory = directories.stream()
                .filter(directory -> hasRole(directory, Role.TRAINING) && isSplit(directory, directories))
                .min(Comparator.comparingInt(directory -> getName(directory).length()));
        if (trainingDirectory.isPresent()) {
            addSplits(trainingDirectory.get(), directories);
        } else if (directories.size() > 1 && directories.stream().allMatch(this::containsSplits)) {
            directories.forEach(this::addClassWithSplits);
        } else if (tree.isWrapper(root) && depth < MAX_WRAPPER_DEPTH) {
            detectCurrentLayout(directories.getFirst(), depth + 1);
        } else if (directories.stream().anyMatch(directory -> isTestSplitAmong(directory, directories))) {
            addClassesWithSiblingTest(directories);
        } else {
            addDirectoriesByStructure(root, directories);
        }
    }

    private void detectLegacyLayout(Path root) {
        List<Path> directories = tree.listDirectories(root);
        Optional<Path> trainingDirectory = directories.stream()
                .filter(directory -> LEGACY_TRAINING_NAMES.contains(getLowerCaseName(directory)))
                .findFirst()
                .filter(tree::containsClasses);
        Optional<Path> testDirectory = trainingDirectory.flatMap(_ -> LEGACY_TEST_NAMES.stream()
                .flatMap(name -> directories.stream()
                        .filter(directory -> getLowerCaseName(directory).equals(name)))
                .filter(tree::containsClasses)
                .findFirst());
        addClasses(
                trainingDirectory.map(tree::listDirectories).orElse(directories),
                testDirectory.map(_ -> DataSplit.TRAINING));
        testDirectory.ifPresent(directory -> addClasses(tree.listDirectories(directory), Optional.of(DataSplit.TEST)));
    }

    /// Adds a layout such as `train/cat` and `test/cat`.
    private void addSplits(Path trainingDirectory, List<Path> directories) {
        Path classParent = trainingDirectory;
        for (int depth = 0; tree.isWrapper(classParent) && depth < MAX_WRAPPER_DEPTH; depth++) {
            classParent = enterDirectory(classParent).getFirst();
        }
        Optional<Path> testDirectory = addClassesAndTest(
                enterDirectory(classParent),
                directories.stream()
                        .filter(other -> !other.equals(trainingDirectory))
                        .toList());
        if (testDirectory.isPresent()
                && (!hasRole(trainingDirectory, Role.TRAINING)
                        || parseSplitName(testDirectory.get()).isEmpty())) {
            layout.warning = Optional.of(
                    "%s is read as the training split and %s as the test split, because they have the same sub-directories. If they are classes, move them into a directory named train"
                            .formatted(getName(trainingDirectory), getName(testDirectory.get())));
        }
    }

    /// Adds a layout such as `cat`, `dog` and `test/cat`, or `test/cat` next to a training split whose name is not
    /// recognised.
    private void addClassesWithSiblingTest(List<Path> directories) {
        Map<Boolean, List<Path>> partition = directories.stream()
                .collect(Collectors.partitioningBy(directory -> isTestSplitAmong(directory, directories)));
        List<Path> testDirectories = partition.getOrDefault(true, List.of());
        List<Path> otherDirectories = partition.getOrDefault(false, List.of());
        otherDirectories.stream()
                .filter(other ->
                        testDirectories.stream().anyMatch(testDirectory -> tree.sharesClasses(testDirectory, other)))
                .max(Comparator.comparingLong(tree::countImages))
                .ifPresentOrElse(
                        trainingDirectory -> addSplits(trainingDirectory, directories),
                        () -> addClassesAndTest(otherDirectories, testDirectories));
    }

    /// Adds `classes`, adds the highest-ranked labelled directory in `candidates` as the test split, and rejects
    /// the others.
    ///
    /// @return the test directory; empty if images are to be held out instead
    private Optional<Path> addClassesAndTest(List<Path> classes, List<Path> candidates) {
        Set<String> classKeys = collectLowerCaseNames(classes);
        List<Path> labelledDirectories = candidates.stream()
                .filter(directory -> findAnnotations(directory).isPresent()
                        || tree.findClassParent(directory, classKeys).isPresent())
                .toList();
        Optional<Path> testDirectory = labelledDirectories.stream()
                .filter(directory -> !hasRole(directory, Role.TRAINING))
                .min(Comparator.comparingInt(LayoutDetector::getTestSplitRank));
        addClasses(classes, testDirectory.map(_ -> DataSplit.TRAINING));
        testDirectory.ifPresent(directory -> addTestSplit(directory, classKeys));
        candidates.stream()
                .filter(directory -> !testDirectory.equals(Optional.of(directory)))
                .forEach(directory -> layout.rejectionReasons.put(
                        directory, labelledDirectories.contains(directory) ? EXTRA_SPLIT_REASON : UNLABELLED_REASON));
        return testDirectory;
    }

    private void addTestSplit(Path directory, Set<String> classKeys) {
        Optional<Path> classParent = tree.findClassParent(directory, classKeys);
        if (classParent.isEmpty()) {
            addAnnotatedImages(directory, findAnnotations(directory).orElseThrow());
            return;
        }
        Path parent = directory;
        while (!parent.equals(classParent.get())) {
            parent = enterDirectory(parent).getFirst();
        }
        addClasses(enterDirectory(parent), Optional.of(DataSplit.TEST));
    }

    /// Adds a split like Tiny ImageNet's `val`: each line of `annotationFile` starts with a file in `images` and its
    /// class.
    private void addAnnotatedImages(Path directory, Path annotationFile) {
        var classByFile = new HashMap<String, String>();
        DelimitedTextFile.read(annotationFile)
                .rows()
                .forEach(row -> classByFile.put(row.getCell(0).toLowerCase(Locale.ROOT), row.getCell(1)));
        List<Path> imageDirectories = enterDirectory(directory);
        layout.rejectionReasons.remove(annotationFile);
        for (Path imageDirectory : imageDirectories) {
            for (Path file : DirectoryListings.requireChildren(imageDirectory)) {
                String className = classByFile.getOrDefault(getLowerCaseName(file), "");
                if (className.isEmpty()) {
                    layout.rejectionReasons.put(file, getName(annotationFile) + " gives no class for it");
                } else {
                    layout.sources.add(new DirectoryLayout.Source(file, className, Optional.of(DataSplit.TEST)));
                }
            }
        }
    }

    /// Adds a layout such as `cat/train` and `cat/test`.
    private void addClassWithSplits(Path classDirectory) {
        List<Path> splits = enterDirectory(classDirectory);
        Optional<Path> trainingDirectory =
                splits.stream().filter(split -> hasRole(split, Role.TRAINING)).findFirst();
        Optional<Path> testDirectory = splits.stream()
                .filter(split -> hasRole(split, Role.TEST) || hasRole(split, Role.VALIDATION))
                .min(Comparator.comparingInt(LayoutDetector::getTestSplitRank));
        for (Path split : splits) {
            if (trainingDirectory.equals(Optional.of(split)) || testDirectory.equals(Optional.of(split))) {
                layout.sources.add(new DirectoryLayout.Source(
                        split,
                        getName(classDirectory),
                        Optional.of(hasRole(split, Role.TRAINING) ? DataSplit.TRAINING : DataSplit.TEST)));
            } else {
                layout.rejectionReasons.put(split, EXTRA_SPLIT_REASON);
            }
        }
    }

    /// Adds `directories`, none of which has a split name. They are classes unless their structure indicates
    /// splits.
    private void addDirectoriesByStructure(Path root, List<Path> directories) {
        String names = directories.stream()
                .limit(MAX_SPLIT_COUNT)
                .map(DirectoryListings::getName)
                .collect(Collectors.joining(", "));
        if (directories.size() <= MAX_SPLIT_COUNT && tree.haveSameImageDirectories(directories)) {
            List<Path> sortedBySize = directories.stream()
                    .sorted(Comparator.comparingLong(tree::countImages).reversed())
                    .toList();
            if (tree.countImages(sortedBySize.get(0)) >= MIN_TRAINING_RATIO * tree.countImages(sortedBySize.get(1))) {
                addSplits(sortedBySize.getFirst(), sortedBySize);
                return;
            }
            layout.error = Optional.of(
                    "The directories in %s (%s) have the same sub-directories, so they may be splits or classes. Rename splits to train and test, or move classes into a directory named train"
                            .formatted(root, names));
        } else if (hasUnqualifiedTrainingName(directories)
                && directories.stream()
                                .filter(LayoutDetector::hasUnqualifiedSplitName)
                                .count()
                        > 1) {
            layout.error = Optional.of(
                    "The directories in %s (%s) are splits without classes. Move their images into a sub-directory for each class"
                            .formatted(root, names));
        }
        addClasses(directories, Optional.empty());
    }

    private void addClasses(List<Path> directories, Optional<DataSplit> split) {
        directories.forEach(
                directory -> layout.sources.add(new DirectoryLayout.Source(directory, getName(directory), split)));
    }

    /// Returns whether `directory` is a split, since a class may be named `train`, as in CIFAR-100, or
    /// `bullet_train`. A split contains classes, and needs a counterpart unless its name is unambiguous.
    private boolean isSplit(Path directory, List<Path> siblings) {
        List<String> qualifiers = parseSplitName(directory).orElseThrow().qualifiers();
        return tree.containsClasses(directory)
                && (qualifiers.isEmpty()
                        || siblings.size() == 1
                        || siblings.stream()
                                .anyMatch(other -> parseSplitName(other)
                                        .filter(name -> name.role() != Role.TRAINING)
                                        .filter(name -> name.qualifiers().equals(qualifiers)
                                                || tree.sharesClasses(directory, other))
                                        .isPresent()));
    }

    /// Returns whether `directory` is a test or validation split among `siblings`. Next to two or more classes, a
    /// directory named `test` is a split even if its images are unlabelled.
    private boolean isTestSplitAmong(Path directory, List<Path> siblings) {
        if (!hasRole(directory, Role.TEST) && !hasRole(directory, Role.VALIDATION)) {
            return false;
        }
        List<Path> otherDirectories = siblings.stream()
                .filter(other -> !other.equals(directory) && !hasUnqualifiedSplitName(other))
                .toList();
        return tree.findClassParent(directory, collectLowerCaseNames(otherDirectories))
                        .isPresent()
                || (hasUnqualifiedSplitName(directory)
                        && (otherDirectories.stream().anyMatch(other -> tree.sharesClasses(directory, other))
                                || (otherDirectories.size() > 1
                                        && hasRole(directory, Role.TEST)
                                        && !hasUnqualifiedTrainingName(siblings))));
    }

    private boolean containsSplits(Path directory) {
        List<Path> children = tree.listDirectories(directory);
        return hasUnqualifiedTrainingName(children)
                && children.stream().allMatch(LayoutDetector::hasUnqualifiedSplitName);
    }

    private Optional<Path> findAnnotations(Path directory) {
        return tree.listFiles(directory).stream()
                .filter(file -> getLowerCaseName(file).equals(getLowerCaseName(directory) + "_annotations.txt"))
                .findFirst();
    }

    /// Returns the sub-directories of `parent`, and rejects the files directly in `parent`, which belong to no
    /// class.
    private List<Path> enterDirectory(Path parent) {
        tree.listFiles(parent).forEach(file -> layout.rejectionReasons.put(file, "it is not in a class directory"));
        return tree.listDirectories(parent);
    }

    private static int getTestSplitRank(Path directory) {
        return hasRole(directory, Role.TEST) ? 0 : hasRole(directory, Role.VALIDATION) ? 1 : 2;
    }

    private static boolean hasRole(Path directory, Role role) {
        return parseSplitName(directory).filter(name -> name.role() == role).isPresent();
    }

    private static boolean hasUnqualifiedSplitName(Path directory) {
        return parseSplitName(directory)
                .filter(name -> name.qualifiers().isEmpty())
                .isPresent();
    }

    private static boolean hasUnqualifiedTrainingName(List<Path> directories) {
        return directories.stream()
                .anyMatch(directory -> hasRole(directory, Role.TRAINING) && hasUnqualifiedSplitName(directory));
    }

    private static Optional<SplitName> parseSplitName(Path directory) {
        return SplitName.parse(getName(directory));
    }
}
