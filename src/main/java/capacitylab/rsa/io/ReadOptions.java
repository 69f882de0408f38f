package capacitylab.rsa.io;

import capacitylab.format.KeywordEnum;
import capacitylab.io.json.JsonFiles;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import org.apache.commons.lang3.StringUtils;

/// Options that resolve ambiguities in an RDM file. An option with its default value is inferred from the file.
///
/// @param variable the variable, worksheet or column to read; [#ALL_VARIABLES] reads all of them as an additional axis
/// @param axes a role for each axis, separated by commas; see [AxisRoles] and [RdmArrayLayout]
/// @param names the variable or descriptor that names the stimuli
public record ReadOptions(
        Optional<String> variable,
        String axes,
        ValueType values,
        HeadingPosition headings,
        Optional<String> names,
        MatchingMode matching) {
    public static final String ALL_VARIABLES = "all";
    public static final ReadOptions DEFAULT = new ReadOptions(
            Optional.empty(), "", ValueType.AUTO, HeadingPosition.AUTO, Optional.empty(), MatchingMode.AUTO);

    public ReadOptions {
        JsonFiles.requireField("axes", axes);
        JsonFiles.requireField("values", values);
        JsonFiles.requireField("headings", headings);
        JsonFiles.requireField("matching", matching);
    }

    /// Whether a file contains dissimilarities, or similarities that must be converted.
    public enum ValueType implements KeywordEnum {
        AUTO,
        DISSIMILARITY,
        SIMILARITY
    }

    /// Which borders of a table contain headings rather than values.
    public enum HeadingPosition implements KeywordEnum {
        AUTO,
        NONE,
        TOP,
        LEFT,
        BOTH
    }

    /// How the stimuli of two RDMs are matched.
    public enum MatchingMode implements KeywordEnum {
        AUTO,
        /// Names are ignored.
        POSITION,
        /// The stimuli are sorted by the last number in their names, and then matched by position.
        NUMBER
    }

    /// The options, together with the file's role in the comparison.
    ///
    /// @param isModels true if the file contains models, which are never averaged and may span several variables
    /// @param stimulusCount the stimulus count of the RDMs or images that this file is compared with, or empty if
    ///     it is unknown
    record Context(ReadOptions options, boolean isModels, OptionalInt stimulusCount) {
        /// Returns the command-line flag of the option `name` for this file, such as `--model-axes`.
        String formatOption(String name) {
            return (isModels ? "--model-" : "--") + name;
        }

        List<String> listAxisTokens() {
            return List.of(StringUtils.stripAll(StringUtils.split(options.axes, ',')));
        }
    }

    public ReadOptions withVariable(Optional<String> newVariable) {
        return new ReadOptions(newVariable, axes, values, headings, names, matching);
    }
}
