package capacitylab.ui.bench;

import capacitylab.ui.controls.LabelFactory;
import capacitylab.ui.controls.LayoutFactory;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import javafx.geometry.Pos;
import javafx.scene.Node;
import javafx.scene.control.Label;
import javafx.scene.control.ScrollPane;
import javafx.scene.layout.HBox;
import javafx.scene.layout.StackPane;
import javafx.scene.layout.VBox;

/// Shows a row of images for each group of the selected run's [LearningOrder], as many as fit the width.
final class LearningOrderPane extends StackPane {
    private static final int THUMBNAIL_SIZE = 64;
    private static final int HEADING_WIDTH = 118;
    private static final int SUMMARY_WIDTH = 92;

    /// The width of a thumbnail with the gap after it.
    private static final int COLUMN_WIDTH = THUMBNAIL_SIZE + 8;

    private static final int HORIZONTAL_MARGIN = 32;

    private final VBox rows = new VBox();

    LearningOrderPane(LearningOrderModel model) {
        setId("learning-order");
        setMinSize(0, 0);
        rows.getStyleClass().add("learning-order");
        ScrollPane scrollPane = LayoutFactory.createScrollPane(rows);
        Label messageLabel = LabelFactory.createLabel(model.message, "invitation");
        messageLabel.setMaxWidth(420);
        messageLabel.setAlignment(Pos.CENTER);
        messageLabel.visibleProperty().bind(model.order.map(Optional::isEmpty));
        getChildren().addAll(scrollPane, messageLabel);
        widthProperty()
                .map(width -> Math.clamp(
                        (width.intValue() - HEADING_WIDTH - HORIZONTAL_MARGIN) / COLUMN_WIDTH,
                        1,
                        LearningOrder.MAX_EXAMPLE_COUNT))
                .flatMap(columnCount -> model.order.map(order ->
                        order.map(value -> createRows(value, columnCount)).orElse(List.of())))
                .subscribe(nodes -> rows.getChildren().setAll(nodes));
    }

    private static List<Node> createRows(LearningOrder order, int columnCount) {
        return Stream.concat(
                        order.groups().stream().map(group -> createRow(group, columnCount)),
                        Stream.of(LabelFactory.createParagraph(order.caption())))
                .toList();
    }

    private static Node createRow(LearningOrder.Group group, int columnCount) {
        Label summaryLabel = LabelFactory.createParagraph(group.summary());
        summaryLabel.setMaxWidth(SUMMARY_WIDTH);
        var heading = new VBox(2, LabelFactory.createLabel(group.title(), "heading"), summaryLabel);
        heading.setMinWidth(HEADING_WIDTH);
        heading.setMaxWidth(HEADING_WIDTH);
        var thumbnails = new ThumbnailRow(Math.min(columnCount, group.examples().size()), THUMBNAIL_SIZE, true);
        thumbnails.showThumbnails(group.examples().stream()
                .map(example -> example.toThumbnail("\n"))
                .toList());
        return new HBox(6, heading, thumbnails);
    }
}
