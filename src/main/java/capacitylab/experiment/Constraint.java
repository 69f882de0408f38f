package capacitylab.experiment;

import capacitylab.network.Augmentation;
import capacitylab.settings.RunSettings;
import capacitylab.settings.Setting;
import capacitylab.settings.Settings;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// A setting that the study [StudyType#CONSTRAINTS] applies on its own to the otherwise unconstrained network.
public enum Constraint {
    HIDDEN_NOISE("Hidden noise", Settings.SIGMA),
    INPUT_NOISE("Input noise", Settings.INPUT_NOISE),
    INPUT_BLUR("Blur", Settings.INPUT_BLUR),
    WEIGHT_DECAY("Weight decay", Settings.WEIGHT_DECAY),
    AUGMENTATION("Augmentation", Settings.AUGMENTATION);

    private final String title;

    @SuppressWarnings("ImmutableEnumChecker") // A setting cannot change.
    private final Setting<?> setting;

    Constraint(String title, Setting<?> setting) {
        this.title = title;
        this.setting = setting;
    }

    /// Returns the first constraint that is enabled in `run`, or empty if `run` is unconstrained.
    public static Optional<Constraint> findEnabled(RunSettings run) {
        return Stream.of(values())
                .filter(constraint -> constraint.isEnabledBy(run.get(constraint.setting)))
                .findFirst();
    }

    /// Returns the constraint that `setting` controls, if there is one.
    static Optional<Constraint> findBySetting(Setting<?> setting) {
        return Stream.of(values())
                .filter(constraint -> constraint.setting.equals(setting))
                .findFirst();
    }

    public String getTitle() {
        return title;
    }

    public Setting<?> getSetting() {
        return setting;
    }

    /// Returns a number that orders runs from the weakest level of this constraint to the strongest.
    public double getStrength(RunSettings run) {
        Object value = run.get(setting);
        return value instanceof Augmentation augmentation
                ? List.of(Augmentation.values()).indexOf(augmentation)
                : ((Number) value).doubleValue();
    }

    /// Returns whether `value`, which is null if the setting is not specified, enables this constraint.
    boolean isEnabledBy(@Nullable Object value) {
        return value != null && !value.equals(getDisabledValue());
    }

    /// Returns the value at which the setting has no effect: its default, or 0 for σ, which has none.
    Object getDisabledValue() {
        return setting.getDefaultValue().map(Object.class::cast).orElse(0.0);
    }
}
