package capacitylab.ui.controls;

import capacitylab.ui.state.SubsetModel.Option;
import java.util.List;
import java.util.function.Consumer;
import javafx.beans.value.ObservableValue;
import javafx.scene.control.CheckBox;
import javafx.scene.control.ComboBox;
import javafx.scene.control.ListCell;
import javafx.scene.control.Skin;
import javafx.scene.control.skin.ComboBoxListViewSkin;
import javafx.scene.input.KeyCode;
import javafx.scene.input.KeyEvent;
import org.jspecify.annotations.Nullable;

/// A drop-down check list. A click or the space bar toggles an item, and leaves the list open.
public class CheckListComboBox extends ComboBox<Option> {
    private final ObservableValue<List<String>> checkedKeys;
    private final Consumer<String> onToggle;

    /// Creates the check list.
    ///
    /// @param summary the text of the closed box
    /// @param onToggle receives the key of the option that the user toggles, and must update `checkedKeys`
    public CheckListComboBox(
            String id,
            ObservableValue<List<Option>> options,
            ObservableValue<List<String>> checkedKeys,
            ObservableValue<String> summary,
            Consumer<String> onToggle) {
        this.checkedKeys = checkedKeys;
        this.onToggle = onToggle;
        setId(id);
        setPrefWidth(0);
        setVisibleRowCount(12);
        getStyleClass().add("subset");
        setConverter(ControlFactory.createConverter(Option::title));
        setCellFactory(_ -> new CheckCell());
        setButtonCell(new SummaryCell(summary));
        options.subscribe(newOptions -> {
            getItems().setAll(newOptions);
            getSelectionModel().selectFirst();
        });
    }

    @Override
    protected Skin<?> createDefaultSkin() {
        var skin = new ComboBoxListViewSkin<>(this);
        skin.setHideOnClick(false);
        skin.getPopupContent().addEventFilter(KeyEvent.KEY_PRESSED, event -> {
            if (event.getCode() == KeyCode.SPACE) {
                onToggle.accept(getValue().key());
                event.consume();
            }
        });
        return skin;
    }

    private final class CheckCell extends ListCell<Option> {
        private final CheckBox checkBox = new CheckBox();

        CheckCell() {
            checkBox.setMouseTransparent(true);
            checkBox.setFocusTraversable(false);
            checkedKeys.subscribe((_, _) -> updateItem(getItem(), isEmpty()));
            setOnMouseClicked(_ -> {
                if (!isEmpty()) {
                    onToggle.accept(getItem().key());
                }
            });
        }

        @Override
        protected void updateItem(@Nullable Option item, boolean empty) {
            super.updateItem(item, empty);
            setGraphic(item == null ? null : checkBox);
            setText(item == null ? null : item.title());
            checkBox.setSelected(item != null && checkedKeys.getValue().contains(item.key()));
            setAccessibleText(
                    item == null ? null : item.title() + (checkBox.isSelected() ? ", checked" : ", not checked"));
        }
    }

    private static final class SummaryCell extends ListCell<Option> {
        private final ObservableValue<String> summary;

        SummaryCell(ObservableValue<String> summary) {
            this.summary = summary;
            summary.subscribe(text -> setText(text));
        }

        @Override
        protected void updateItem(@Nullable Option item, boolean empty) {
            super.updateItem(item, empty);
            setText(summary.getValue());
        }
    }
}
