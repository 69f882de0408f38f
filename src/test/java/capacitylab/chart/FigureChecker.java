package capacitylab.chart;

import static org.assertj.core.api.Assertions.assertThat;

import de.rototor.pdfbox.graphics2d.PdfBoxGraphics2D;
import java.awt.Image;
import java.awt.Shape;
import java.awt.font.FontRenderContext;
import java.awt.font.TextLayout;
import java.awt.geom.AffineTransform;
import java.awt.geom.Area;
import java.awt.geom.Rectangle2D;
import java.awt.image.ImageObserver;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.pdfbox.pdmodel.PDDocument;

/// Draws a figure on a graphics that records its text, and finds text that a reader could not read.
public final class FigureChecker {
    private static final FontRenderContext FRACTIONAL_METRICS = new FontRenderContext(null, true, true);
    private static final Pattern FILE_NAME =
            Pattern.compile("\\w\\.(json|csv|png|npy|npz|mat|bin|onnx|safetensors|xlsx|txt|zip)\\b");

    /// A drawn string.
    ///
    /// @param outline the bounds of its glyphs on the page, in points
    public record DrawnText(String text, double fontSize, Shape outline, boolean isClipped) {}

    private FigureChecker() {}

    /// Asserts that `figure` has no problem at 85 mm and at 180 mm, with its caption and panel letters.
    public static void assertLegible(Figure figure) {
        for (double width : new double[] {85, 180}) {
            assertThat(listProblems(figure, FigureStyle.DEFAULT.withWidth(width).withPanelLetters(true)))
                    .as("problems at %s mm", width)
                    .isEmpty();
        }
    }

    /// Describes each string that is under 7 points, is clipped, overlaps another or contains a file name.
    public static List<String> listProblems(Figure figure, FigureStyle style) {
        List<DrawnText> texts = listTexts(figure, style);
        var problems = new ArrayList<String>();
        for (int i = 0; i < texts.size(); i++) {
            DrawnText text = texts.get(i);
            if (text.fontSize < 6.999) {
                problems.add("'" + text.text + "' has " + text.fontSize + " points");
            }
            if (text.isClipped) {
                problems.add("'" + text.text + "' is clipped");
            }
            if (FILE_NAME.matcher(text.text).find()) {
                problems.add("'" + text.text + "' contains a file name");
            }
            for (DrawnText earlierText : texts.subList(0, i)) {
                if (overlap(text.outline, earlierText.outline)) {
                    problems.add("'" + text.text + "' overlaps '" + earlierText.text + "'");
                }
            }
        }
        return problems;
    }

    /// Returns the strings that `figure` draws in `style`, in drawing order.
    public static List<DrawnText> listTexts(Figure figure, FigureStyle style) {
        var layout = new FigureLayout(figure, style);
        Rectangle2D page = layout.getPageSize().getBounds();
        var texts = new ArrayList<DrawnText>();
        try (var document = new PDDocument()) {
            layout.draw(new PdfBoxGraphics2D(document, (float) page.getWidth(), (float) page.getHeight()) {
                @Override
                public void drawString(String text, float x, float y) {
                    Rectangle2D glyphs = new TextLayout(text + " ", getFont(), FRACTIONAL_METRICS).getBounds();
                    glyphs.setRect(x + glyphs.getX(), y + glyphs.getY(), glyphs.getWidth(), glyphs.getHeight());
                    Shape outline = getTransform().createTransformedShape(glyphs);
                    double scale = Math.sqrt(Math.abs(getTransform().getDeterminant()));
                    if (!text.isBlank()) {
                        texts.add(new DrawnText(
                                text,
                                scale * getFont().getSize2D(),
                                outline,
                                !page.contains(outline.getBounds2D())
                                        || (getClip() != null && !getClip().contains(glyphs))));
                    }
                }

                @Override
                public void drawString(String text, int x, int y) {
                    drawString(text, (float) x, (float) y);
                }

                @Override
                public boolean drawImage(Image image, AffineTransform transform, ImageObserver observer) {
                    return true;
                }
            });
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return texts;
    }

    private static boolean overlap(Shape first, Shape second) {
        if (!first.getBounds2D().intersects(second.getBounds2D())) {
            return false;
        }
        var intersection = new Area(first);
        intersection.intersect(new Area(second));
        return !intersection.isEmpty();
    }
}
