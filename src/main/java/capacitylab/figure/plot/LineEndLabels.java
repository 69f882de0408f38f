package capacitylab.figure.plot;

import capacitylab.chart.PlotPanel;
import java.awt.Color;
import java.awt.Font;
import java.awt.Graphics2D;
import java.awt.Shape;
import java.awt.font.FontRenderContext;
import java.awt.geom.Rectangle2D;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jfree.chart.annotations.AbstractXYAnnotation;
import org.jfree.chart.axis.ValueAxis;
import org.jfree.chart.plot.PlotRenderingInfo;
import org.jfree.chart.plot.XYPlot;
import org.jfree.chart.ui.RectangleEdge;
import org.jfree.chart.ui.RectangleInsets;

/// Labels lines in the right margin of a panel, each as near to the height of its line's end as it can be without
/// overlapping another.
@SuppressWarnings("serial") // Charts are never serialised.
public final class LineEndLabels extends AbstractXYAnnotation {
    /// The distance between two baselines, as a multiple of the font size.
    private static final double LINE_HEIGHT = 1.25;

    private static final double GAP = 0.5;

    /// The label of a line that ends at `y`, in the unit of the y-axis.
    public record Label(String text, Color colour, double y) {}

    private final List<Label> labels;
    private final Font font;

    private LineEndLabels(List<Label> labels, Font font) {
        this.labels = labels.stream()
                .sorted(Comparator.comparingDouble(Label::y).reversed())
                .toList();
        this.font = font;
    }

    /// Adds `labels` to `panel`, and widens its right margin for them. Labels beyond the panel's height are omitted.
    public static void addTo(PlotPanel panel, List<Label> labels) {
        Font font = panel.getTheme().getSmallFont();
        RectangleInsets insets = panel.getPlot().getInsets();
        double width = measureWidth(labels.stream().map(Label::text).toList(), font);
        panel.getPlot()
                .setInsets(new RectangleInsets(
                        insets.getTop(), insets.getLeft(), insets.getBottom(), Math.max(insets.getRight(), width)));
        panel.getPlot().addAnnotation(new LineEndLabels(labels, font));
    }

    /// Returns the width of the margin that `texts` need.
    static double measureWidth(List<String> texts, Font font) {
        var context = new FontRenderContext(null, true, true);
        return texts.stream()
                .mapToDouble(text -> font.getStringBounds(text, context).getWidth() + 2 * GAP * font.getSize2D())
                .max()
                .orElse(0);
    }

    /// Returns the positions from `min` to `max` that are at least `spacing` apart, with the least squared distance
    /// from the ascending `targets`. This is isotonic regression, by pooling adjacent violators.
    static double[] spreadPositions(double[] targets, double spacing, double min, double max) {
        record Block(double sum, int count) {}
        var blocks = new ArrayList<Block>();
        for (int i = 0; i < targets.length; i++) {
            var block = new Block(targets[i] - i * spacing, 1);
            while (!blocks.isEmpty() && blocks.getLast().sum / blocks.getLast().count > block.sum / block.count) {
                Block previous = blocks.removeLast();
                block = new Block(previous.sum + block.sum, previous.count + block.count);
            }
            blocks.add(block);
        }
        var positions = new double[targets.length];
        double maxOffset = Math.max(min, max - (targets.length - 1) * spacing);
        int index = 0;
        for (Block block : blocks) {
            for (int i = 0; i < block.count; i++, index++) {
                positions[index] = Math.clamp(block.sum / block.count, min, maxOffset) + index * spacing;
            }
        }
        return positions;
    }

    @Override
    public void draw(
            Graphics2D graphics,
            XYPlot plot,
            Rectangle2D area,
            ValueAxis xAxis,
            ValueAxis yAxis,
            int rendererIndex,
            PlotRenderingInfo info) {
        double spacing = LINE_HEIGHT * font.getSize2D();
        double[] positions = spreadPositions(
                labels.stream()
                        .limit((long) (area.getHeight() / spacing))
                        .mapToDouble(label -> Math.clamp(
                                yAxis.valueToJava2D(label.y, area, RectangleEdge.LEFT), area.getY(), area.getMaxY()))
                        .toArray(),
                spacing,
                area.getY() + spacing / 2,
                area.getMaxY() - spacing / 2);
        // Annotations are clipped to the axes, and the labels are outside them.
        Shape clip = graphics.getClip();
        graphics.setClip(null);
        graphics.setFont(font);
        for (int i = 0; i < positions.length; i++) {
            graphics.setColor(labels.get(i).colour);
            graphics.drawString(labels.get(i).text, (float) (area.getMaxX() + GAP * font.getSize2D()), (float)
                    (positions[i] + 0.35 * font.getSize2D()));
        }
        graphics.setClip(clip);
    }
}
