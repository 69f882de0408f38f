package capacitylab.settings;

import capacitylab.io.json.JsonFiles;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import tools.jackson.databind.JavaType;
import tools.jackson.databind.JsonNode;

/// The declaration of one setting. Each exists once, as a constant of [Settings], so instances compare by identity.
public final class Setting<T> {
    /// The level at which a setting applies.
    public enum Scope {
        /// The setting applies to one run. It can be swept, and it affects the run's ID.
        RUN,
        /// The setting applies to a whole experiment. It determines which runs are trained and what they are
        /// tested on.
        STUDY,
        /// The setting applies to an experiment's figure, so it may change after training.
        FIGURE
    }

    private final Scope scope;
    private final int index;
    private final String key;
    private final SettingType<T> type;
    private final JavaType javaType;
    private final Optional<T> defaultValue;
    private final String label;
    private final String unit;
    private final String help;
    private final Predicate<RunSettings> applicability;
    private final Optional<Function<RunSettings, String>> captionFormatter;

    private Setting(Builder<T> builder, Scope scope, int index) {
        this.scope = scope;
        this.index = index;
        key = builder.key;
        type = builder.type;
        javaType = type.createJavaType();
        defaultValue = builder.defaultValue.map(value -> builder.type.validate(builder.key, value));
        label = builder.label;
        unit = builder.unit;
        help = builder.help;
        applicability = builder.applicability;
        captionFormatter = builder.captionFormatter;
    }

    /// Returns the name in JSON and in `--set`.
    public String getKey() {
        return key;
    }

    /// Returns the name of the CSV column: the key in snake case.
    public String getColumnName() {
        return key.replaceAll("(\\p{Upper})", "_$1").toLowerCase(Locale.ROOT);
    }

    /// Returns the type and range of the values.
    public SettingType<T> getType() {
        return type;
    }

    /// Returns whether this setting applies to a run, a study or a figure.
    public Scope getScope() {
        return scope;
    }

    /// Returns whether a value other than the default is hashed into a run's ID.
    public boolean affectsRunId() {
        return scope == Scope.RUN;
    }

    /// Returns the value that applies when none is specified, and that a run's JSON omits. It is empty for the
    /// settings that every `run.json` contains; an experiment reads those from `presets/defaults.json`.
    public Optional<T> getDefaultValue() {
        return defaultValue;
    }

    /// Returns the name that forms show.
    public String getLabel() {
        return label;
    }

    /// Returns the unit, such as "pixels", or an empty string.
    public String getUnit() {
        return unit;
    }

    /// Returns the help text, in complete sentences.
    public String getHelp() {
        return help;
    }

    /// Returns the help text followed by the permitted values.
    public String formatTooltip() {
        return help + " Values: " + describeValues() + ".";
    }

    /// Returns a description of the permitted values, with their unit.
    public String describeValues() {
        return appendUnit(type.describeValues());
    }

    /// Returns `value` as a user would type it.
    public String formatValue(T value) {
        return type.formatValue(value);
    }

    /// Returns this setting's value in `run`, as a user would type it.
    public String formatValueIn(RunSettings run) {
        return formatValue(run.get(this));
    }

    /// Returns whether this setting has an effect on `run`. If not, its value in `run` is the default.
    public boolean appliesTo(RunSettings run) {
        return applicability.test(run);
    }

    /// Returns a phrase for a caption, such as "batch 50". It is empty if there is nothing to state.
    public String describeValueIn(RunSettings run) {
        return captionFormatter
                .map(formatter -> formatter.apply(run))
                .orElseGet(() -> describeValue(formatValueIn(run)));
    }

    /// Returns the label in lower case, `formattedValue` and the unit.
    public String describeValue(String formattedValue) {
        return appendUnit(label.toLowerCase(Locale.ROOT) + " " + formattedValue);
    }

    /// Parses `json`, which may be a number or keyword in a string. For a run setting, null and blank text select
    /// the default, if there is one.
    ///
    /// @throws UserFacingException if the value has the wrong type or is out of range; the message names the key
    public T parseJson(JsonNode json) {
        return parseValue(key, json);
    }

    /// Returns the value that a user typed into a form's field, as [#parseJson] would.
    ///
    /// @throws UserFacingException if `text` is not a valid value; the message names the label
    public T parseFieldText(String text) {
        return parseValue(label, JsonFiles.MAPPER.stringNode(text.strip()));
    }

    @Override
    public String toString() {
        return key;
    }

    /// Returns the index among the settings of the same scope.
    int getIndex() {
        return index;
    }

    JavaType getJavaType() {
        return javaType;
    }

    private T parseValue(String name, JsonNode json) {
        boolean isBlank = json.isNull() || (json.isString() && json.asString().isBlank());
        return defaultValue
                .filter(_ -> isBlank && affectsRunId())
                .orElseGet(() -> type.validate(name, JsonFiles.<T>bindValue(name, json, javaType)));
    }

    private String appendUnit(String text) {
        return unit.isEmpty() ? text : text + " " + unit;
    }

    /// Builds a declaration in [Settings].
    static final class Builder<T> {
        private final String key;
        private final String label;
        private final SettingType<T> type;
        private Optional<T> defaultValue = Optional.empty();
        private String unit = "";
        private String help = "";
        private Predicate<RunSettings> applicability = _ -> true;
        private Optional<Function<RunSettings, String>> captionFormatter = Optional.empty();

        Builder(String key, String label, SettingType<T> type) {
            this.key = key;
            this.label = label;
            this.type = type;
        }

        Builder<T> withDefault(T value) {
            defaultValue = Optional.of(value);
            return this;
        }

        Builder<T> withUnit(String name) {
            unit = name;
            return this;
        }

        Builder<T> withHelp(String text) {
            help = text;
            return this;
        }

        /// Restricts the setting to runs that satisfy `predicate`. Other runs use the default, so that a sweep
        /// does not train them more than once.
        Builder<T> withApplicability(Predicate<RunSettings> predicate) {
            applicability = predicate;
            return this;
        }

        /// Replaces the caption's default phrase, which is the label, the value and the unit.
        Builder<T> withCaption(Function<RunSettings, String> formatter) {
            captionFormatter = Optional.of(formatter);
            return this;
        }

        Setting<T> build(Scope scope, int index) {
            return new Setting<>(this, scope, index);
        }
    }
}
