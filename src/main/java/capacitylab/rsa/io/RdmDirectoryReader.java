package capacitylab.rsa.io;

import capacitylab.error.UserFacingException;
import capacitylab.format.TextFormats;
import java.io.IOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.io.FilenameUtils;
import org.apache.commons.lang3.StringUtils;

/// Reads a directory with one file for each subject, scan or model. Subdirectories are read only if the directory
/// itself has no such file. Every other file is reported as skipped.
final class RdmDirectoryReader {
    private static final int MAX_DEPTH = 4;
    private static final int MAX_ENTRY_COUNT = 20_000;
    private static final Pattern DIGITS_PATTERN = Pattern.compile("\\d+");

    /// The extensions of RDM files. Unsupported formats are included so that they cause an error, and no subject
    /// is silently omitted.
    private static final Set<String> EXTENSIONS = Stream.concat(
                    Stream.of(
                            "mat", "npy", "npz", "h5", "hdf5", "hdf", "csv", "tsv", "txt", "xlsx", "xlsm", "xls",
                            "xlsb", "ods", "numbers"),
                    RdmFileContents.PICKLE_EXTENSIONS.stream())
            .collect(Collectors.toUnmodifiableSet());

    private RdmDirectoryReader() {}

    static RdmFileContents readDirectory(Path directory) throws IOException {
        List<Path> allFiles = listFiles(directory);
        boolean isFlat = allFiles.stream().anyMatch(file -> file.getNameCount() == 1 && isRdmFile(file));
        List<Path> files = allFiles.stream()
                .filter(file -> isRdmFile(file) && (!isFlat || file.getNameCount() == 1))
                .toList();
        if (files.isEmpty()) {
            throw new UserFacingException(directory + " contains no MAT, NumPy, HDF5, CSV or xlsx file");
        }
        List<RdmFileContents> contents = files.stream()
                .map(file -> RdmFileContents.readFile(directory.resolve(file)))
                .toList();
        var skippedFiles = new ArrayList<>(allFiles);
        skippedFiles.removeAll(Set.copyOf(files));
        List<String> notes = skippedFiles.isEmpty()
                ? List.of()
                : List.of("Skipped %s: %s."
                        .formatted(
                                TextFormats.formatQuantity(skippedFiles.size(), "other file"),
                                StringUtils.abbreviate(StringUtils.join(skippedFiles, ", "), 300)));
        List<RdmVariable> candidates =
                new VariableSelector(contents.getFirst().variables()).listCandidates(OptionalInt.empty());
        return new RdmFileContents(
                candidates.stream()
                        .map(variable -> new RdmVariable(
                                variable.name(),
                                variable.stimulusCounts(),
                                RdmVariable.Evidence.SQUARE,
                                context -> readStack(directory, files, contents, variable.name(), context)))
                        .toList(),
                notes);
    }

    private static RdmStack readStack(
            Path directory,
            List<Path> files,
            List<RdmFileContents> contents,
            String variableName,
            ReadOptions.Context context) {
        var stacks = new ArrayList<RdmStack>();
        for (int index = 0; index < files.size(); index++) {
            var selector = new VariableSelector(contents.get(index).variables());
            // A file's only variable is read regardless of its name, which is often the file name.
            boolean hasSeveralCandidates = Stream.of(contents.getFirst(), contents.get(index))
                    .anyMatch(file -> new VariableSelector(file.variables())
                                    .listCandidates(OptionalInt.empty())
                                    .size()
                            > 1);
            var fileContext = new ReadOptions.Context(
                    context.options().withVariable(Optional.of(variableName).filter(_ -> hasSeveralCandidates)),
                    context.isModels(),
                    context.stimulusCount());
            stacks.add(RdmFileContents.translateFailures(
                    directory.resolve(files.get(index)),
                    () -> selector.selectVariables(fileContext)
                            .getFirst()
                            .reader()
                            .apply(fileContext)));
        }
        List<String> names = files.stream()
                .map(file -> FilenameUtils.removeExtension(FilenameUtils.separatorsToUnix(file.toString())))
                .toList();
        for (int index = 0; index < names.size(); index++) {
            if (names.indexOf(names.get(index)) < index) {
                throw new UserFacingException("%s and %s have the same name, and would be counted twice. Remove one"
                        .formatted(files.get(names.indexOf(names.get(index))), files.get(index)));
            }
        }
        return RdmStack.concatenateStacks(
                List.of("files"),
                names.stream().map(List::of).toList(),
                stacks.stream().map(RdmStack::removeSingletonAxes).toList());
    }

    /// Returns the visible files, relative to `directory`, with the numbers in their names sorted as numbers.
    static List<Path> listFiles(Path directory) throws IOException {
        try (Stream<Path> entries = Files.walk(directory, MAX_DEPTH, FileVisitOption.FOLLOW_LINKS)) {
            List<Path> paths = entries.limit(MAX_ENTRY_COUNT + 1).toList();
            if (paths.size() > MAX_ENTRY_COUNT) {
                throw new UserFacingException(directory + " has over " + TextFormats.formatCount(MAX_ENTRY_COUNT)
                        + " entries, the limit. Put the RDMs in a separate directory");
            }
            return paths.stream()
                    .filter(Files::isRegularFile)
                    .map(directory::relativize)
                    .filter(file ->
                            !FilenameUtils.separatorsToUnix(file.toString()).matches("(?s)(.*/)?(\\.|~\\$|__MACOSX).*"))
                    .sorted(Comparator.comparing(file -> padNumbers(file.toString())))
                    .toList();
        }
    }

    /// Returns a sort key for `name`, in which numbers compare by value.
    static String padNumbers(String name) {
        return DIGITS_PATTERN.matcher(name).replaceAll(digits -> StringUtils.leftPad(digits.group(), 20, '0'));
    }

    /// Returns whether the name of `file` is that of a data file, in a supported format or not.
    static boolean isRdmFile(Path file) {
        String name = String.valueOf(file.getFileName());
        return name.matches("Meadows_.*\\.json")
                || (EXTENSIONS.contains(RdmFileContents.getExtension(file))
                        && !name.matches("(?i)(readme|licen[cs]e|notes)\\.txt|participants\\.tsv"));
    }
}
