package capacitylab.ui.brain;

import capacitylab.rsa.io.ExternalModelOptions;
import capacitylab.rsa.io.ReadOptions;
import capacitylab.ui.state.InputStore;
import java.util.Optional;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.SimpleObjectProperty;
import javafx.beans.property.SimpleStringProperty;
import javafx.beans.property.StringProperty;

/// Holds the options for reading the files of external models.
final class ExternalModelInputs {
    final StringProperty layers = new SimpleStringProperty("");
    final StringProperty names = new SimpleStringProperty("");
    final ObjectProperty<ExternalModelOptions.Contents> contents =
            new SimpleObjectProperty<>(ExternalModelOptions.Contents.AUTO);
    final ObjectProperty<ReadOptions.ValueType> values = new SimpleObjectProperty<>(ReadOptions.ValueType.AUTO);

    ExternalModelInputs(InputStore inputStore) {
        inputStore.bind("similarity.external.layers", layers);
        inputStore.bind("similarity.external.names", names);
        inputStore.bind("similarity.external.contents", contents);
        inputStore.bind("similarity.external.values", values);
    }

    /// Returns the current options, with the rule for `matching` stimuli that the reference has.
    ExternalModelOptions createOptions(ReadOptions.MatchingMode matching) {
        return new ExternalModelOptions(
                contents.get(),
                layers.get(),
                new ReadOptions(
                        Optional.empty(),
                        "",
                        values.get(),
                        ReadOptions.HeadingPosition.AUTO,
                        ReferenceModel.convertToOptional(names.get()),
                        matching));
    }
}
