package capacitylab.ui.controls;

import capacitylab.chart.Figure;
import capacitylab.chart.FigureLayout;
import capacitylab.chart.FigureStyle;
import capacitylab.chart.PageSize;
import capacitylab.ui.state.BackgroundExecutor;
import capacitylab.ui.state.NotificationModel;
import java.awt.image.BufferedImage;
import java.util.Optional;
import javafx.animation.PauseTransition;
import javafx.beans.value.ObservableValue;
import javafx.geometry.Insets;
import javafx.scene.Scene;
import javafx.scene.control.ScrollPane;
import javafx.scene.image.Image;
import javafx.scene.image.ImageView;
import javafx.scene.layout.StackPane;
import javafx.stage.Window;
import javafx.util.Duration;

/// Shows a figure as it would be exported, scaled to the available space. If that would be too small to read, the
/// figure fills the width and scrolls. It is rendered in the background.
public final class FigureView extends ScrollPane {
    /// The scale, in logical pixels, at which a figure's text has about the size of the window's.
    private static final double PIXELS_PER_MILLIMETRE = 4.2;

    /// The limits within which a figure's preferred height is adjusted to fill the view.
    private static final double MIN_HEIGHT_FACTOR = 0.8;

    private static final double MAX_HEIGHT_FACTOR = 1.3;

    /// The smallest reduction at which text remains legible. A figure that needs a smaller one scrolls instead.
    private static final double MIN_ZOOM = 0.8;

    /// The margin around the figure, which leaves space for a scroll bar.
    private static final Insets MARGIN = new Insets(6, 12, 6, 12);

    private final ImageView imageView = new ImageView();
    private final ObservableValue<Optional<Figure>> figure;
    private final BackgroundExecutor renderExecutor;

    public FigureView(ObservableValue<Optional<Figure>> figure, NotificationModel notifications) {
        this.figure = figure;
        renderExecutor = new BackgroundExecutor(notifications::showError);
        imageView.setId("figure");
        imageView.setAccessibleText("A figure. Export saves its data as CSV");
        imageView.setPreserveRatio(true);
        setContent(new StackPane(imageView));
        setFitToWidth(true);
        setFitToHeight(true);
        setHbarPolicy(ScrollBarPolicy.NEVER);
        setMinSize(0, 0);
        setPrefSize(0, 0);
        getStyleClass().add("figure");
        var resizeDebounceTimer = new PauseTransition(Duration.millis(150));
        resizeDebounceTimer.setOnFinished(_ -> renderFigure());
        layoutBoundsProperty().subscribe((_, _) -> resizeDebounceTimer.playFromStart());
        figure.subscribe((_, _) -> renderFigure());
    }

    private void renderFigure() {
        Optional<Figure> currentFigure = figure.getValue();
        double scale = Optional.ofNullable(getScene())
                .map(Scene::getWindow)
                .map(Window::getOutputScaleX)
                .orElse(1.0);
        double width = scale * (getWidth() - MARGIN.getLeft() - MARGIN.getRight());
        double height = scale * (getHeight() - MARGIN.getTop() - MARGIN.getBottom());
        renderExecutor.runLatest(
                () -> currentFigure
                        .filter(_ -> width > 0)
                        .map(value -> FxImageConverter.toFxImage(renderForScreen(value, width, height, scale))),
                image -> {
                    imageView.setImage(image.orElse(null));
                    imageView.setFitWidth(image.map(Image::getWidth).orElse(0.0) / scale);
                });
    }

    /// Renders `figure` for an area of `width` × `height` pixels, with text of about the window's size.
    ///
    /// @param scale the screen's output scale: 2 if one logical pixel is two pixels
    private static BufferedImage renderForScreen(Figure figure, double width, double height, double scale) {
        double pageWidth = Math.clamp(width / scale / PIXELS_PER_MILLIMETRE, 120, 240);
        double availableHeight = pageWidth * height / width;
        FigureStyle style = FigureStyle.DEFAULT.withWidth(pageWidth);
        var layout = new FigureLayout(figure, style);
        double preferredHeight = layout.getPageSize().heightMillimetres();
        double pageHeight = availableHeight < MIN_HEIGHT_FACTOR * MIN_ZOOM * preferredHeight
                ? preferredHeight
                : Math.clamp(availableHeight, MIN_HEIGHT_FACTOR * preferredHeight, MAX_HEIGHT_FACTOR * preferredHeight);
        double zoom = availableHeight < MIN_ZOOM * pageHeight ? 1 : Math.min(1, availableHeight / pageHeight);
        return layout.resizePage(
                        pageHeight, Math.max(1, (int) (zoom * width / pageWidth * PageSize.MILLIMETRES_PER_INCH)))
                .renderImage();
    }
}
