package capacitylab.rsa;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import capacitylab.io.json.JsonFiles;
import capacitylab.rsa.BootstrapConfig.Factor;
import capacitylab.stats.IntervalType;
import capacitylab.task.TaskMonitor;
import java.nio.file.Path;
import java.util.List;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import tools.jackson.databind.JsonNode;

/// Compares the bootstrap with rsatoolbox's results for the same resamples, which `write_bootstrap_values.py` recorded.
class BootstrapEvaluatorTest {
    private static final JsonNode FIXTURE = JsonFiles.read(Path.of("src/test/resources/rdms/bootstrap.json"));
    private static final List<Rdm> SUBJECTS = readRdms("subjects");
    private static final List<List<Rdm>> MODELS =
            readRdms("models").stream().map(List::of).toList();

    static Stream<Arguments> listCases() {
        return Stream.of(Factor.values())
                .flatMap(factor -> Stream.of(CorrelationMethod.values()).map(method -> Arguments.of(factor, method)));
    }

    @ParameterizedTest
    @MethodSource("listCases")
    void intervalsMatchRsatoolbox(Factor factor, CorrelationMethod method) {
        BootstrapResult result = evaluateRecordedResamples(factor, method);
        assertMatches(factor, method, "low", collectValues(result, BootstrapResult.ModelSummary::low));
        assertMatches(factor, method, "high", collectValues(result, BootstrapResult.ModelSummary::high));
    }

    @ParameterizedTest
    @MethodSource("listCases")
    void pValuesMatchRsatoolbox(Factor factor, CorrelationMethod method) {
        BootstrapResult result = evaluateRecordedResamples(factor, method);
        assertMatches(factor, method, "pZero", collectValues(result, BootstrapResult.ModelSummary::pZero));
        assertMatches(
                factor,
                method,
                "pPairs",
                result.estimateDifference(0, 1).computePValue(),
                result.estimateDifference(0, 2).computePValue(),
                result.estimateDifference(1, 2).computePValue());
        // Over subjects alone, rsatoolbox ignores the ceiling's variance.
        if (factor != Factor.SUBJECTS) {
            assertMatches(
                    factor,
                    method,
                    "pCeiling",
                    collectValues(result, summary -> summary.pCeiling().orElseThrow()));
        }
    }

    @ParameterizedTest
    @MethodSource("listCases")
    void meanNoiseCeilingMatchesRsatoolbox(Factor factor, CorrelationMethod method) {
        BootstrapResult.CeilingIntervals intervals = evaluateRecordedResamples(factor, method)
                .computeCeilingIntervals()
                .orElseThrow();
        assertMatches(factor, method, "ceiling", computeCentre(intervals.lower()), computeCentre(intervals.upper()));
    }

    @Test
    void seedDeterminesInterval() {
        assertThat(runBootstrap(SUBJECTS, 1))
                .isEqualTo(runBootstrap(SUBJECTS, 1))
                .isNotEqualTo(runBootstrap(SUBJECTS, 2));
    }

    @Test
    void singleSubjectCannotBeResampled() {
        assertThatThrownBy(() -> runBootstrap(SUBJECTS.subList(0, 1), 1)).hasMessageContaining("over stimuli instead");
    }

    private static BootstrapResult.ModelSummary runBootstrap(List<Rdm> subjects, long seed) {
        return new BootstrapEvaluator(MODELS, subjects, CorrelationMethod.TAU_A)
                .runBootstrap(new BootstrapConfig(Factor.BOTH, 20, seed), TaskMonitor.createSilent())
                .summariseModel(0);
    }

    private static BootstrapResult evaluateRecordedResamples(Factor factor, CorrelationMethod method) {
        return new BootstrapEvaluator(MODELS, SUBJECTS, method)
                .evaluateResamples(
                        new BootstrapConfig(
                                factor, FIXTURE.required("subjectCounts").size(), 0),
                        index -> new BootstrapResample(
                                readCounts("subjectCounts", index), readCounts("stimulusCounts", index)),
                        TaskMonitor.createSilent());
    }

    private static void assertMatches(Factor factor, CorrelationMethod method, String key, double... values) {
        JsonNode expected =
                FIXTURE.required(factor.name() + " " + method.name()).required(key);
        assertThat(values)
                .as(key)
                .containsExactly(JsonFiles.MAPPER.treeToValue(expected, double[].class), within(1e-8));
    }

    private static double[] collectValues(
            BootstrapResult result, ToDoubleFunction<BootstrapResult.ModelSummary> getter) {
        return IntStream.range(0, MODELS.size())
                .mapToObj(result::summariseModel)
                .mapToDouble(getter)
                .toArray();
    }

    private static double computeCentre(IntervalType.Bounds bounds) {
        return (bounds.low() + bounds.high()) / 2;
    }

    private static int[] readCounts(String key, int index) {
        return JsonFiles.MAPPER.treeToValue(FIXTURE.required(key).required(index), int[].class);
    }

    private static List<Rdm> readRdms(String key) {
        return Stream.of(JsonFiles.MAPPER.treeToValue(FIXTURE.required(key), double[][].class))
                .map(values -> new Rdm(key, values, List.of()))
                .toList();
    }
}
