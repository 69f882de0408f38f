package capacitylab.lesson;

import capacitylab.analysis.yoked.YokedNoise;
import capacitylab.error.UserFacingException;
import capacitylab.experiment.Experiment;
import capacitylab.experiment.StudyType;
import capacitylab.format.KeywordEnum;
import capacitylab.format.Ranges;
import capacitylab.human.Protocol;
import capacitylab.human.ProtocolParameter;
import capacitylab.io.json.JsonFiles;
import capacitylab.settings.RunGrouping;
import capacitylab.settings.RunSettings;
import capacitylab.settings.Settings;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/// One question of a lesson, and the experiment that answers it. The step runs in the Human view if it has `trials` or
/// `networkSigma`, otherwise in the Studies view if it has `study`, and otherwise on the Bench.
///
/// @param answer the one-based index of the correct option
/// @param settings overrides of the classroom experiment's settings
/// @param controls the Bench controls that are visible in presentation mode
/// @param trials overrides of the classroom protocol with random pixels, which the learner then follows
/// @param networkSigma the noise level of the network that is yoked to the learner's trials
/// @param expect the results that must be observed for the explanation `why` to be true
public record LessonStep(
        String predict,
        List<String> options,
        int answer,
        @JsonProperty("try") String attempt,
        Optional<StudyType> study,
        @JsonSetter(contentNulls = Nulls.SET) Optional<Map<String, JsonNode>> settings,
        Optional<Set<String>> controls,
        Optional<Map<String, Integer>> trials,
        Optional<Double> networkSigma,
        String why,
        List<ExpectedResult> expect) {
    public static final Set<String> CONTROL_NAMES = Set.of("noise", "bottleneck", "activation");

    /// The view in which a step runs.
    public enum TargetView {
        BENCH,
        STUDIES,
        HUMAN
    }

    public LessonStep {
        JsonFiles.requireField("predict", predict);
        JsonFiles.requireField("try", attempt);
        JsonFiles.requireField("why", why);
        options = List.copyOf(JsonFiles.requireField("options", options));
        expect = List.copyOf(JsonFiles.requireField("expect", expect));
        Ranges.requireRange("the number of options", options.size(), 2, 6);
        Ranges.requireRange("answer", answer, 1, options.size());
        networkSigma.ifPresent(sigma -> Ranges.requireRange("networkSigma", sigma, 0, YokedNoise.MAX_SIGMA));
        if (!CONTROL_NAMES.containsAll(controls.orElse(Set.of()))) {
            throw new UserFacingException(
                    "controls may contain only noise, bottleneck and activation, but is " + controls.orElseThrow());
        }
        trials.ifPresent(LessonStep::createProtocol);
        List<RunSettings> runs = createExperiment(study, settings).expandRuns();
        if (study.isEmpty()) {
            requireBenchCompatible(runs);
        }
    }

    public TargetView getTargetView() {
        return trials.isPresent() || networkSigma.isPresent()
                ? TargetView.HUMAN
                : study.isPresent() ? TargetView.STUDIES : TargetView.BENCH;
    }

    /// Returns the step's experiment. It uses the built-in images, so that it works offline.
    public Experiment createExperiment() {
        return createExperiment(study, settings);
    }

    /// Returns the protocol that the learner follows, or empty if the step has no `trials`.
    public Optional<Protocol> createProtocol() {
        return trials.map(LessonStep::createProtocol);
    }

    /// Returns whether `measurements` satisfy every entry of `expect`.
    public boolean areExpectationsMetBy(List<AccuracyMeasurement> measurements) {
        return expect.stream().allMatch(expectation -> expectation.isMetBy(measurements));
    }

    private static Experiment createExperiment(Optional<StudyType> study, Optional<Map<String, JsonNode>> settings) {
        ObjectNode tree = JsonFiles.MAPPER.createObjectNode().put("name", "lesson");
        study.ifPresent(studyType -> tree.put("study", studyType.getKeyword()));
        tree.putObject("settings").setAll(settings.orElse(Map.of()));
        return Experiment.parse(tree, Path.of("lesson"));
    }

    /// Throws unless the Bench can represent `runs`. Its controls hold one value for each setting.
    private static void requireBenchCompatible(List<RunSettings> runs) {
        boolean isCompatible = runs.stream()
                                .map(run -> List.of(
                                        run.getSeed(),
                                        RunGrouping.createGroupKey(
                                                Set.of(Settings.SIGMA, Settings.SHUFFLED_SHARE), run)))
                                .distinct()
                                .count()
                        == 1
                && runs.stream()
                                .map(RunSettings::getSigma)
                                .filter(sigma -> sigma > 0)
                                .distinct()
                                .count()
                        < 2;
        if (!isCompatible) {
            throw new UserFacingException(
                    "on the Bench only the condition may vary, and sigma between 0 and one other value. Add \"study\": \"noise-sweep\"");
        }
    }

    private static Protocol createProtocol(Map<String, Integer> overrides) {
        Protocol defaultProtocol = Protocol.createClassroomProtocol(Protocol.RANDOM_PIXELS);
        var parameters = new EnumMap<>(defaultProtocol.parameters());
        overrides.forEach((name, value) ->
                parameters.put(KeywordEnum.parse(ProtocolParameter.class, "a key of trials", name), value));
        return new Protocol(defaultProtocol.stimuli(), defaultProtocol.keys(), parameters);
    }
}
