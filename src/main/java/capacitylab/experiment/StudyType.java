package capacitylab.experiment;

import capacitylab.format.KeywordEnum;
import capacitylab.settings.Setting;
import capacitylab.settings.Settings;
import com.fasterxml.jackson.annotation.JsonCreator;
import java.util.List;

/// The research question of an experiment. It determines the figure, and the evaluations that follow training. Code
/// that depends on the study type uses an exhaustive switch, so that a new type cannot be overlooked.
public enum StudyType implements KeywordEnum {
    NOISE_SWEEP(
            "Noise sweep", "Does noise stop a network learning random data, and spare natural images? Figure 5, top."),
    CAPACITY("Capacity", "Do fewer images take more noise to forget? Figure 5, bottom."),
    ROBUSTNESS(
            "Robustness",
            "Does internal noise help with degraded images? Figure 7.",
            Settings.DEGRADATION,
            Settings.LEVEL,
            Settings.BLUR,
            Settings.CONTRAST,
            Settings.PHASE_SHIFT,
            Settings.ROTATION,
            Settings.PEOPLE),
    PERTURBED(
            "Perturbed exemplars",
            "Is a memorised image still known when part of it is replaced? Appendix B.",
            Settings.REPLACED),
    BOTTLENECK("Bottleneck width", "How narrow can the first layer be? Appendix G."),
    FINDER(
            "Capacity finder",
            "At which noise does learning random data fall halfway to chance? A search, in place of a grid.",
            Settings.TOLERANCE),
    DIETS(
            "Visual diets",
            "The same network on two diets, as in Mehrer et al. (2017). The Brain view compares them with human IT.",
            Settings.DIET),
    CONSTRAINTS(
            "The paper's open problem",
            "People learn shuffled labels and fail on random pixels. Does any constraint do that to a network? Each is applied on its own."),
    LAYER_NOISE(
            "Noise by layer",
            "Which layer's noise stops a network memorising? Each layer gets the noise on its own, and then all do.");

    private final String title;
    private final String question;

    @SuppressWarnings("ImmutableEnumChecker") // List.of cannot change.
    private final List<Setting<?>> exclusiveSettings;

    StudyType(String title, String question, Setting<?>... exclusiveSettings) {
        this.title = title;
        this.question = question;
        this.exclusiveSettings = List.of(exclusiveSettings);
    }

    @JsonCreator
    public static StudyType parse(String text) {
        return KeywordEnum.parse(StudyType.class, "study", text);
    }

    @Override
    public String getTitle() {
        return title;
    }

    public String getQuestion() {
        return question;
    }

    /// Returns the settings that only this study type accepts.
    List<Setting<?>> getExclusiveSettings() {
        return exclusiveSettings;
    }

    /// Returns whether this study type evaluates networks that another study has usually trained already.
    public boolean testsTrainedNetworks() {
        return switch (this) {
            case ROBUSTNESS, PERTURBED -> true;
            case NOISE_SWEEP, CAPACITY, BOTTLENECK, FINDER, DIETS, CONSTRAINTS, LAYER_NOISE -> false;
        };
    }

    /// Returns whether each run's σ is determined by earlier results instead of by a grid.
    public boolean searchesSigma() {
        return switch (this) {
            case FINDER -> true;
            case NOISE_SWEEP, CAPACITY, ROBUSTNESS, PERTURBED, BOTTLENECK, DIETS, CONSTRAINTS, LAYER_NOISE -> false;
        };
    }

    /// Returns whether the scorecard has claims for this study type. The claims are those of Tsvetkov et al., who
    /// did not do the other studies.
    public boolean hasScorecard() {
        return switch (this) {
            case NOISE_SWEEP, CAPACITY, ROBUSTNESS, PERTURBED, BOTTLENECK, FINDER -> true;
            case DIETS, CONSTRAINTS, LAYER_NOISE -> false;
        };
    }

    /// Returns whether the Brain view offers its runs for representational similarity analysis.
    public boolean supportsRsa() {
        return switch (this) {
            case NOISE_SWEEP, DIETS -> true;
            case CAPACITY, ROBUSTNESS, PERTURBED, BOTTLENECK, FINDER, CONSTRAINTS, LAYER_NOISE -> false;
        };
    }
}
