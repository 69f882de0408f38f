package capacitylab.cli;

import capacitylab.format.KeywordEnum;
import capacitylab.rsa.io.ExternalModelOptions;
import capacitylab.rsa.io.ReadOptions;
import java.util.Optional;
import picocli.CommandLine.Option;

/// The options that specify how an RDM file is read.
final class RdmOptions {
    @Option(
            names = "--variable",
            paramLabel = "NAME",
            description = "Which variable, worksheet or column, if the file has several; all if each is a subject.")
    private Optional<String> variable = Optional.empty();

    @Option(
            names = "--axes",
            paramLabel = "ROLE,…",
            description =
                    "A role for each further axis: subjects, mean, or one level's name or number. To place the RDM itself, also list stimuli,stimuli or pairs.")
    private String axes = "";

    @Option(names = "--values", paramLabel = "KIND", description = "dissimilarity, or similarity to convert them.")
    private String values = "auto";

    @Option(names = "--headings", paramLabel = "BORDERS", description = "Of a table: none, top, left or both.")
    private String headings = "auto";

    @Option(names = "--names", paramLabel = "NAME", description = "The variable or descriptor that names the stimuli.")
    private Optional<String> names = Optional.empty();

    @Option(
            names = "--match",
            paramLabel = "RULE",
            description =
                    "Instead of matching stimuli by name: position, or number to sort them by the numbers in their names.")
    private String matching = "auto";

    /// The same options for a file of model RDMs.
    static final class ModelOptions {
        @Option(names = "--model-variable", paramLabel = "NAME", description = "As --variable, for the models.")
        private Optional<String> variable = Optional.empty();

        @Option(names = "--model-axes", paramLabel = "ROLE,…", description = "As --axes, for the models.")
        private String axes = "";

        @Option(names = "--model-values", paramLabel = "KIND", description = "As --values, for the models.")
        private String values = "auto";

        @Option(names = "--model-headings", paramLabel = "BORDERS", description = "As --headings, for the models.")
        private String headings = "auto";

        @Option(names = "--model-names", paramLabel = "NAME", description = "As --names, for the models.")
        private Optional<String> names = Optional.empty();

        /// Returns the read options for the model file.
        ///
        /// @param brainOptions supplies the rule for matching stimuli, which both files share
        ReadOptions parseOptions(ReadOptions brainOptions) {
            return new ReadOptions(
                    variable,
                    axes,
                    KeywordEnum.parse(ReadOptions.ValueType.class, "--model-values", values),
                    KeywordEnum.parse(ReadOptions.HeadingPosition.class, "--model-headings", headings),
                    names,
                    brainOptions.matching());
        }
    }

    /// The options for the layers of external models.
    static final class LayerOptions {
        @Option(
                names = "--layers",
                paramLabel = "NAME,…",
                description = "The external models' layers to use, in order of depth.")
        private String layers = "";

        @Option(
                names = "--model-contents",
                paramLabel = "KIND",
                description = "activations or rdms, if an external model's file could be either.")
        private String contents = "auto";

        ExternalModelOptions parseOptions(ReadOptions modelOptions) {
            return new ExternalModelOptions(
                    KeywordEnum.parse(ExternalModelOptions.Contents.class, "--model-contents", contents),
                    layers,
                    modelOptions);
        }
    }

    ReadOptions parseOptions() {
        return new ReadOptions(
                variable,
                axes,
                KeywordEnum.parse(ReadOptions.ValueType.class, "--values", values),
                KeywordEnum.parse(ReadOptions.HeadingPosition.class, "--headings", headings),
                names,
                KeywordEnum.parse(ReadOptions.MatchingMode.class, "--match", matching));
    }
}
