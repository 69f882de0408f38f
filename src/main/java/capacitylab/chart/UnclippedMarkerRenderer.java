package capacitylab.chart;

import java.awt.Graphics2D;
import java.awt.Shape;
import java.awt.geom.Rectangle2D;
import org.jfree.chart.axis.ValueAxis;
import org.jfree.chart.entity.EntityCollection;
import org.jfree.chart.plot.CrosshairState;
import org.jfree.chart.plot.XYPlot;
import org.jfree.chart.renderer.xy.XYLineAndShapeRenderer;
import org.jfree.data.xy.XYDataset;

/// A line renderer that draws the whole marker of a point at the limit of an axis.
@SuppressWarnings("serial") // Charts are never serialised.
final class UnclippedMarkerRenderer extends XYLineAndShapeRenderer {
    UnclippedMarkerRenderer() {
        super(true, false);
    }

    @Override
    protected void drawSecondaryPass(
            Graphics2D graphics,
            XYPlot plot,
            XYDataset dataset,
            int pass,
            int series,
            int item,
            ValueAxis xAxis,
            Rectangle2D dataArea,
            ValueAxis yAxis,
            CrosshairState crosshairState,
            EntityCollection entities) {
        double x = dataset.getXValue(series, item);
        double y = dataset.getYValue(series, item);
        if (!xAxis.getRange().contains(x) || !yAxis.getRange().contains(y)) {
            return;
        }
        Rectangle2D marker = getItemShape(series, item).getBounds2D();
        double centreX = xAxis.valueToJava2D(x, dataArea, plot.getDomainAxisEdge());
        double centreY = yAxis.valueToJava2D(y, dataArea, plot.getRangeAxisEdge());
        marker.setFrameFromCenter(centreX, centreY, centreX + marker.getWidth(), centreY + marker.getHeight());
        boolean crossesEdge = getItemShapeVisible(series, item) && !dataArea.contains(marker);
        Shape clip = crossesEdge ? graphics.getClip() : null;
        if (crossesEdge) {
            graphics.setClip(marker);
        }
        super.drawSecondaryPass(
                graphics, plot, dataset, pass, series, item, xAxis, dataArea, yAxis, crosshairState, entities);
        if (crossesEdge) {
            graphics.setClip(clip);
        }
    }
}
