package capacitylab.ui.results.plot;

import capacitylab.chart.FigureTheme;
import capacitylab.figure.plot.PlotFigure;
import capacitylab.figure.plot.PlotGeometry;
import capacitylab.ui.state.BackgroundExecutor;
import capacitylab.ui.state.NotificationModel;
import java.awt.Graphics2D;
import java.awt.RenderingHints;
import java.awt.geom.Rectangle2D;
import java.awt.image.BufferedImage;
import java.awt.image.DataBufferInt;
import java.nio.IntBuffer;
import java.util.Optional;
import java.util.stream.Stream;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.SimpleObjectProperty;
import javafx.beans.value.ObservableValue;
import javafx.scene.Scene;
import javafx.scene.image.Image;
import javafx.scene.image.ImageView;
import javafx.scene.image.PixelBuffer;
import javafx.scene.image.PixelFormat;
import javafx.scene.image.WritableImage;
import javafx.scene.layout.Pane;
import javafx.stage.Window;

/// Shows a plot at the size of this pane, in the window's theme. It is drawn in the background.
final class PlotCanvas extends Pane {
    /// The smallest width and height, in logical pixels, at which the plot is drawn.
    private static final int MIN_SIZE = 50;

    /// A drawn plot, whose `geometry` is in this pane's coordinates.
    record Drawing(PlotFigure figure, PlotGeometry geometry, Image image) {
        boolean isHeatMap() {
            return figure.getData().layout().heatMapRows().isPresent();
        }

        String describeAxes() {
            return ColumnMenus.joinLabels(figure.getData().query().y()) + " against "
                    + figure.getData().layout().x().getLabel() + ". Export saves the numbers as CSV";
        }
    }

    private final ObjectProperty<Outcome<Drawing>> outcome = new SimpleObjectProperty<>(Outcome.ofMessage(""));

    final ObservableValue<Optional<Drawing>> drawing = outcome.map(Outcome::value);

    /// The reason why there is no drawing; empty text if there is one.
    final ObservableValue<String> message = outcome.map(Outcome::message);

    PlotCanvas(
            ObservableValue<Outcome<PlotFigure>> figure,
            ObservableValue<FigureTheme> theme,
            NotificationModel notifications) {
        setId("plot");
        accessibleTextProperty()
                .bind(drawing.map(current -> current.map(Drawing::describeAxes).orElse("No plot")));
        setMinSize(0, 0);
        setPrefSize(0, 0);
        var imageView = new ImageView();
        imageView.setManaged(false);
        imageView
                .imageProperty()
                .bind(drawing.map(current -> current.map(Drawing::image).orElse(null)));
        imageView.fitWidthProperty().bind(widthProperty());
        imageView.fitHeightProperty().bind(heightProperty());
        getChildren().add(imageView);
        ObservableValue<Number> outputScale = sceneProperty()
                .flatMap(Scene::windowProperty)
                .flatMap(Window::outputScaleXProperty)
                .orElse(1);
        var executor = BackgroundExecutor.createSerial(error -> {
            outcome.set(Outcome.ofMessage(""));
            notifications.showError(error);
        });
        Runnable redraw = () -> {
            var area = new Rectangle2D.Double(0, 0, getWidth(), getHeight());
            Outcome<PlotFigure> currentFigure =
                    Math.min(area.width, area.height) >= MIN_SIZE ? figure.getValue() : Outcome.ofMessage("");
            FigureTheme currentTheme = theme.getValue();
            double scale = outputScale.getValue().doubleValue();
            executor.runLatest(
                    () -> currentFigure.computeNext(plot -> drawPlot(plot, area, currentTheme, scale)), outcome::set);
        };
        Stream.<ObservableValue<?>>of(figure, theme, layoutBoundsProperty(), outputScale)
                .forEach(input -> input.subscribe((_, _) -> redraw.run()));
    }

    private static Drawing drawPlot(PlotFigure figure, Rectangle2D area, FigureTheme theme, double scale) {
        int width = (int) Math.round(scale * area.getWidth());
        int height = (int) Math.round(scale * area.getHeight());
        var image = new BufferedImage(width, height, BufferedImage.TYPE_INT_ARGB_PRE);
        Graphics2D graphics = image.createGraphics();
        graphics.setRenderingHint(RenderingHints.KEY_TEXT_ANTIALIASING, RenderingHints.VALUE_TEXT_ANTIALIAS_ON);
        graphics.scale(scale, scale);
        PlotGeometry geometry = figure.drawOnScreen(graphics, area, theme);
        graphics.dispose();
        IntBuffer pixels = IntBuffer.wrap(((DataBufferInt) image.getRaster().getDataBuffer()).getData());
        return new Drawing(
                figure,
                geometry,
                new WritableImage(new PixelBuffer<>(width, height, pixels, PixelFormat.getIntArgbPreInstance())));
    }
}
