package capacitylab.chart;

import java.awt.Color;
import java.awt.Font;
import java.awt.Graphics2D;
import java.awt.font.FontRenderContext;
import java.awt.geom.AffineTransform;
import java.text.BreakIterator;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/// Text that is broken into lines. Lengths are in points.
public record WrappedText(List<String> lines, Font font) {
    private static final FontRenderContext FRACTIONAL_METRICS = new FontRenderContext(null, true, true);
    private static final double LINE_HEIGHT_EMS = 1.2;
    private static final double BASELINE_EMS = 0.93;

    /// Breaks `text` between words, or inside a word that is wider than `maxWidth`. Blank text has no lines.
    public static WrappedText wrapText(String text, Font font, double maxWidth) {
        var lines = new ArrayList<String>();
        text.strip().lines().forEach(paragraph -> {
            String remainder = paragraph.replaceAll("\\p{Cntrl}", " ").strip();
            while (!remainder.isEmpty()) {
                int end = findLineEnd(remainder, font, maxWidth);
                lines.add(remainder.substring(0, end).strip());
                remainder = remainder.substring(end).strip();
            }
        });
        return new WrappedText(List.copyOf(lines), font);
    }

    /// Returns `text` on one line, with its end replaced by an ellipsis if it is wider than `maxWidth`.
    public static WrappedText truncateText(String text, Font font, double maxWidth) {
        String line = text.replaceAll("\\p{Cntrl}", " ");
        if (measureWidth(line, font) > maxWidth) {
            BreakIterator characters = BreakIterator.getCharacterInstance(Locale.ROOT);
            line = line.substring(0, Math.max(0, findLastBreak(line, characters, font, maxWidth - font.getSize2D())))
                    + "…";
        }
        return new WrappedText(List.of(line), font);
    }

    /// Returns the advance width of `line`.
    public static double measureWidth(String line, Font font) {
        return font.getStringBounds(line, FRACTIONAL_METRICS).getWidth();
    }

    /// Returns the width of the longest line.
    public double getWidth() {
        return lines.stream()
                .mapToDouble(line -> measureWidth(line, font))
                .max()
                .orElse(0);
    }

    public double getHeight() {
        return lines.size() * LINE_HEIGHT_EMS * font.getSize2D();
    }

    /// Returns this text with at most `maxLineCount` lines, the last of which is truncated to `maxWidth`.
    WrappedText limitLines(int maxLineCount, double maxWidth) {
        if (lines.size() <= maxLineCount) {
            return this;
        }
        var keptLines = new ArrayList<>(lines.subList(0, maxLineCount - 1));
        keptLines.addAll(truncateText(String.join(" ", lines.subList(maxLineCount - 1, lines.size())), font, maxWidth)
                .lines);
        return new WrappedText(keptLines, font);
    }

    /// Returns the position nearest to `centre` at which the centred text lies between `start` and `end`.
    public double clampCentre(double centre, double start, double end) {
        double halfWidth = getWidth() / 2;
        return Math.max(start + halfWidth, Math.min(centre, end - halfWidth));
    }

    /// Draws the lines downwards from `top`.
    ///
    /// @param alignment the fraction of each line that is left of `x`: 0 aligns left, 0.5 centres and 1 aligns
    ///     right
    public void draw(Graphics2D graphics, Color colour, double x, double top, double alignment) {
        graphics.setFont(font);
        graphics.setColor(colour);
        for (int i = 0; i < lines.size(); i++) {
            graphics.drawString(lines.get(i), (float) (x - alignment * measureWidth(lines.get(i), font)), (float)
                    (top + (BASELINE_EMS + i * LINE_HEIGHT_EMS) * font.getSize2D()));
        }
    }

    /// Draws the lines so that they read upwards, with the first at `left`.
    ///
    /// @param alignment the fraction of each line that is below `y`
    public void drawRotated(Graphics2D graphics, Color colour, double left, double y, double alignment) {
        AffineTransform transform = graphics.getTransform();
        graphics.translate(left, y);
        graphics.rotate(-Math.PI / 2);
        draw(graphics, colour, 0, 0, alignment);
        graphics.setTransform(transform);
    }

    private static int findLineEnd(String text, Font font, double maxWidth) {
        int wordEnd = findLastBreak(text, BreakIterator.getLineInstance(Locale.ROOT), font, maxWidth);
        if (wordEnd > 0) {
            return wordEnd;
        }
        int characterEnd = findLastBreak(text, BreakIterator.getCharacterInstance(Locale.ROOT), font, maxWidth);
        return Math.max(characterEnd, text.offsetByCodePoints(0, 1));
    }

    /// Returns the last boundary of `breaks` at which the start of `text` fits in `maxWidth`, or 0 if there is none.
    private static int findLastBreak(String text, BreakIterator breaks, Font font, double maxWidth) {
        breaks.setText(text);
        int lastFit = 0;
        // The tolerance lets text fit in a width that was computed from its own.
        for (int end = breaks.next();
                end != BreakIterator.DONE && measureWidth(text.substring(0, end).strip(), font) <= maxWidth + 0.01;
                end = breaks.next()) {
            lastFit = end;
        }
        return lastFit;
    }
}
