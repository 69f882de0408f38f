package capacitylab.human;

import capacitylab.data.Condition;
import capacitylab.error.UserFacingException;
import capacitylab.format.KeywordEnum;
import capacitylab.io.json.JsonFiles;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/// The stimuli, response keys, trial counts and timings of a human experiment.
///
/// @param stimuli [#RANDOM_PIXELS], [#BUILT_IN_OBJECTS], or the name that [StimulusPool] derives from a directory's
///     images
/// @param keys two letters: the response keys of the first and the second category
public record Protocol(String stimuli, String keys, Map<ProtocolParameter, Integer> parameters) {
    public static final String RANDOM_PIXELS = "random-pixels";
    public static final String BUILT_IN_OBJECTS = "built-in-objects";
    private static final String DEFAULT_KEYS = "zx";

    /// Whether a protocol is one of the two standard ones, or has been changed.
    public enum Version implements KeywordEnum {
        PAPER("the paper's protocol"),
        CLASSROOM("five-minute classroom version"),
        CUSTOM("custom protocol");

        private final String title;

        Version(String title) {
            this.title = title;
        }

        @Override
        public String getTitle() {
            return title;
        }
    }

    public Protocol {
        parameters = Map.copyOf(parameters);
        for (ProtocolParameter parameter : ProtocolParameter.values()) {
            parameter.requireInRange(JsonFiles.requireField(parameter.getTitle(), parameters.get(parameter)));
        }
        if (!stimuli.matches(RANDOM_PIXELS + "|" + BUILT_IN_OBJECTS + "|folder-[0-9a-f]{8}")) {
            throw new UserFacingException("the stimuli '" + StringUtils.abbreviate(stimuli, 40)
                    + "' are unknown. Expected random-pixels, built-in-objects, or folder- and 8 hexadecimal digits");
        }
        if (!keys.matches("([a-z])(?!\\1)[a-z]")) {
            throw new UserFacingException("The keys must be two different letters, such as zx, but are '" + keys + "'");
        }
        if (parameters.getOrDefault(ProtocolParameter.IMAGES, 0) % 2 != 0) {
            throw new UserFacingException(
                    "Images must be an even number, since the two categories have equal size, but is "
                            + parameters.get(ProtocolParameter.IMAGES));
        }
        if (parameters.getOrDefault(ProtocolParameter.TOO_FAST_MS, 0)
                >= parameters.getOrDefault(ProtocolParameter.TOO_SLOW_MS, 0)) {
            throw new UserFacingException(
                    "The 'Too fast' limit must be less than the 'Too slow' limit, but they are %d and %d ms"
                            .formatted(
                                    parameters.get(ProtocolParameter.TOO_FAST_MS),
                                    parameters.get(ProtocolParameter.TOO_SLOW_MS)));
        }
    }

    /// Returns the paper's protocol for `stimuli`. The paper does not state the feedback duration; 500 ms is this
    /// project's choice.
    public static Protocol createPaperProtocol(String stimuli) {
        int trainingTrialCount = stimuli.equals(RANDOM_PIXELS) ? 500 : 300;
        var values = new EnumMap<>(Map.of(
                ProtocolParameter.IMAGES,
                20,
                ProtocolParameter.TRAINING_TRIALS,
                trainingTrialCount,
                ProtocolParameter.TEST_TRIALS,
                trainingTrialCount / 5,
                ProtocolParameter.BREAK_S,
                300,
                ProtocolParameter.SIZE_PX,
                224));
        values.putAll(Map.of(
                ProtocolParameter.FIXATION_MS,
                250,
                ProtocolParameter.STIMULUS_MS,
                300,
                ProtocolParameter.FEEDBACK_MS,
                500,
                ProtocolParameter.BLANK_MS,
                500,
                ProtocolParameter.TOO_FAST_MS,
                150,
                ProtocolParameter.TOO_SLOW_MS,
                3000));
        return new Protocol(stimuli, DEFAULT_KEYS, values);
    }

    /// Returns the five-minute version of the paper's protocol, which has fewer trials and shorter breaks.
    public static Protocol createClassroomProtocol(String stimuli) {
        return createPaperProtocol(stimuli)
                .withValue(ProtocolParameter.TRAINING_TRIALS, 120)
                .withValue(ProtocolParameter.TEST_TRIALS, 20)
                .withValue(ProtocolParameter.BREAK_S, 15);
    }

    public int getValue(ProtocolParameter parameter) {
        return Objects.requireNonNull(parameters.get(parameter));
    }

    public Protocol withValue(ProtocolParameter parameter, int value) {
        var newValues = new EnumMap<>(parameters);
        newValues.put(parameter, value);
        return new Protocol(stimuli, keys, newValues);
    }

    public int getTrialCount() {
        return getValue(ProtocolParameter.TRAINING_TRIALS) + getValue(ProtocolParameter.TEST_TRIALS);
    }

    /// Returns whether the zero-based `trialIndex` is in the training phase.
    public boolean isTrainingTrial(int trialIndex) {
        return trialIndex < getValue(ProtocolParameter.TRAINING_TRIALS);
    }

    /// Returns the equivalent network condition. Novel objects with arbitrary categories correspond to the paper's
    /// shuffled labels.
    public Condition getCondition() {
        return stimuli.equals(RANDOM_PIXELS) ? Condition.RANDOM_PIXELS : Condition.SHUFFLED_LABELS;
    }

    /// Returns the version. It is derived from the parameter values, so a modified protocol is never reported as
    /// the paper's.
    public Version getVersion() {
        return parameters.equals(createPaperProtocol(stimuli).parameters)
                ? Version.PAPER
                : parameters.equals(createClassroomProtocol(stimuli).parameters) ? Version.CLASSROOM : Version.CUSTOM;
    }

    /// Returns the estimated duration in seconds, assuming a reaction time of 0.8 s and excluding breaks.
    public double estimateDurationSeconds() {
        return (getTrialCount()
                                * (getValue(ProtocolParameter.BLANK_MS)
                                        + getValue(ProtocolParameter.FIXATION_MS)
                                        + Math.max(800.0, getValue(ProtocolParameter.STIMULUS_MS)))
                        + (double) getValue(ProtocolParameter.TRAINING_TRIALS)
                                * getValue(ProtocolParameter.FEEDBACK_MS))
                / 1000;
    }

    /// Returns the display name of the stimulus set.
    public String getStimuliTitle() {
        return switch (stimuli) {
            case RANDOM_PIXELS -> "Random pixels";
            case BUILT_IN_OBJECTS -> "Novel objects";
            default -> "Objects of " + stimuli;
        };
    }

    /// Returns the version's title. For a custom protocol, it lists the parameters that differ from the nearest
    /// standard protocol.
    public String describeVersion() {
        List<String> changes = Stream.of(createPaperProtocol(stimuli), createClassroomProtocol(stimuli))
                .map(standard -> Stream.concat(
                                Stream.of(standard.getVersion().title),
                                Stream.of(ProtocolParameter.values())
                                        .filter(parameter -> getValue(parameter) != standard.getValue(parameter))
                                        .map(parameter -> parameter.getColumnName() + " " + getValue(parameter)))
                        .toList())
                .min(Comparator.comparingInt(List::size))
                .orElseThrow();
        return changes.size() == 1
                ? changes.getFirst()
                : Version.CUSTOM.title + " (" + changes.getFirst() + ", but "
                        + String.join(", ", changes.subList(1, changes.size())) + ")";
    }

    /// Returns a copy with the default keys, for grouping: the choice of keys does not affect the measurement.
    Protocol withDefaultKeys() {
        return new Protocol(stimuli, DEFAULT_KEYS, parameters);
    }

    /// Returns whether this protocol and `other` are the two conditions of the same experiment.
    boolean isComparableWith(Protocol other) {
        return getCondition() != other.getCondition()
                && (parameters.equals(other.parameters)
                        || (getVersion() == Version.PAPER && other.getVersion() == Version.PAPER));
    }
}
