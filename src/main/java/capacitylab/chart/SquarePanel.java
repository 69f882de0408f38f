package capacitylab.chart;

import java.awt.Graphics2D;
import java.awt.geom.Rectangle2D;
import java.util.function.BiConsumer;

/// A panel without axes, which passes the largest square that fits to `painter`.
public record SquarePanel(String heading, BiConsumer<Graphics2D, Rectangle2D> painter) implements Panel {
    @Override
    public String getHeading() {
        return heading;
    }

    @Override
    public double computeHeight(double width) {
        return width;
    }

    @Override
    public Rectangle2D draw(Graphics2D graphics, Rectangle2D area) {
        double size = Math.min(area.getWidth(), area.getHeight());
        var square = new Rectangle2D.Double(area.getCenterX() - size / 2, area.getY(), size, size);
        painter.accept(graphics, square);
        return square;
    }
}
