package capacitylab.ui.controls;

import capacitylab.format.KeywordEnum;
import capacitylab.ui.state.CancellableTaskModel;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import javafx.beans.binding.Bindings;
import javafx.beans.property.BooleanProperty;
import javafx.beans.property.DoubleProperty;
import javafx.beans.property.Property;
import javafx.beans.property.StringProperty;
import javafx.beans.value.ObservableBooleanValue;
import javafx.beans.value.ObservableValue;
import javafx.collections.FXCollections;
import javafx.collections.ObservableList;
import javafx.collections.ObservableSet;
import javafx.scene.Node;
import javafx.scene.control.Button;
import javafx.scene.control.CheckBox;
import javafx.scene.control.ComboBox;
import javafx.scene.control.Label;
import javafx.scene.control.MenuButton;
import javafx.scene.control.MenuItem;
import javafx.scene.control.ProgressBar;
import javafx.scene.control.SelectionModel;
import javafx.scene.control.Slider;
import javafx.scene.control.TextField;
import javafx.scene.control.ToggleButton;
import javafx.scene.layout.FlowPane;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Priority;
import javafx.scene.layout.Region;
import javafx.util.StringConverter;
import org.controlsfx.control.SegmentedButton;
import org.jspecify.annotations.Nullable;

/// Creates buttons, text fields, combo boxes and sliders that are bound to a model's properties.
public final class ControlFactory {
    private ControlFactory() {}

    /// Creates a button that runs `action`.
    ///
    /// @param text the label, in which an underscore precedes the mnemonic
    public static Button createButton(String id, String text, Runnable action, String... styleClasses) {
        var button = new Button(text);
        button.setId(id);
        button.setMinWidth(Region.USE_PREF_SIZE);
        button.setOnAction(_ -> action.run());
        button.getStyleClass().addAll(styleClasses);
        return button;
    }

    /// Creates a text field that is bound bidirectionally to `text`.
    public static TextField createTextField(String id, StringProperty text) {
        var field = new TextField();
        field.setId(id);
        field.setPrefWidth(0);
        field.textProperty().bindBidirectional(text);
        return field;
    }

    /// Creates a check box that is bound bidirectionally to `selected`.
    public static CheckBox createCheckBox(String id, String text, BooleanProperty selected) {
        var checkBox = new CheckBox(text);
        checkBox.setId(id);
        checkBox.selectedProperty().bindBidirectional(selected);
        return checkBox;
    }

    /// Keeps a control's `selectionModel` and a model's `selected` property synchronised.
    public static <T> void bindSelection(SelectionModel<T> selectionModel, Property<Optional<T>> selected) {
        selectionModel
                .selectedItemProperty()
                .subscribe((_, item) -> Optional.ofNullable(item).ifPresent(_ -> selected.setValue(Optional.of(item))));
        selected.subscribe(item -> item.ifPresentOrElse(selectionModel::select, selectionModel::clearSelection));
    }

    /// Creates a combo box that is bound to `selection`. If `options` is an observable list, the items follow it.
    public static <T> ComboBox<T> createComboBox(
            String id, List<T> options, Function<T, String> formatter, Property<T> selection) {
        var comboBox = new ComboBox<>(
                options instanceof ObservableList<T> observableOptions
                        ? observableOptions
                        : FXCollections.observableArrayList(options));
        comboBox.setVisibleRowCount(16);
        comboBox.setId(id);
        comboBox.setConverter(createConverter(formatter));
        comboBox.valueProperty().bindBidirectional(selection);
        return comboBox;
    }

    /// Creates a row of toggle buttons, of which exactly one is always selected.
    public static <T> SegmentedButton createSegmentedButton(
            List<T> options, Function<T, String> formatter, Property<T> selection) {
        var segmentedButton = new SegmentedButton();
        segmentedButton.setFocusTraversable(false);
        for (T option : options) {
            var button = new ToggleButton(formatter.apply(option));
            segmentedButton.getButtons().add(button);
            selection.subscribe(value -> button.setSelected(option.equals(value)));
            button.selectedProperty()
                    .subscribe((_, selected) -> selection.setValue(selected ? option : selection.getValue()));
            button.setOnAction(_ -> button.setSelected(true));
        }
        return segmentedButton;
    }

    /// Creates a menu item that runs `action`. An underscore in `text` is shown literally.
    public static MenuItem createMenuItem(String text, Runnable action) {
        var item = new MenuItem(text);
        item.setMnemonicParsing(false);
        item.setOnAction(_ -> action.run());
        return item;
    }

    /// Creates a menu button whose label is bound to `text`.
    public static MenuButton createMenuButton(String id, ObservableValue<String> text, MenuItem... items) {
        var menu = new MenuButton("", null, items);
        menu.setId(id);
        menu.setMnemonicParsing(false);
        menu.setPrefWidth(0);
        menu.textProperty().bind(text);
        return menu;
    }

    /// Creates a check box for each of `options`, which is selected while `selection` contains that option.
    public static <T extends KeywordEnum> Node createCheckBoxGroup(
            String idPrefix, List<T> options, Function<T, String> formatter, ObservableSet<T> selection) {
        var checkBoxes = new FlowPane(10, 4);
        for (T option : options) {
            var checkBox = new CheckBox(formatter.apply(option));
            checkBox.setId(idPrefix + option.getKeyword());
            checkBox.setSelected(selection.contains(option));
            selection.subscribe(() -> checkBox.setSelected(selection.contains(option)));
            checkBox.setOnAction(_ -> {
                if (!selection.remove(option)) {
                    selection.add(option);
                }
            });
            checkBoxes.getChildren().add(checkBox);
        }
        return checkBoxes;
    }

    /// Creates a slider from 0 to 1 in steps of 0.01, with `valueText` next to it.
    ///
    /// @param accessibleText the name that a screen reader announces
    public static HBox createSlider(
            String id, String accessibleText, DoubleProperty value, ObservableValue<String> valueText) {
        var slider = new Slider(0, 1, value.get());
        slider.setId(id);
        slider.setAccessibleText(accessibleText);
        slider.setBlockIncrement(0.05);
        slider.valueProperty().subscribe((_, newValue) -> value.set(Math.round(newValue.doubleValue() * 100) / 100.0));
        value.subscribe((_, newValue) -> {
            if (!slider.isValueChanging()) {
                slider.setValue(newValue.doubleValue());
            }
        });
        HBox.setHgrow(slider, Priority.ALWAYS);
        slider.setPrefWidth(0);
        Label valueLabel = LabelFactory.createLabel(valueText, "value");
        valueLabel.setMinWidth(40);

        return LayoutFactory.createRow(slider, valueLabel);
    }

    /// Creates a slider for the fraction of shuffled labels, which it shows as a percentage.
    public static HBox createShuffledFractionSlider(String id, DoubleProperty value) {
        return createSlider(
                id,
                "Fraction of labels shuffled",
                value,
                value.map(fraction -> Math.round(100 * fraction.doubleValue()) + " %"));
    }

    /// Creates a progress bar for `task`, with a Cancel button.
    public static Node createProgressRow(String id, CancellableTaskModel task, ObservableBooleanValue visible) {
        var progressBar = new ProgressBar();
        progressBar.setMaxWidth(Double.MAX_VALUE);
        HBox.setHgrow(progressBar, Priority.ALWAYS);
        // An indeterminate progress bar animates, and uses CPU time, even while it is hidden.
        progressBar
                .progressProperty()
                .bind(Bindings.when(visible).then(task.progress).otherwise(0));
        HBox row = LayoutFactory.createRow(progressBar, createButton(id, "Cancel", task::cancel));
        row.getStyleClass().add("compact");
        LayoutFactory.bindVisibility(row, visible);
        return row;
    }

    /// Creates a one-way converter for controls that display values and never parse them.
    public static <T> StringConverter<T> createConverter(Function<T, String> formatter) {
        return new StringConverter<>() {
            @Override
            public String toString(@Nullable T value) {
                return value == null ? "" : formatter.apply(value);
            }

            @Override
            public T fromString(String text) {
                throw new UnsupportedOperationException();
            }
        };
    }
}
