package capacitylab.ui.bench;

import capacitylab.chart.LabelledThumbnail;
import capacitylab.data.Condition;
import capacitylab.ui.controls.FxImageConverter;
import capacitylab.ui.controls.LabelFactory;
import java.util.ArrayList;
import java.util.List;
import javafx.scene.Node;
import javafx.scene.control.Label;
import javafx.scene.image.ImageView;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Region;
import javafx.scene.layout.StackPane;
import javafx.scene.layout.VBox;

/// A row of thumbnails, enlarged without smoothing.
final class ThumbnailRow extends HBox {
    private final List<ImageView> imageViews = new ArrayList<>();
    private final List<Label> labels = new ArrayList<>();
    private final int thumbnailSize;

    ThumbnailRow(int thumbnailCount, int thumbnailSize, boolean showLabels) {
        this.thumbnailSize = thumbnailSize;
        for (int i = 0; i < thumbnailCount; i++) {
            var imageView = new ImageView();
            imageView.setFitWidth(thumbnailSize);
            imageView.setFitHeight(thumbnailSize);
            imageViews.add(imageView);
            var frame = new StackPane(imageView);
            frame.getStyleClass().add("frame");
            labels.add(LabelFactory.createLabel("", "caption"));
            labels.getLast().setMaxWidth(thumbnailSize);
            getChildren().add(showLabels ? new VBox(frame, labels.getLast()) : frame);
        }
        getStyleClass().add("strip");
    }

    static Node createSwatch(Condition condition) {
        var swatch = new Region();
        swatch.getStyleClass().addAll("swatch", condition.getKeyword());
        return swatch;
    }

    void showThumbnails(List<LabelledThumbnail> thumbnails) {
        for (int i = 0; i < imageViews.size(); i++) {
            imageViews
                    .get(i)
                    .setImage(
                            i < thumbnails.size()
                                    ? FxImageConverter.toUpscaledImage(thumbnails.get(i), thumbnailSize)
                                    : null);
            labels.get(i).setText(i < thumbnails.size() ? thumbnails.get(i).getLabel() : "");
        }
    }
}
