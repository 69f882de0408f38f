package capacitylab.rsa.io;

import capacitylab.error.UserFacingException;
import capacitylab.rsa.io.RdmArrayLayout.AxisLabels;
import capacitylab.rsa.io.RdmVariable.Evidence;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/// Finds the variables that may contain RDMs in a MAT, NumPy, HDF5 or JSON file, following the conventions of common
/// RSA tools.
final class VariableFinder {
    private static final String[] MATRIX_FIELDS = {"rdm", "rdms", "dissimilarities"};
    private static final String MEADOWS_RDM_PREFIX = "rdmutv_";
    private static final String MEADOWS_STIMULI_PREFIX = "stimuli_";

    private VariableFinder() {}

    /// Returns the candidate variables in `contents`.
    ///
    /// @param fileName used as the variable name if the file is a single rsatoolbox object or Meadows group
    static List<RdmVariable> findVariables(Map<String, ArrayFileValue> contents, String fileName) {
        if (isRsatoolboxObject(contents)) {
            return readRsatoolboxObject(fileName, contents).toList();
        }
        if (contents.keySet().stream().anyMatch(name -> name.startsWith(MEADOWS_RDM_PREFIX))) {
            return readMeadowsGroup(fileName, contents).toList();
        }
        return searchFields(contents, "", Map.of()).toList();
    }

    /// Searches the fields of one struct recursively.
    ///
    /// @param outerFields the fields of the enclosing structs, which are also searched for names
    private static Stream<RdmVariable> searchFields(
            Map<String, ArrayFileValue> fields, String prefix, Map<String, ArrayFileValue> outerFields) {
        Map<String, ArrayFileValue> fieldsInScope = mergeFields(fields, outerFields);
        return fields.entrySet().stream()
                .filter(field -> !(field.getValue() instanceof ArrayFileValue.NumericArray
                        && fields.size() > 1
                        && NameListFinder.isListName(field.getKey())
                        && !ArrayFileValue.listLabels(field.getValue()).isEmpty()))
                .flatMap(field -> searchValue(prefix + field.getKey(), field.getValue(), fieldsInScope));
    }

    private static Stream<RdmVariable> searchValue(
            String name, ArrayFileValue value, Map<String, ArrayFileValue> siblings) {
        return switch (value) {
            case ArrayFileValue.NumericArray array -> readArray(name, name, array, siblings).stream();
            case ArrayFileValue.CellArray cells -> readCells(name, cells, siblings).stream();
            case ArrayFileValue.StructArray structs
            when structs.items().size() == 1
                    && isRsatoolboxObject(structs.items().getFirst()) ->
                readRsatoolboxObject(name, structs.items().getFirst());
            case ArrayFileValue.StructArray structs
            when structs.items().stream()
                    .allMatch(item ->
                            ArrayFileValue.findField(item, MATRIX_FIELDS).isPresent()) ->
                readRegions(name, structs, siblings);
            case ArrayFileValue.StructArray structs
            when structs.items().size() == 1 -> searchFields(structs.items().getFirst(), name + ".", siblings);
            case ArrayFileValue.Unreadable unreadable
            when NamePattern.DISSIMILARITY.matches(name) ->
                Stream.of(new RdmVariable(name, Set.of(), Evidence.SQUARE, _ -> {
                    throw new UserFacingException("'%s' is %s, which cannot be read. %s"
                            .formatted(name, unreadable.kind(), unreadable.remedy()));
                }));
            default -> Stream.empty();
        };
    }

    /// Returns `array` as a variable, or empty if it has no plausible RDM layout.
    ///
    /// @param label as in [RawRdm#label]
    private static Optional<RdmVariable> readArray(
            String name, String label, ArrayFileValue.NumericArray array, Map<String, ArrayFileValue> siblings) {
        List<RdmArrayLayout> layouts = RdmArrayLayout.listPlausibleLayouts(array);
        if (layouts.isEmpty()) {
            return Optional.empty();
        }
        var nameFinder = new NameListFinder(siblings);
        return Optional.of(new RdmVariable(
                name,
                layouts.stream().map(RdmArrayLayout::stimulusCount).collect(Collectors.toSet()),
                assessEvidence(label, layouts.getFirst()),
                context -> {
                    RdmArrayLayout layout = RdmArrayLayout.selectLayout(array, nameFinder::hasStimulusNames, context);
                    List<Integer> lengths = layout.listStackAxes().stream()
                            .map(array.dimensions()::get)
                            .toList();
                    NameListFinder.StimulusNames stimuli =
                            nameFinder.findStimulusNames(layout.stimulusCount(), lengths, context);
                    return layout.createStack(name, label, stimuli.names(), axis -> {
                                int length = array.dimensions().get(axis);
                                return nameFinder
                                        .findAxisLabels(length, stimuli.names())
                                        .filter(_ -> lengths.indexOf(length) == lengths.lastIndexOf(length))
                                        .orElseGet(() ->
                                                AxisLabels.createNumbered(String.valueOf(axis + 1), name, length));
                            })
                            .withAddedNotes(stimuli.notes());
                }));
    }

    private static Evidence assessEvidence(String label, RdmArrayLayout layout) {
        boolean isNamed = NamePattern.DISSIMILARITY.matches(label);
        if (!layout.isSquare()) {
            return isNamed ? Evidence.NAMED_VECTOR : Evidence.VECTOR_SHAPE;
        }
        if (isNamed || layout.isHollowMatrix()) {
            return Evidence.SQUARE;
        }
        return layout.isSymmetric() ? Evidence.SQUARE_SHAPE : Evidence.NONE;
    }

    /// Returns a cell array as a variable, with one axis for each dimension that is longer than 1.
    private static Optional<RdmVariable> readCells(
            String name, ArrayFileValue.CellArray cells, Map<String, ArrayFileValue> siblings) {
        var axes = new ArrayList<AxisLabels>();
        int stride = 1;
        for (int length : cells.dimensions()) {
            if (length > 1) {
                AxisLabels labels = new NameListFinder(siblings)
                        .findAxisLabels(length, List.of())
                        .filter(candidate -> !NamePattern.LABEL.matches(candidate.name()))
                        .orElse(AxisLabels.createNumbered("cells", name, length));
                int axisStride = stride;
                axes.add(new AxisLabels(
                        labels.name(),
                        IntStream.range(0, cells.items().size())
                                .mapToObj(index -> labels.levels().get(index / axisStride % length))
                                .toList()));
            }
            stride *= length;
        }
        return combineVariables(
                name,
                axes,
                cells.items().stream()
                        .map(item -> searchValue(name, item, siblings).findFirst())
                        .toList());
    }

    /// Returns one variable for each region. The RSA toolbox for MATLAB indexes its struct arrays by region,
    /// subject and session.
    private static Stream<RdmVariable> readRegions(
            String name, ArrayFileValue.StructArray structs, Map<String, ArrayFileValue> siblings) {
        int structCount = structs.items().size();
        int regionCount = structs.dimensions().getFirst() < structCount
                ? structs.dimensions().getFirst()
                : 1;
        int subjectCount =
                structs.dimensions().size() > 2 ? structs.dimensions().get(1) : structCount / regionCount;
        return IntStream.range(0, regionCount)
                .mapToObj(region -> readRegion(
                        regionCount == 1 ? name : name + "(" + (region + 1) + ")",
                        IntStream.range(0, structCount / regionCount)
                                .mapToObj(index -> structs.items().get(region + index * regionCount))
                                .toList(),
                        subjectCount,
                        siblings))
                .flatMap(Optional::stream);
    }

    private static Optional<RdmVariable> readRegion(
            String name,
            List<Map<String, ArrayFileValue>> scans,
            int subjectCount,
            Map<String, ArrayFileValue> siblings) {
        List<String> specifiedNames = scans.stream()
                .limit(subjectCount)
                .flatMap(scan -> ArrayFileValue.findText(scan, "name").stream())
                .distinct()
                .toList();
        List<String> subjects = specifiedNames.size() == subjectCount
                ? specifiedNames
                : subjectCount == 1
                        ? List.of(name)
                        : AxisLabels.createNumbered("", name, subjectCount).levels();
        var axes = new ArrayList<AxisLabels>();
        List<Integer> indices = IntStream.range(0, scans.size()).boxed().toList();
        axes.add(new AxisLabels(
                subjectCount < scans.size() ? "subject" : "structs",
                indices.stream()
                        .map(index -> subjects.get(index % subjectCount))
                        .toList()));
        if (subjectCount < scans.size()) {
            axes.add(new AxisLabels(
                    "session",
                    indices.stream()
                            .map(index -> "session " + (index / subjectCount + 1))
                            .toList()));
        }
        return combineVariables(
                name,
                axes,
                scans.stream()
                        .map(scan -> {
                            ArrayFileValue matrix = ArrayFileValue.findField(scan, MATRIX_FIELDS)
                                    .orElseThrow();
                            Map<String, ArrayFileValue> fieldsInScope = mergeFields(scan, siblings);
                            return matrix instanceof ArrayFileValue.NumericArray array
                                    ? readArray(name, "rdm", array, fieldsInScope)
                                    : searchValue(name, matrix, fieldsInScope).findFirst();
                        })
                        .toList());
    }

    /// Reads a Meadows group file, which has `rdmutv_PARTICIPANT` and `stimuli_PARTICIPANT` for each participant.
    /// The stimulus order differs between participants.
    private static Stream<RdmVariable> readMeadowsGroup(String name, Map<String, ArrayFileValue> contents) {
        List<String> participants = contents.keySet().stream()
                .filter(key -> key.startsWith(MEADOWS_RDM_PREFIX))
                .map(key -> key.substring(MEADOWS_RDM_PREFIX.length()))
                .toList();
        return combineVariables(
                name,
                List.of(new AxisLabels("participant", participants)),
                participants.stream()
                        .map(participant -> searchValue(
                                        MEADOWS_RDM_PREFIX + participant,
                                        contents.getOrDefault(
                                                MEADOWS_RDM_PREFIX + participant, new ArrayFileValue.Empty()),
                                        ArrayFileValue.findField(contents, MEADOWS_STIMULI_PREFIX + participant)
                                                .map(stimuli -> Map.of("stimuli", stimuli))
                                                .orElse(contents))
                                .findFirst())
                        .toList())
                .stream();
    }

    private static boolean isRsatoolboxObject(Map<String, ArrayFileValue> fields) {
        return fields.get("dissimilarities") instanceof ArrayFileValue.NumericArray
                && fields.containsKey("pattern_descriptors");
    }

    /// Reads an rsatoolbox object, which has one condensed vector in each row, with descriptors of the rows and of
    /// the stimuli.
    private static Stream<RdmVariable> readRsatoolboxObject(String name, Map<String, ArrayFileValue> fields) {
        var array = (ArrayFileValue.NumericArray)
                ArrayFileValue.findField(fields, "dissimilarities").orElseThrow();
        int rdmCount = array.dimensions().size() == 2 ? array.dimensions().getFirst() : 1;
        var descriptors = new ArrayList<AxisLabels>();
        getStructFields(fields, "rdm_descriptors")
                .forEach((key, value) -> descriptors.add(new AxisLabels(key, ArrayFileValue.listLabels(value))));
        descriptors.removeIf(descriptor ->
                descriptor.levels().size() != rdmCount || descriptor.name().equals("index"));
        descriptors.add(AxisLabels.createNumbered("index", name, rdmCount));
        List<AxisLabels> factors = FactorSelector.selectIndependentFactors(descriptors);
        var nameFinder = new NameListFinder(getStructFields(fields, "pattern_descriptors"));
        return RdmArrayLayout.listVectorLayouts(array, array.dimensions().size() - 1).stream()
                .map(layout -> new RdmVariable(name, Set.of(layout.stimulusCount()), Evidence.NAMED_VECTOR, context -> {
                    NameListFinder.StimulusNames stimuli =
                            nameFinder.findStimulusNames(layout.stimulusCount(), List.of(), context);
                    List<RdmStack.Entry> rows = layout.createStack(
                                    name,
                                    "dissimilarities",
                                    stimuli.names(),
                                    axis -> AxisLabels.createNumbered(
                                            "", name, array.dimensions().get(axis)))
                            .entries();
                    List<List<String>> levels = FactorSelector.listCombinations(factors, rdmCount);
                    return new RdmStack(
                                    factors.stream().map(AxisLabels::name).toList(),
                                    IntStream.range(0, rows.size())
                                            .mapToObj(row -> new RdmStack.Entry(
                                                    levels.get(row),
                                                    rows.get(row).matrix()))
                                            .toList(),
                                    List.of("It is an RDMs object of rsatoolbox."))
                            .withAddedNotes(stimuli.notes());
                }));
    }

    /// Combines `elements` into one variable with additional axes.
    ///
    /// @param axes each has one level for each of `elements`
    /// @param elements empty where an element contains no RDM, which is reported in the notes
    private static Optional<RdmVariable> combineVariables(
            String name, List<AxisLabels> axes, List<Optional<RdmVariable>> elements) {
        List<Integer> presentIndices = IntStream.range(0, elements.size())
                .filter(index -> elements.get(index).isPresent())
                .boxed()
                .toList();
        return elements.stream()
                .flatMap(Optional::stream)
                .max(Comparator.comparing(RdmVariable::evidence))
                .map(strongest -> new RdmVariable(name, strongest.stimulusCounts(), strongest.evidence(), context -> {
                    List<List<String>> levels = FactorSelector.listCombinations(axes, elements.size());
                    return RdmStack.concatenateStacks(
                                    axes.stream().map(AxisLabels::name).toList(),
                                    presentIndices.stream().map(levels::get).toList(),
                                    presentIndices.stream()
                                            .map(index -> elements.get(index)
                                                    .orElseThrow()
                                                    .reader()
                                                    .apply(context))
                                            .toList())
                            .withAddedNotes(IntStream.range(0, elements.size())
                                    .filter(index -> elements.get(index).isEmpty())
                                    .mapToObj(index -> "'%s' contains no RDM, and is skipped."
                                            .formatted(String.join(", ", levels.get(index))))
                                    .toList());
                }));
    }

    private static Map<String, ArrayFileValue> getStructFields(Map<String, ArrayFileValue> fields, String name) {
        return fields.get(name) instanceof ArrayFileValue.StructArray structs
                ? structs.items().getFirst()
                : Map.of();
    }

    /// Returns the fields of `inner`, followed by those of `outer` that it does not hide.
    static Map<String, ArrayFileValue> mergeFields(
            Map<String, ArrayFileValue> inner, Map<String, ArrayFileValue> outer) {
        var merged = new LinkedHashMap<>(inner);
        outer.forEach(merged::putIfAbsent);
        return merged;
    }
}
