package capacitylab.rsa;

import java.io.BufferedOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.io.function.Uncheck;

/// Times the comparison of RDMs in this project and in rsatoolbox, in alternating rounds. It is a program, not a test;
/// see docs/brain.md.
public final class RsaBenchmark {
    private static final int MODEL_COUNT = 8;
    private static final int SUBJECT_COUNT = 15;

    private RsaBenchmark() {}

    /// Runs the benchmark and prints one line per round.
    ///
    /// @param arguments a Python executable with rsatoolbox installed, the number of stimuli, and the number of
    ///     rounds
    public static void main(String[] arguments) throws IOException {
        var random = new Random(1);
        double[] sharedValues = random.doubles(
                        Integer.parseInt(arguments[1]) * (Integer.parseInt(arguments[1]) - 1L) / 2)
                .toArray();
        List<Rdm> rdms = IntStream.range(0, MODEL_COUNT + SUBJECT_COUNT)
                .mapToObj(i -> new Rdm(
                        "rdm " + i,
                        Arrays.stream(sharedValues)
                                .map(value -> value + random.nextGaussian())
                                .toArray(),
                        List.of()))
                .toList();
        Path file = Files.createTempFile("rdms", ".bin");
        try (var out = new DataOutputStream(new BufferedOutputStream(Files.newOutputStream(file)))) {
            rdms.forEach(
                    rdm -> Arrays.stream(rdm.copyValues()).forEach(value -> Uncheck.run(() -> out.writeDouble(value))));
        }
        Process referenceProcess = new ProcessBuilder(
                        arguments[0],
                        "src/bench/rsa_peer.py",
                        file.toString(),
                        String.valueOf(MODEL_COUNT),
                        String.valueOf(SUBJECT_COUNT))
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
        for (int round = 0; round < Integer.parseInt(arguments[2]); round++) {
            referenceProcess.outputWriter().append('\n').flush();
            double[] referenceResults = Stream.of(
                            referenceProcess.inputReader().readLine().split(" ", -1))
                    .mapToDouble(Double::parseDouble)
                    .toArray();
            long startNanos = System.nanoTime();
            ModelComparison comparison = ModelComparison.compareModels(
                    rdms.subList(0, MODEL_COUNT), rdms.subList(MODEL_COUNT, rdms.size()), CorrelationMethod.TAU_A);
            double seconds = (System.nanoTime() - startNanos) / 1e9;
            double difference =
                    Math.abs(comparison.models().getFirst().subjects().computeMean() - referenceResults[1])
                            + Math.abs(comparison.noiseCeiling().orElseThrow().lower() - referenceResults[2]);
            System.out.printf(
                    Locale.ROOT,
                    "Capacity Lab %.4f s, rsatoolbox %.4f s, ratio %.1f, results differ by %.0e%n",
                    seconds,
                    referenceResults[0],
                    referenceResults[0] / seconds,
                    difference);
        }
        referenceProcess.getOutputStream().close();
        Files.delete(file);
    }
}
