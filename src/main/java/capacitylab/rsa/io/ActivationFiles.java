package capacitylab.rsa.io;

import capacitylab.error.UserFacingException;
import capacitylab.io.csv.DelimitedTextFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.commons.io.FilenameUtils;

/// Reads a file or a directory tree of activations into nested structs, in which every layer has been reduced.
final class ActivationFiles {
    private ActivationFiles() {}

    /// An array of two or more axes.
    ///
    /// @param siblings the variables of the enclosing structs and directories, innermost first
    record NamedArray(String name, ArrayFileValue.ReducedArray array, Map<String, ArrayFileValue> siblings) {}

    /// Returns the arrays at `path`, in the order of the file. Directories and HDF5 groups are sorted by name.
    static List<NamedArray> readArrays(Path path, ActivationReducer reducer) throws IOException {
        Map<String, ArrayFileValue> fields = Files.isDirectory(path)
                ? readDirectory(
                        path,
                        RdmDirectoryReader.listFiles(path).stream()
                                .filter(RdmDirectoryReader::isRdmFile)
                                .toList(),
                        reducer)
                : readFile(path, reducer);
        return listArrays(fields, Map.of());
    }

    /// @param files relative to `directory`
    private static Map<String, ArrayFileValue> readDirectory(
            Path directory, List<Path> files, ActivationReducer reducer) {
        var fields = new LinkedHashMap<String, ArrayFileValue>();
        files.stream()
                .collect(Collectors.groupingBy(file -> file.getName(0), LinkedHashMap::new, Collectors.toList()))
                .forEach((entry, entryFiles) -> {
                    Path path = directory.resolve(entry);
                    boolean isDirectory = Files.isDirectory(path);
                    String name = isDirectory ? entry.toString() : FilenameUtils.removeExtension(entry.toString());
                    Map<String, ArrayFileValue> contents = isDirectory
                            ? readDirectory(
                                    path,
                                    entryFiles.stream().map(entry::relativize).toList(),
                                    reducer)
                            : RdmFileContents.translateFailures(path, () -> readFile(path, reducer));
                    ArrayFileValue value = contents.size() == 1 && !isDirectory
                            ? contents.values().iterator().next()
                            : new ArrayFileValue.StructArray(contents);
                    if (fields.put(name, value) != null) {
                        throw new UserFacingException(
                                "two entries of %s are named '%s', and would be counted twice. Remove one"
                                        .formatted(directory, name));
                    }
                });
        return fields;
    }

    private static Map<String, ArrayFileValue> readFile(Path file, ActivationReducer reducer) throws IOException {
        String extension = RdmFileContents.getExtension(file);
        String baseName = FilenameUtils.getBaseName(file.toString());
        if (RdmFileContents.PICKLE_EXTENSIONS.contains(extension)) {
            throw new UserFacingException(
                    "it is a Python pickle, which is never opened, since that can run code. Save the activations with numpy.savez");
        }
        if (RdmFileContents.ARRAY_EXTENSIONS.contains(extension)) {
            return RdmFileContents.readValues(file, reducer);
        }
        if (NameListFinder.isListName(baseName)) {
            List<DelimitedTextFile.Row> rows = DelimitedTextFile.read(file).rows();
            int headerRowCount = rows.size() == reducer.stimulusCount() + 1 && !extension.equals("txt") ? 1 : 0;
            return Map.of(
                    baseName,
                    ArrayFileValue.CellArray.ofStrings(
                            rows.stream().skip(headerRowCount).map(row -> String.join(",", row.cells()))));
        }
        return ActivationTable.readTables(file, reducer);
    }

    private static List<NamedArray> listArrays(
            Map<String, ArrayFileValue> fields, Map<String, ArrayFileValue> outerFields) {
        Map<String, ArrayFileValue> siblings = VariableFinder.mergeFields(fields, outerFields);
        var arrays = new ArrayList<NamedArray>();
        fields.forEach((name, value) -> {
            List<NamedArray> innerArrays = switch (value) {
                case ArrayFileValue.ReducedArray array -> List.of(new NamedArray(name, array, siblings));
                case ArrayFileValue.StructArray structs
                when structs.items().size() == 1 -> listArrays(structs.items().getFirst(), siblings);
                case ArrayFileValue.StructArray structs ->
                    listElements(
                            structs.items().stream()
                                    .<ArrayFileValue>map(ArrayFileValue.StructArray::new)
                                    .toList(),
                            siblings);
                case ArrayFileValue.CellArray cells -> listElements(cells.items(), siblings);
                default -> List.of();
            };
            // A container's only array takes the container's name. The only container adds nothing to the names.
            innerArrays.forEach(inner -> arrays.add(new NamedArray(
                    innerArrays.size() == 1 ? name : fields.size() == 1 ? inner.name : name + "." + inner.name,
                    inner.array,
                    inner.siblings)));
        });
        return arrays;
    }

    /// Returns the arrays in a MATLAB cell array or struct array, named by their one-based indices.
    private static List<NamedArray> listElements(List<ArrayFileValue> elements, Map<String, ArrayFileValue> siblings) {
        var fields = new LinkedHashMap<String, ArrayFileValue>();
        for (int index = 0; index < elements.size(); index++) {
            if (!(elements.get(index) instanceof ArrayFileValue.StringValue)) {
                fields.put(String.valueOf(index + 1), elements.get(index));
            }
        }
        return listArrays(fields, siblings);
    }
}
