package capacitylab.figure.plot;

import capacitylab.chart.FigureTheme;
import java.awt.BasicStroke;
import java.awt.Shape;
import java.awt.geom.Ellipse2D;
import java.awt.geom.Rectangle2D;
import org.jfree.chart.util.ShapeUtils;

/// The dashes and the marker that one value of a plot's style channel has.
enum LinePattern {
    SOLID,
    DASHED,
    DOTTED,
    DASH_DOT,
    LONG_DASH;

    BasicStroke createStroke(FigureTheme theme) {
        var line = (BasicStroke) theme.createLineStroke(this == DASHED, false);
        float width = line.getLineWidth();
        float[] dashes = switch (this) {
            case SOLID, DASHED -> line.getDashArray();
            case DOTTED -> new float[] {width, width};
            case DASH_DOT -> new float[] {4 * width, width, width, width};
            case LONG_DASH -> new float[] {7 * width, 1.5f * width};
        };
        return new BasicStroke(width, line.getEndCap(), line.getLineJoin(), 1, dashes, 0);
    }

    Shape createMarker(FigureTheme theme) {
        float radius = theme.getFontSize() / 4;
        return switch (this) {
            case SOLID -> new Ellipse2D.Double(-radius, -radius, 2 * radius, 2 * radius);
            case DASHED -> new Rectangle2D.Double(-radius, -radius, 2 * radius, 2 * radius);
            case DOTTED -> ShapeUtils.createUpTriangle(1.15f * radius);
            case DASH_DOT -> ShapeUtils.createDiamond(1.3f * radius);
            case LONG_DASH -> ShapeUtils.createDownTriangle(1.15f * radius);
        };
    }
}
