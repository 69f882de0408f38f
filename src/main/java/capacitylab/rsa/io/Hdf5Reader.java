package capacitylab.rsa.io;

import capacitylab.error.UserFacingException;
import io.jhdf.HdfFile;
import io.jhdf.api.Dataset;
import io.jhdf.api.Group;
import io.jhdf.api.Node;
import io.jhdf.object.datatype.FixedPoint;
import io.jhdf.object.datatype.FloatingPoint;
import io.jhdf.object.datatype.Reference;
import java.lang.reflect.Array;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.io.function.Uncheck;

/// Reads HDF5 files as written by h5py and rsatoolbox, and MAT files of version 7.3. In a MAT file the dimensions are
/// reversed, and cell arrays and struct arrays contain references.
final class Hdf5Reader {
    /// The amount that each visited node counts towards the size limit, so that a reference cycle exceeds the
    /// limit.
    private static final int NODE_COST = 1000;

    private static final long MAX_DATASET_BYTES = 2_000_000_000;

    private final HdfFile file;
    private final boolean isMatlab;
    private final ArrayFileValue.SizeLimit sizeLimit = new ArrayFileValue.SizeLimit();

    private final StoredArray.Reducer reducer;

    private Hdf5Reader(HdfFile file, boolean isMatlab, StoredArray.Reducer reducer) {
        this.reducer = reducer;
        this.file = file;
        this.isMatlab = isMatlab;
    }

    static Map<String, ArrayFileValue> readVariables(Path path, boolean isMatlab, StoredArray.Reducer reducer) {
        try (var file = new HdfFile(path)) {
            return new Hdf5Reader(file, isMatlab, reducer).readFields(file, 0);
        }
    }

    /// Returns the children and string attributes of `group`, with numbers in names sorted by value; rsatoolbox
    /// stores some strings as attributes. Links are not followed, because they could lead to another file.
    private Map<String, ArrayFileValue> readFields(Group group, int depth) {
        var fields = new LinkedHashMap<String, ArrayFileValue>();
        var children = new ArrayList<>(group.getChildren().entrySet());
        children.sort(Comparator.comparing(child -> RdmDirectoryReader.padNumbers(child.getKey())));
        children.forEach(child -> {
            String name = child.getKey();
            Node node = child.getValue();
            if (!name.startsWith("#") && !node.isLink()) {
                fields.put(name, readNode(node, depth + 1));
            }
        });
        if (!isMatlab) {
            group.getAttributes().forEach((name, attribute) -> {
                if (!attribute.isEmpty() && attribute.getJavaType() == String.class) {
                    fields.putIfAbsent(name, convertStrings(attribute.getData()));
                }
            });
        }
        return fields;
    }

    private ArrayFileValue readNode(Node node, int depth) {
        sizeLimit.reserveElements(List.of(NODE_COST));
        if (depth > ArrayFileValue.MAX_NESTING_DEPTH || node.getAttribute("MATLAB_empty") != null) {
            return new ArrayFileValue.Empty();
        }
        if (node.getAttribute("MATLAB_object_decode") != null) {
            return ArrayFileValue.Unreadable.ofMatlabClass(getMatlabClass(node));
        }
        return switch (node) {
            case Group group when group.getAttribute("MATLAB_sparse") != null -> readSparse(group, depth);
            case Group group -> readStructs(group, depth);
            case Dataset data when !data.isEmpty() -> readDataset(data, depth);
            default -> new ArrayFileValue.Empty();
        };
    }

    /// Reads a struct or a struct array. In a struct array, each field is an array of references without a MATLAB
    /// class.
    private ArrayFileValue readStructs(Group group, int depth) {
        Map<String, ArrayFileValue> fields = readFields(group, depth);
        Optional<Dataset> array = group.getChildren().values().stream()
                .filter(child -> isMatlab
                        && child instanceof Dataset data
                        && data.getDataType() instanceof Reference
                        && getMatlabClass(data).isEmpty())
                .map(Dataset.class::cast)
                .findFirst();
        return array.map(data -> new ArrayFileValue.StructArray(
                        listDimensions(data),
                        IntStream.range(0, (int) data.getSize())
                                .mapToObj(index -> fields.entrySet().stream()
                                        .collect(Collectors.toMap(
                                                Map.Entry::getKey,
                                                field -> ((ArrayFileValue.CellArray) field.getValue())
                                                        .items()
                                                        .get(index))))
                                .toList()))
                .orElse(new ArrayFileValue.StructArray(fields));
    }

    private ArrayFileValue readSparse(Group group, int depth) {
        Map<String, ArrayFileValue> fields = readFields(group, depth);
        if (!(fields.get("jc") instanceof ArrayFileValue.NumericArray columnStarts
                && fields.get("ir") instanceof ArrayFileValue.NumericArray rows
                && fields.get("data") instanceof ArrayFileValue.NumericArray data)) {
            return new ArrayFileValue.Empty();
        }
        int rowCount = ((Number) group.getAttribute("MATLAB_sparse").getData()).intValue();
        return ArrayFileValue.NumericArray.expandSparse(
                rowCount, rows.values(), columnStarts.values(), data.values(), sizeLimit);
    }

    private ArrayFileValue readDataset(Dataset data, int depth) {
        List<Integer> dimensions = listDimensions(data);
        Class<?> type = data.getJavaType();
        if ((data.getDataType() instanceof FloatingPoint || data.getDataType() instanceof FixedPoint)
                && !getMatlabClass(data).equals("char")) {
            Optional<ArrayFileValue> reduced = Uncheck.apply(
                    reducer::reduceArray, new StoredArray(dimensions, !isMatlab, true, createSource(data)));
            if (reduced.isPresent()) {
                return reduced.get();
            }
        }
        IntStream indices = IntStream.range(0, sizeLimit.reserveElements(dimensions));
        if (type == String.class) {
            return convertStrings(data.isScalar() ? data.getData() : data.getDataFlat());
        }
        if (data.isScalar()) {
            return new ArrayFileValue.Empty();
        }
        if (!type.isPrimitive() && !Number.class.isAssignableFrom(type)) {
            return new ArrayFileValue.Unreadable(
                    "an HDF5 data set of a compound type", "Save it as floats or strings", false);
        }
        Object flatArray = data.getDataFlat();
        if (data.getDataType() instanceof Reference) {
            return new ArrayFileValue.CellArray(
                    dimensions,
                    indices.mapToObj(index ->
                                    readNode(file.getNodeByAddress(Array.getLong(flatArray, index)), depth + 1))
                            .toList());
        }
        double[] values = switch (flatArray) {
            case double[] doubles -> doubles;
            case Number[] numbers ->
                Stream.of(numbers).mapToDouble(Number::doubleValue).toArray();
            default ->
                indices.mapToDouble(index -> Array.getDouble(flatArray, index)).toArray();
        };
        return getMatlabClass(data).equals("char")
                ? Mat4Reader.decodeCharacters(values, dimensions.getFirst())
                : new ArrayFileValue.NumericArray(dimensions, values, !isMatlab);
    }

    /// Returns a source that decodes all of `data` when it is first read.
    private static StoredArray.ValueSource createSource(Dataset data) {
        var cache = new IdentityHashMap<Dataset, Object>();
        return (firstIndex, target) -> {
            Object values = cache.computeIfAbsent(data, Hdf5Reader::decodeLayer);
            for (int i = 0, index = Math.toIntExact(firstIndex); i < target.length; i++, index++) {
                target[i] = switch (values) {
                    case float[] floats -> floats[index];
                    case double[] doubles -> (float) doubles[index];
                    default -> ((Number) Array.get(values, index)).floatValue();
                };
            }
        };
    }

    private static Object decodeLayer(Dataset data) {
        if (data.getSizeInBytes() > MAX_DATASET_BYTES) {
            throw new UserFacingException("'%s' is over 2 GB, the limit for an HDF5 data set. Save it as npy or npz"
                    .formatted(data.getName()));
        }
        return data.getDataFlat();
    }

    private static ArrayFileValue convertStrings(Object data) {
        return switch (data) {
            case String text -> new ArrayFileValue.StringValue(text);
            case String[] strings -> ArrayFileValue.CellArray.ofStrings(Stream.of(strings));
            default -> new ArrayFileValue.Empty();
        };
    }

    private List<Integer> listDimensions(Dataset data) {
        List<Integer> dimensions = Arrays.stream(data.getDimensions()).boxed().toList();
        return isMatlab ? dimensions.reversed() : dimensions;
    }

    private static String getMatlabClass(Node node) {
        return Optional.ofNullable(node.getAttribute("MATLAB_class"))
                .map(attribute -> String.valueOf(attribute.getData()))
                .orElse("");
    }
}
