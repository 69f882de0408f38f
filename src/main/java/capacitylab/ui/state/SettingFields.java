package capacitylab.ui.state;

import capacitylab.error.UserFacingException;
import capacitylab.network.Optimizer;
import capacitylab.settings.RunSettings;
import capacitylab.settings.Setting;
import capacitylab.settings.SettingType;
import capacitylab.settings.Settings;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import javafx.beans.property.SimpleStringProperty;
import javafx.beans.property.StringProperty;

/// Holds a text for each of several run settings, as a user would type it. A text need not be valid.
final class SettingFields {
    /// The choices come first, because they decide whether other settings apply.
    private final Map<Setting<?>, StringProperty> texts = new LinkedHashMap<>();

    SettingFields(List<Setting<?>> settings) {
        settings.stream()
                .sorted(Comparator.comparing(setting -> !(setting.getType() instanceof SettingType.Choice<?>)))
                .forEach(setting -> texts.put(setting, new SimpleStringProperty("")));
    }

    /// Returns the text of `setting`, which must be one of those that were passed to the constructor.
    StringProperty textProperty(Setting<?> setting) {
        return Objects.requireNonNull(texts.get(setting), setting.getKey());
    }

    Collection<StringProperty> getTextProperties() {
        return texts.values();
    }

    /// Returns every text, by the key of its setting.
    Map<String, String> getTexts() {
        return texts.keySet().stream()
                .collect(Collectors.toMap(
                        Setting::getKey, setting -> textProperty(setting).get()));
    }

    /// Returns the texts that represent `run`, by the key of their setting.
    Map<String, String> formatTexts(RunSettings run) {
        return texts.keySet().stream()
                .collect(Collectors.toMap(Setting::getKey, setting -> setting.formatValueIn(run)));
    }

    /// Sets the text of each setting whose key is in `textsByKey`, and keeps the others.
    void setTexts(Map<String, String> textsByKey) {
        texts.forEach((setting, text) -> text.set(textsByKey.getOrDefault(setting.getKey(), text.get())));
    }

    /// Returns `run` with the value of each text. An invalid text of a setting that has no effect is ignored.
    ///
    /// @param onError receives the error of each invalid text, whose setting keeps its value in `run`
    RunSettings applyTo(RunSettings run, Consumer<UserFacingException> onError) {
        RunSettings result = run;
        for (Setting<?> setting : texts.keySet()) {
            try {
                result = applyText(result, setting);
            } catch (UserFacingException e) {
                if (hasEffect(setting, result)) {
                    onError.accept(e);
                }
            }
        }
        return result;
    }

    /// Returns whether `setting` affects the training of `run`. The momentum has no default, so its declaration
    /// cannot exclude the runs that use Adam.
    static boolean hasEffect(Setting<?> setting, RunSettings run) {
        return setting.appliesTo(run)
                && !(setting.equals(Settings.MOMENTUM) && run.get(Settings.OPTIMIZER) == Optimizer.ADAM);
    }

    private <T> RunSettings applyText(RunSettings run, Setting<T> setting) {
        // A comma is unambiguously a decimal separator only after a leading 0.
        return run.with(
                setting,
                setting.parseFieldText(textProperty(setting).get().strip().replaceFirst("^0,", "0.")));
    }
}
