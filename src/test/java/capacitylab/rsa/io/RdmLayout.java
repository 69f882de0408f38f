package capacitylab.rsa.io;

import capacitylab.io.json.JsonFiles;
import io.jhdf.HdfFile;
import io.jhdf.WritableHdfFile;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.BiPredicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.apache.commons.lang3.StringUtils;
import us.hebi.matlab.mat.format.Mat5;
import us.hebi.matlab.mat.types.Cell;
import us.hebi.matlab.mat.types.MatFile;
import us.hebi.matlab.mat.types.Matrix;
import us.hebi.matlab.mat.types.Struct;

/// Writes simulated RDMs in each layout that the reader supports. A layout with names gets shuffled stimuli.
enum RdmLayout {
    SQUARE_WITH_NAMES,
    SQUARE_WITHOUT_NAMES,
    MEADOWS_JSON,
    VECTOR_COLUMNS,
    VECTOR_ROWS,
    LONG_WITH_SUBJECT_COLUMN,
    LONG_WITH_A_COLUMN_FOR_EACH_SUBJECT,
    NPY,
    NPZ_WITH_NAMES,
    MAT_STRUCTS,
    MEADOWS_GROUP,
    RSATOOLBOX,
    DIRECTORY;

    /// Masks that select the full matrix, or either triangle with or without the diagonal.
    private static final List<BiPredicate<Integer, Integer>> CELL_MASKS = List.of(
            (_, _) -> true,
            (row, column) -> row >= column,
            (row, column) -> row > column,
            (row, column) -> row <= column,
            (row, column) -> row < column);

    boolean supportsMultipleSubjects() {
        return compareTo(VECTOR_COLUMNS) >= 0;
    }

    Path writeFile(SimulatedRdms data, Random random, Path directory) throws IOException {
        SimulatedRdms shuffled = data.shuffleStimuli(random);
        Path tableFile = directory.resolve("data.csv");
        return switch (this) {
            case SQUARE_WITH_NAMES ->
                writeTable(tableFile, formatSquare(shuffled, 0, random.nextInt(1, 4), random), random);
            case SQUARE_WITHOUT_NAMES -> writeTable(tableFile, formatSquare(data, 0, 0, random), random);
            case MEADOWS_JSON -> writeMeadowsJson(directory.resolve("data.json"), shuffled);
            case VECTOR_COLUMNS -> writeTable(tableFile, transposeTable(formatVectors(data, random)), random);
            case VECTOR_ROWS -> writeTable(tableFile, formatVectors(data, random), random);
            case LONG_WITH_SUBJECT_COLUMN -> writeTable(tableFile, formatPairs(shuffled, true, random), random);
            case LONG_WITH_A_COLUMN_FOR_EACH_SUBJECT ->
                writeTable(tableFile, formatPairs(shuffled, false, random), random);
            case NPY -> Files.write(directory.resolve("data.npy"), encodeSubjects(data, random));
            case NPZ_WITH_NAMES -> writeNpz(directory.resolve("data.npz"), shuffled, random);
            case MAT_STRUCTS, MEADOWS_GROUP -> writeMat(directory.resolve("data.mat"), data, random);
            case RSATOOLBOX -> writeRsatoolbox(directory.resolve("data.hdf5"), shuffled);
            case DIRECTORY -> {
                for (int subject = 0; subject < data.subjects().size(); subject++) {
                    writeTable(
                            directory.resolve("sub-" + subject + ".csv"),
                            formatSquare(data.shuffleStimuli(random), subject, 3, random),
                            random);
                }
                yield directory;
            }
        };
    }

    /// Returns one subject's matrix as table rows.
    ///
    /// @param headingFlags bit 0 adds names along the top, and bit 1 adds names along the left
    private static List<List<String>> formatSquare(SimulatedRdms data, int subject, int headingFlags, Random random) {
        BiPredicate<Integer, Integer> isWritten = CELL_MASKS.get(random.nextInt(CELL_MASKS.size()));
        String missingValue = selectRandomOption(random, "", "0", "NaN");
        var rows = new ArrayList<List<String>>();
        if (headingFlags % 2 == 1) {
            rows.add(prependCell(headingFlags == 3, selectRandomOption(random, "", "", "stimulus"), data.names()));
        }
        for (int index = 0; index < data.getStimulusCount(); index++) {
            int row = index;
            rows.add(prependCell(
                    headingFlags >= 2,
                    data.names().get(row),
                    IntStream.range(0, data.getStimulusCount())
                            .mapToObj(column -> isWritten.test(row, column)
                                    ? formatNumber(data.subjects().get(subject)[row][column])
                                    : missingValue)
                            .toList()));
        }
        return rows;
    }

    /// Returns one row for each subject, with or without subject labels and pair numbers.
    private static List<List<String>> formatVectors(SimulatedRdms data, Random random) {
        boolean hasLabels = random.nextBoolean();
        String prefix = selectRandomOption(random, "s", "sub-", "P");
        int pairCount = data.getStimulusCount() * (data.getStimulusCount() - 1) / 2;
        var rows = new ArrayList<List<String>>();
        if (random.nextBoolean()) {
            int firstNumber = random.nextInt(2);
            rows.add(prependCell(
                    hasLabels,
                    selectRandomOption(random, "", "id"),
                    IntStream.range(firstNumber, firstNumber + pairCount)
                            .mapToObj(String::valueOf)
                            .toList()));
        }
        for (int subject = 0; subject < data.subjects().size(); subject++) {
            rows.add(prependCell(
                    hasLabels,
                    prefix + (subject + 1),
                    Arrays.stream(SimulatedRdms.condenseMatrix(data.subjects().get(subject)))
                            .mapToObj(RdmLayout::formatNumber)
                            .toList()));
        }
        return rows;
    }

    private static List<List<String>> formatPairs(SimulatedRdms data, boolean hasSubjectColumn, Random random) {
        BiPredicate<Integer, Integer> isWritten = CELL_MASKS.get(random.nextInt(CELL_MASKS.size()));
        List<Integer> subjects =
                IntStream.range(0, data.subjects().size()).boxed().toList();
        var rows = new ArrayList<List<String>>();
        for (List<Integer> group :
                hasSubjectColumn ? subjects.stream().map(List::of).toList() : List.of(subjects)) {
            var block = new ArrayList<List<String>>();
            for (int cell = 0; cell < data.getStimulusCount() * data.getStimulusCount(); cell++) {
                int row = cell / data.getStimulusCount();
                int column = cell % data.getStimulusCount();
                if (isWritten.test(row, column)) {
                    var cells = new ArrayList<>(
                            List.of(data.names().get(row), data.names().get(column)));
                    group.forEach(
                            subject -> cells.add(formatNumber(data.subjects().get(subject)[row][column])));
                    block.add(prependCell(hasSubjectColumn, String.valueOf(group.getFirst() + 1), cells));
                }
            }
            if (random.nextBoolean()) {
                Collections.shuffle(block, random);
            }
            rows.addAll(block);
        }
        if (random.nextInt(4) > 0) {
            rows.addFirst(
                    hasSubjectColumn
                            ? List.of("subject", "stim1", "stim2", selectRandomOption(random, "distance", "d"))
                            : Stream.concat(
                                            Stream.of("a", "b"),
                                            subjects.stream().map(subject -> "s" + subject))
                                    .toList());
        }
        return rows;
    }

    private static Path writeTable(Path file, List<List<String>> rows, Random random) throws IOException {
        String separator = selectRandomOption(random, ",", ";", "\t");
        return Files.writeString(
                file,
                selectRandomOption(random, "", "Pilot study\n\n")
                        + rows.stream()
                                .map(row -> String.join(separator, row) + "\n")
                                .collect(Collectors.joining()));
    }

    private static Path writeMeadowsJson(Path file, SimulatedRdms data) {
        JsonFiles.write(
                file,
                Map.of(
                        "tasks",
                        List.of(Map.of(
                                "rdm",
                                SimulatedRdms.condenseMatrix(data.subjects().getFirst()),
                                "stimuli",
                                data.names().stream()
                                        .map(name -> Map.of("name", name))
                                        .toList()))));
        return file;
    }

    /// Returns an `.npy` array of square matrices or vectors, with the subject axis first or last. Fortran order
    /// with a reversed shape puts it last.
    private static byte[] encodeSubjects(SimulatedRdms data, Random random) {
        boolean isSquare = random.nextBoolean();
        boolean isFortranOrder = random.nextBoolean();
        double[] values = data.subjects().stream()
                .flatMap(matrix ->
                        isSquare ? Stream.of(matrix) : Stream.<double[]>of(SimulatedRdms.condenseMatrix(matrix)))
                .flatMapToDouble(Arrays::stream)
                .toArray();
        int subjectCount = data.subjects().size();
        List<Integer> shape = isSquare
                ? List.of(subjectCount, data.getStimulusCount(), data.getStimulusCount())
                : List.of(subjectCount, values.length / subjectCount);
        ByteBuffer bytes = ByteBuffer.allocate(Double.BYTES * values.length);
        bytes.asDoubleBuffer().put(values);
        return encodeNpy(">f8", isFortranOrder ? shape.reversed() : shape, isFortranOrder, bytes.array());
    }

    private static byte[] encodeNpy(String type, List<Integer> shape, boolean isFortranOrder, byte[] values) {
        byte[] header = "{'descr': '%s', 'fortran_order': %s, 'shape': (%s,), }\n"
                .formatted(type, isFortranOrder ? "True" : "False", StringUtils.join(shape, ", "))
                .getBytes(StandardCharsets.ISO_8859_1);
        return ByteBuffer.allocate(10 + header.length + values.length)
                .order(ByteOrder.LITTLE_ENDIAN)
                .put("\u0093NUMPY\1\0".getBytes(StandardCharsets.ISO_8859_1))
                .putShort((short) header.length)
                .put(header)
                .put(values)
                .array();
    }

    private static Path writeNpz(Path file, SimulatedRdms data, Random random) throws IOException {
        try (var zip = new ZipOutputStream(Files.newOutputStream(file))) {
            zip.putNextEntry(new ZipEntry(selectRandomOption(random, "rdm.npy", "arr_0.npy")));
            zip.write(encodeSubjects(data, random));
            zip.putNextEntry(new ZipEntry(selectRandomOption(random, "stimuli_name.npy", "labels.npy", "arr_1.npy")));
            String padded = data.names().stream()
                    .map(name -> StringUtils.rightPad(name, 12, '\0'))
                    .collect(Collectors.joining());
            zip.write(encodeNpy(
                    "<U12", List.of(data.getStimulusCount()), false, padded.getBytes(StandardCharsets.UTF_32LE)));
        }
        return file;
    }

    /// Writes a MAT file in which each subject has a different stimulus order.
    private Path writeMat(Path file, SimulatedRdms data, Random random) throws IOException {
        MatFile contents = Mat5.newMatFile();
        Struct structs = Mat5.newStruct(1, data.subjects().size());
        for (int subject = 0; subject < data.subjects().size(); subject++) {
            SimulatedRdms shuffled = data.shuffleStimuli(random);
            double[] values = SimulatedRdms.condenseMatrix(shuffled.subjects().get(subject));
            Matrix vector = Mat5.newMatrix(1, values.length);
            IntStream.range(0, values.length).forEach(index -> vector.setDouble(index, values[index]));
            Cell names = Mat5.newCell(1, shuffled.getStimulusCount());
            IntStream.range(0, shuffled.getStimulusCount())
                    .forEach(index ->
                            names.set(index, Mat5.newString(shuffled.names().get(index))));
            if (this == MEADOWS_GROUP) {
                contents.addArray("stimuli_p" + subject, names).addArray("rdmutv_p" + subject, vector);
            } else {
                structs.set("RDM", subject, vector).set("labels", subject, names);
            }
        }
        Mat5.writeToFile(this == MEADOWS_GROUP ? contents : contents.addArray("RDMs", structs), file.toFile());
        return file;
    }

    private static Path writeRsatoolbox(Path file, SimulatedRdms data) {
        try (WritableHdfFile hdf = HdfFile.write(file)) {
            hdf.putDataset(
                    "dissimilarities",
                    data.subjects().stream().map(SimulatedRdms::condenseMatrix).toArray(double[][]::new));
            hdf.putGroup("pattern_descriptors").putDataset("conds", data.names().toArray(String[]::new));
        }
        return file;
    }

    private static List<List<String>> transposeTable(List<List<String>> rows) {
        return IntStream.range(0, rows.getFirst().size())
                .mapToObj(column -> rows.stream().map(row -> row.get(column)).toList())
                .toList();
    }

    private static List<String> prependCell(boolean isPresent, String cell, List<String> cells) {
        return isPresent ? Stream.concat(Stream.of(cell), cells.stream()).toList() : cells;
    }

    private static String formatNumber(double value) {
        return value % 1 == 0 ? String.valueOf((long) value) : String.valueOf(value);
    }

    private static String selectRandomOption(Random random, String... options) {
        return options[random.nextInt(options.length)];
    }
}
