package capacitylab.ui.results.plot;

import capacitylab.analysis.query.RunTable;
import capacitylab.figure.plot.PlotGeometry;
import capacitylab.ui.controls.LabelFactory;
import java.awt.geom.Point2D;
import java.awt.geom.Rectangle2D;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import javafx.scene.Cursor;
import javafx.scene.control.Label;
import javafx.scene.input.MouseButton;
import javafx.scene.input.MouseEvent;
import javafx.scene.input.ScrollEvent;
import javafx.scene.shape.Circle;
import javafx.scene.shape.Rectangle;

/// Handles the pointer over a [PlotCanvas]: hovering shows a point's values, a click opens its runs, and dragging or
/// the wheel zooms.
final class PlotPointerController {
    /// Distances in logical pixels.
    private static final double MAX_HIT_DISTANCE = 14;

    private static final double MIN_DRAG_DISTANCE = 8;
    private static final double LABEL_OFFSET = 12;

    /// The factor by which one pixel of scrolling narrows the axes. A wheel's notch is 40 pixels.
    private static final double ZOOM_PER_PIXEL = 0.995;

    private final PlotCanvas canvas;
    private final PlotModel model;
    private final Circle marker = new Circle(7);
    private final Label valueLabel = LabelFactory.createLabel("", "plot-values");
    private final Rectangle zoomBox = new Rectangle();
    private Point2D dragStart = new Point2D.Double();

    private PlotPointerController(PlotCanvas canvas, PlotModel model) {
        this.canvas = canvas;
        this.model = model;
    }

    /// Adds the handlers and their overlays to `canvas`.
    ///
    /// @param onOpenRuns receives the runs of a point that is clicked
    static void install(PlotCanvas canvas, PlotModel model, Consumer<List<RunTable.Row>> onOpenRuns) {
        var controller = new PlotPointerController(canvas, model);
        controller.addOverlays();
        canvas.setOnMouseMoved(event -> controller.showHit(controller.findHit(event)));
        canvas.setOnMouseExited(_ -> controller.showHit(Optional.empty()));
        canvas.drawing.subscribe(_ -> controller.showHit(Optional.empty()));
        canvas.setOnMousePressed(event -> controller.dragStart = toPoint(event));
        canvas.setOnMouseDragged(controller::updateZoomBox);
        canvas.setOnMouseReleased(event -> {
            if (controller.zoomBox.isVisible()) {
                controller.applyZoomBox();
            } else if (event.getButton() == MouseButton.PRIMARY
                    && controller.dragStart.distance(toPoint(event)) < MIN_DRAG_DISTANCE) {
                controller
                        .findHit(event)
                        .ifPresent(hit -> onOpenRuns.accept(hit.point().rows()));
            }
        });
        canvas.setOnScroll(controller::zoomAroundPointer);
    }

    private void addOverlays() {
        valueLabel.setId("plot-values");
        marker.getStyleClass().add("plot-marker");
        zoomBox.getStyleClass().add("plot-zoom");
        for (var overlay : List.of(marker, valueLabel, zoomBox)) {
            overlay.setManaged(false);
            overlay.setMouseTransparent(true);
            overlay.setVisible(false);
            canvas.getChildren().add(overlay);
        }
    }

    private Optional<PlotGeometry.Hit> findHit(MouseEvent event) {
        return canvas.drawing
                .getValue()
                .flatMap(drawing -> drawing.geometry().findHit(toPoint(event), MAX_HIT_DISTANCE));
    }

    /// Returns the panel at `pixel`, unless it is a heat map, which has no ranges to zoom.
    private Optional<PlotGeometry.PanelArea> findZoomablePanel(Point2D pixel) {
        return canvas.drawing
                .getValue()
                .filter(drawing -> !drawing.isHeatMap())
                .flatMap(drawing -> drawing.geometry().findPanel(pixel));
    }

    private void showHit(Optional<PlotGeometry.Hit> hit) {
        // A marker would cover the number in a heat map's cell.
        marker.setVisible(
                hit.isPresent() && !canvas.drawing.getValue().orElseThrow().isHeatMap());
        valueLabel.setVisible(hit.isPresent());
        canvas.setCursor(hit.isPresent() ? Cursor.HAND : Cursor.DEFAULT);
        hit.ifPresent(current -> {
            double x = current.pixel().getX();
            double y = current.pixel().getY();
            marker.setCenterX(x);
            marker.setCenterY(y);
            valueLabel.setText(canvas.drawing.getValue().orElseThrow().figure().describeHit(current));
            valueLabel.autosize();
            valueLabel.relocate(
                    computeLabelPosition(x, valueLabel.getWidth(), canvas.getWidth()),
                    computeLabelPosition(y, valueLabel.getHeight(), canvas.getHeight()));
        });
    }

    /// Returns the start of a label that follows `position`, or precedes it if it would extend beyond `limit`.
    private static double computeLabelPosition(double position, double length, double limit) {
        return position + LABEL_OFFSET + length <= limit
                ? position + LABEL_OFFSET
                : Math.max(0, position - LABEL_OFFSET - length);
    }

    private void updateZoomBox(MouseEvent event) {
        findZoomablePanel(dragStart).filter(_ -> event.isPrimaryButtonDown()).ifPresent(panel -> {
            var box = new Rectangle2D.Double();
            box.setFrameFromDiagonal(dragStart, toPoint(event));
            Rectangle2D.intersect(box, panel.bounds(), box);
            zoomBox.setX(box.x);
            zoomBox.setY(box.y);
            zoomBox.setWidth(box.width);
            zoomBox.setHeight(box.height);
            zoomBox.setVisible(Math.min(box.width, box.height) >= MIN_DRAG_DISTANCE);
            showHit(Optional.empty());
        });
    }

    private void applyZoomBox() {
        zoomBox.setVisible(false);
        findZoomablePanel(dragStart)
                .ifPresent(panel -> zoomTo(
                        panel,
                        new Rectangle2D.Double(
                                zoomBox.getX(), zoomBox.getY(), zoomBox.getWidth(), zoomBox.getHeight())));
    }

    private void zoomAroundPointer(ScrollEvent event) {
        double x = event.getX();
        double y = event.getY();
        double factor = Math.pow(ZOOM_PER_PIXEL, event.getDeltaY());
        findZoomablePanel(new Point2D.Double(x, y)).filter(_ -> factor != 1).ifPresent(panel -> {
            Rectangle2D bounds = panel.bounds();
            zoomTo(
                    panel,
                    new Rectangle2D.Double(
                            x + factor * (bounds.getX() - x),
                            y + factor * (bounds.getY() - y),
                            factor * bounds.getWidth(),
                            factor * bounds.getHeight()));
        });
    }

    private void zoomTo(PlotGeometry.PanelArea panel, Rectangle2D box) {
        model.zoomTo(
                panel.toData(new Point2D.Double(box.getMinX(), box.getMinY())),
                panel.toData(new Point2D.Double(box.getMaxX(), box.getMaxY())));
    }

    private static Point2D toPoint(MouseEvent event) {
        return new Point2D.Double(event.getX(), event.getY());
    }
}
