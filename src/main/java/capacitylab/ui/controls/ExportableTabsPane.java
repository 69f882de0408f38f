package capacitylab.ui.controls;

import capacitylab.chart.Figure;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import javafx.beans.property.SimpleStringProperty;
import javafx.beans.property.StringProperty;
import javafx.beans.value.ObservableValue;
import javafx.scene.Group;
import javafx.scene.Node;
import javafx.scene.control.Button;
import javafx.scene.layout.BorderPane;
import javafx.scene.layout.HBox;
import javafx.scene.layout.StackPane;

/// The centre of a view. It switches between pages, each of which is created when it is first shown, and has a button
/// that exports the selected page.
public class ExportableTabsPane extends BorderPane {
    /// A page's content and its export action.
    ///
    /// @param exportAction empty while there is nothing to export
    public record Page(Node content, ObservableValue<Optional<Runnable>> exportAction) {
        /// Creates a page that shows and exports `figure`.
        ///
        /// @param baseName the suggested file name, without its extension
        /// @param placeholder shown while there is no figure
        public static Page createFigurePage(
                ExportController exporter,
                String baseName,
                ObservableValue<Optional<Figure>> figure,
                Node placeholder) {
            placeholder.visibleProperty().bind(figure.map(Optional::isEmpty));
            return new Page(
                    new StackPane(new FigureView(figure, exporter.notifications()), placeholder),
                    figure.map(currentFigure -> currentFigure.map(value -> () -> exporter.export(baseName, value))));
        }

        /// Returns a copy of this page with `controls` below its content.
        public Page withFooter(Node controls) {
            var pane = new BorderPane(content);
            pane.setBottom(controls);
            return new Page(pane, exportAction);
        }
    }

    private final Map<String, Supplier<Page>> pageFactories = new LinkedHashMap<>();

    private final StringProperty selectedTitle = new SimpleStringProperty("");
    private final HBox toolbar;

    public ExportableTabsPane(String exportButtonId) {
        var createdPages = new HashMap<Supplier<Page>, Page>();
        ObservableValue<Page> page = selectedTitle
                .map(pageFactories::get)
                .map(factory -> createdPages.computeIfAbsent(factory, Supplier::get));
        ObservableValue<Optional<Runnable>> action =
                page.flatMap(Page::exportAction).orElse(Optional.empty());
        Button exportButton = ControlFactory.createButton(
                exportButtonId, "_Export…", () -> action.getValue().ifPresent(Runnable::run));
        exportButton.disableProperty().bind(action.map(Optional::isEmpty));
        toolbar = LayoutFactory.createJustifiedRow(new Group(), exportButton);
        toolbar.getStyleClass().addAll("tools", "compact");
        centerProperty().bind(page.map(Page::content));
        setTop(toolbar);
        setMinSize(0, 0);
    }

    /// Adds a page. The first page that is added is shown immediately.
    public final void addPage(String title, Supplier<Page> pageFactory) {
        pageFactories.put(title, pageFactory);
        if (pageFactories.size() == 1) {
            selectedTitle.set(title);
        }
        toolbar.getChildren()
                .set(
                        0,
                        ControlFactory.createSegmentedButton(
                                List.copyOf(pageFactories.keySet()), name -> name, selectedTitle));
    }

    /// Selects the page that was added with `title`.
    public final void showPage(String title) {
        selectedTitle.set(title);
    }
}
