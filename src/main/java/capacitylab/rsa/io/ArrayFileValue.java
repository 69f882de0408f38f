package capacitylab.rsa.io;

import capacitylab.error.UserFacingException;
import capacitylab.format.TextFormats;
import capacitylab.rsa.Rdm;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/// A value read from a MAT, NumPy, HDF5 or JSON file, independent of the format. Dimensions are in the order in which
/// the writing program displays them.
public sealed interface ArrayFileValue {
    /// The maximum number of elements in one file. It corresponds to 1.6 GB of memory, or 400 RDMs of 1,000
    /// stimuli.
    long MAX_ELEMENT_COUNT = 200_000_000;

    int MAX_NESTING_DEPTH = 8;

    /// A multidimensional array of numbers.
    ///
    /// @param isRowMajor true if the last dimension varies fastest, as in NumPy; false if the first does, as in
    ///     MATLAB
    @SuppressWarnings("ArrayRecordComponent") // It is never compared.
    record NumericArray(List<Integer> dimensions, double[] values, boolean isRowMajor) implements ArrayFileValue {
        /// Returns the dense form of a matrix in compressed sparse column format.
        ///
        /// @param columnStarts each column's first index in `rows` and `entries`, followed by the length of
        ///     those arrays
        static NumericArray expandSparse(
                int rowCount, double[] rows, double[] columnStarts, double[] entries, SizeLimit sizeLimit) {
            List<Integer> dimensions = List.of(rowCount, columnStarts.length - 1);
            double[] values = new double[sizeLimit.reserveElements(dimensions)];
            for (int column = 0; column < dimensions.getLast(); column++) {
                for (int index = (int) columnStarts[column]; index < columnStarts[column + 1]; index++) {
                    values[(int) rows[index] + column * rowCount] = entries[index];
                }
            }
            return new NumericArray(dimensions, values, false);
        }

        /// Returns the distance in [#values] between neighbours along `axis`.
        int getStride(int axis) {
            List<Integer> innerDimensions =
                    isRowMajor ? dimensions.subList(axis + 1, dimensions.size()) : dimensions.subList(0, axis);
            return innerDimensions.stream().reduce(1, Math::multiplyExact);
        }
    }

    /// An array that an [ActivationReducer] has replaced.
    ///
    /// @param dimensions without the axes of length 1
    /// @param rdm the RDM of activations; empty for any other `kind`, or for the reason in `errorMessage`
    record ReducedArray(List<Integer> dimensions, ActivationReducer.Kind kind, Optional<Rdm> rdm, String errorMessage)
            implements ArrayFileValue {}

    /// A single string.
    record StringValue(String text) implements ArrayFileValue {}

    /// A column-major array of values of any type.
    record CellArray(List<Integer> dimensions, List<ArrayFileValue> items) implements ArrayFileValue {
        CellArray(List<ArrayFileValue> items) {
            this(List.of(items.size()), items);
        }

        static CellArray ofStrings(Stream<String> strings) {
            return new CellArray(strings.<ArrayFileValue>map(StringValue::new).toList());
        }
    }

    /// An array of structs, each of which maps field names to values.
    record StructArray(List<Integer> dimensions, List<Map<String, ArrayFileValue>> items) implements ArrayFileValue {
        StructArray(Map<String, ArrayFileValue> fields) {
            this(List.of(1, 1), List.of(fields));
        }
    }

    /// A value of a type that is not decoded.
    ///
    /// @param kind a noun phrase, such as "a MATLAB table"
    /// @param remedy how to save the value so that it can be read
    /// @param mayContainNames true if it could be a list of strings
    record Unreadable(String kind, String remedy, boolean mayContainNames) implements ArrayFileValue {
        static Unreadable ofMatlabClass(String className) {
            return switch (className) {
                case "string", "categorical" ->
                    new Unreadable("a MATLAB " + className + " array", "Save it as cellstr(…)", true);
                case "table" ->
                    new Unreadable(
                            "a MATLAB table",
                            "Write it with writetable(…, 'WriteRowNames', true) to CSV or xlsx",
                            false);
                default -> new Unreadable("a MATLAB " + className, "Save it as a full array of doubles", false);
            };
        }
    }

    /// A value that is empty, or is nested too deeply to contain an RDM.
    record Empty() implements ArrayFileValue {}

    /// Counts the elements that a file declares, and enforces the limit before any memory is allocated for them.
    final class SizeLimit {
        private double reservedCount;

        /// Adds an array of shape `dimensions` to the total, and returns its element count.
        ///
        /// @throws UserFacingException if the total exceeds the limit
        public int reserveElements(List<Integer> dimensions) {
            double elementCount =
                    dimensions.stream().mapToDouble(length -> length).reduce(1, (a, b) -> a * b);
            reservedCount += elementCount;
            if (reservedCount > MAX_ELEMENT_COUNT) {
                throw new UserFacingException("it contains more than " + TextFormats.formatCount(MAX_ELEMENT_COUNT)
                        + " numbers, the limit. Save the RDMs in a separate file");
            }
            return (int) elementCount;
        }
    }

    /// Returns the first field of `struct` that has one of `names`, ignoring letter case.
    static Optional<ArrayFileValue> findField(Map<String, ArrayFileValue> struct, String... names) {
        return struct.entrySet().stream()
                .filter(field -> Stream.of(names).anyMatch(field.getKey()::equalsIgnoreCase))
                .map(Map.Entry::getValue)
                .findFirst();
    }

    /// Returns the field that [#findField] finds if it is a non-blank string, and otherwise empty.
    static Optional<String> findText(Map<String, ArrayFileValue> struct, String... names) {
        return findField(struct, names)
                .filter(StringValue.class::isInstance)
                .map(value -> ((StringValue) value).text)
                .filter(text -> !text.isBlank());
    }

    /// Returns the elements of a string list or a numeric vector as text, or an empty list for any other value.
    static List<String> listLabels(ArrayFileValue value) {
        return switch (value) {
            case StringValue(String text) -> List.of(text);
            case CellArray cells
            when cells.items.stream().allMatch(StringValue.class::isInstance) ->
                cells.items.stream().map(item -> ((StringValue) item).text).toList();
            case NumericArray array
            when array.values.length <= Rdm.MAX_STIMULUS_COUNT
                    && array.dimensions.stream().filter(length -> length > 1).count() <= 1 ->
                Arrays.stream(array.values).mapToObj(TextFormats::formatNumber).toList();
            default -> List.of();
        };
    }
}
