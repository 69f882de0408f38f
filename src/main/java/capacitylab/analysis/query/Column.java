package capacitylab.analysis.query;

import capacitylab.settings.Setting;
import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Optional;
import java.util.function.Function;

/// A property of a run that a table can show and a plot can use. Each exists once, in [Columns], so instances compare
/// by identity.
public final class Column {
    /// What a column says about a run.
    public enum Role {
        /// It determines the run's result. Runs that differ in it are not averaged unless the user asks.
        SETTING,
        /// It was measured.
        METRIC,
        /// It describes the run without affecting it, as its tags do.
        DESCRIPTION,
        /// It distinguishes the measurements within one run, as the epoch does. A table has no such column.
        WITHIN_RUN
    }

    /// How a column's cells are positioned on an axis.
    public enum Scale {
        CATEGORICAL,
        NUMERIC,
        /// Numbers from 0 to 1, which a figure shows as percentages.
        FRACTION
    }

    private final String key;
    private final String label;
    private final Role role;
    private final Scale scale;
    private final Optional<Setting<?>> setting;

    /// Returns a value whose equality is that of the cells, or empty for [Cell#EMPTY].
    final Function<RunTable.Row, Optional<?>> valueReader;

    Column(
            String key,
            String label,
            Role role,
            Scale scale,
            Optional<Setting<?>> setting,
            Function<RunTable.Row, Optional<?>> valueReader) {
        this.key = key;
        this.label = label;
        this.role = role;
        this.scale = scale;
        this.setting = setting;
        this.valueReader = valueReader;
    }

    /// Returns [Columns#getByKey] of `key`.
    @JsonCreator
    public static Column parse(String key) {
        return Columns.getByKey(key);
    }

    /// Returns the name on the command line and in a saved specification: a setting's key, or a column of
    /// `results.csv`.
    @JsonValue
    public String getKey() {
        return key;
    }

    /// Returns the name that tables and axes show.
    public String getLabel() {
        return label;
    }

    public Role getRole() {
        return role;
    }

    public Scale getScale() {
        return scale;
    }

    public boolean isNumeric() {
        return scale != Scale.CATEGORICAL;
    }

    /// Returns the setting that this column shows, if it shows one.
    public Optional<Setting<?>> findSetting() {
        return setting;
    }

    /// Returns a phrase that identifies `cell` without a column heading, such as "Sigmoid" or "Noise σ = 0.5".
    public String describeCell(Cell cell) {
        if (cell.isEmpty()) {
            return label + (setting.isPresent() ? ": not applicable" : ": none");
        }
        return Columns.SELF_DESCRIBING.contains(this)
                ? cell.title()
                : label + (isNumeric() ? " = " : ": ") + cell.title();
    }

    /// Returns `cell` as a number if this column is numeric, and otherwise as text.
    public Object toCsvValue(Cell cell) {
        return isNumeric() && !cell.isEmpty() ? cell.rank() : cell.text();
    }

    @Override
    public String toString() {
        return key;
    }
}
