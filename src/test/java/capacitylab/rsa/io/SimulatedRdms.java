package capacitylab.rsa.io;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.DoubleSupplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/// A seeded model RDM and simulated subjects' RDMs. The stimulus and subject counts are biased towards values that
/// make array shapes ambiguous.
@SuppressWarnings("ArrayRecordComponent") // It is never compared.
record SimulatedRdms(List<String> names, double[][] model, List<double[][]> subjects) {
    private static final List<String> WORDS =
            List.of("ant", "bee", "cow", "dog", "eel", "fox", "gnu", "hen", "ice bear", "jay", "koi", "lynx");

    static SimulatedRdms generateRandom(Random random, boolean hasSeveralSubjects) {
        int stimulusCount = List.of(4, 5, 6, 7, 10, 11).get(random.nextInt(6));
        int subjectCount =
                hasSeveralSubjects ? List.of(1, 2, 3, 6, 10, stimulusCount).get(random.nextInt(6)) : 1;
        int namingStyle = random.nextInt(5);
        List<String> names = IntStream.range(0, stimulusCount)
                .mapToObj(index -> switch (namingStyle) {
                    case 0 -> WORDS.get(index);
                    case 1 -> String.valueOf(index + 1);
                    case 2 -> String.valueOf(101 + 37 * index);
                    case 3 -> String.valueOf(22.5 * index);
                    default -> "img%02d.png".formatted(index + 1);
                })
                .toList();
        DoubleSupplier values = List.<DoubleSupplier>of(
                        () -> random.nextInt(1, 2000) / 1000.0,
                        () -> random.nextInt(1, 1000) / 1000.0,
                        () -> random.nextInt(1, 8))
                .get(random.nextInt(3));
        return new SimulatedRdms(
                names,
                createMatrix(stimulusCount, random::nextDouble),
                Stream.generate(() -> createMatrix(stimulusCount, values))
                        .limit(subjectCount)
                        .toList());
    }

    int getStimulusCount() {
        return names.size();
    }

    /// Returns the same RDMs with their stimuli in a random order.
    SimulatedRdms shuffleStimuli(Random random) {
        var order =
                new ArrayList<>(IntStream.range(0, getStimulusCount()).boxed().toList());
        Collections.shuffle(order, random);
        return new SimulatedRdms(
                order.stream().map(names::get).toList(),
                permuteMatrix(model, order),
                subjects.stream().map(matrix -> permuteMatrix(matrix, order)).toList());
    }

    /// Returns Pearson's r of the model with each subject, by the textbook formula.
    double[] computeCorrelations() {
        double[] x = condenseMatrix(model);
        return subjects.stream()
                .map(SimulatedRdms::condenseMatrix)
                .mapToDouble(
                        y -> computeCovariance(x, y) / Math.sqrt(computeCovariance(x, x) * computeCovariance(y, y)))
                .toArray();
    }

    static double[] condenseMatrix(double[][] matrix) {
        return IntStream.range(0, matrix.length)
                .boxed()
                .flatMapToDouble(row -> Arrays.stream(matrix[row], row + 1, matrix.length))
                .toArray();
    }

    @Override
    public String toString() {
        return subjects.size() + " subjects on " + names + ", the first " + Arrays.deepToString(subjects.getFirst());
    }

    private static double computeCovariance(double[] x, double[] y) {
        return IntStream.range(0, x.length).mapToDouble(i -> x[i] * y[i]).sum()
                - Arrays.stream(x).sum() * Arrays.stream(y).sum() / x.length;
    }

    private static double[][] createMatrix(int stimulusCount, DoubleSupplier values) {
        double[][] matrix = new double[stimulusCount][stimulusCount];
        for (int row = 0; row < stimulusCount; row++) {
            for (int column = 0; column < row; column++) {
                matrix[row][column] = values.getAsDouble();
                matrix[column][row] = matrix[row][column];
            }
        }
        return matrix;
    }

    private static double[][] permuteMatrix(double[][] matrix, List<Integer> order) {
        return order.stream()
                .map(row -> order.stream()
                        .mapToDouble(column -> matrix[row][column])
                        .toArray())
                .toArray(double[][]::new);
    }
}
