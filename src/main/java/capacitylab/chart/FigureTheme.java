package capacitylab.chart;

import capacitylab.data.Condition;
import capacitylab.network.Activation;
import java.awt.BasicStroke;
import java.awt.Color;
import java.awt.Font;
import java.awt.Stroke;
import java.util.List;
import java.util.Optional;

/// The colours and fonts of a figure. In the standard palette, conditions keep the paper's hues.
public final class FigureTheme {
    /// The theme of [FigureStyle#DEFAULT].
    public static final FigureTheme PRINT = createPrintTheme(FigureStyle.DEFAULT);

    public static final FigureTheme LIGHT = new FigureTheme(12, false, Optional.empty(), Palette.STANDARD);
    public static final FigureTheme DARK = new FigureTheme(12, true, Optional.empty(), Palette.STANDARD);
    private static final FigureTheme LARGE_LIGHT = new FigureTheme(20, false, Optional.empty(), Palette.STANDARD);
    private static final FigureTheme LARGE_DARK = new FigureTheme(20, true, Optional.empty(), Palette.STANDARD);

    /// The opacity of an interval's band, from 0 to 255.
    public static final int BAND_OPACITY = 0x30;

    private static final int PINK = 0xCC5FA0;
    private static final int TEAL = 0x12999F;
    private static final int INDIGO = 0x7566D9;
    private static final int BROWN = 0xA8763E;
    private static final int SKY_BLUE = 0x56B4E9;

    private final float fontSize;
    private final boolean isDark;
    private final Palette palette;

    /// Empty for the system's font, which the JavaFX canvas can draw.
    private final Optional<FontFamily> fontFamily;

    private FigureTheme(float fontSize, boolean isDark, Optional<FontFamily> fontFamily, Palette palette) {
        this.fontSize = fontSize;
        this.isDark = isDark;
        this.fontFamily = fontFamily;
        this.palette = palette;
    }

    /// Returns the theme for a white page, with the font and palette of `style`.
    public static FigureTheme createPrintTheme(FigureStyle style) {
        return new FigureTheme((float) style.fontSize(), false, Optional.of(style.fontFamily()), style.palette());
    }

    /// Returns the theme for figures on screen.
    ///
    /// @param large whether to use the large font of presentation mode
    public static FigureTheme getScreenTheme(boolean dark, boolean large) {
        return large ? (dark ? LARGE_DARK : LARGE_LIGHT) : dark ? DARK : LIGHT;
    }

    /// Returns the colour of `condition` as 0xRRGGBB.
    public int getConditionRgb(Condition condition) {
        int seriesIndex = switch (condition) {
            case NATURAL -> 0;
            case SHUFFLED_LABELS -> 1;
            case RANDOM_PIXELS -> 2;
        };
        return getSeriesColour(seriesIndex).getRGB() & 0xFFFFFF;
    }

    /// Returns the palette's colour for the series at the zero-based `index`.
    public Color getSeriesColour(int index) {
        if (isDark && (index == 0 || index == 5)) {
            // The two blues are exchanged, since the darker one has too little contrast for the first series.
            return index == 0 ? new Color(SKY_BLUE) : palette.getSeriesColour(0);
        }
        return palette.getSeriesColour(index);
    }

    /// Returns `standardColour` in the standard palette, and otherwise the colour of the series at `index`.
    public Color selectColour(Color standardColour, int index) {
        return palette == Palette.STANDARD ? standardColour : getSeriesColour(index);
    }

    /// Returns the colour at `fraction` of the palette's continuous scale, from 0 (dark) to 1 (light).
    public Color getScaleColour(double fraction) {
        return palette.getScaleColour(fraction);
    }

    /// Returns the colour of `condition`; mostly transparent if `faded`.
    public Color getConditionColour(Condition condition, boolean faded) {
        return new Color((faded ? 0x48 : 0xFF) << 24 | getConditionRgb(condition), true);
    }

    /// Returns the colour of `activation`. In the standard palette, ReLU and the sigmoid have the paper's hues.
    public Color getActivationColour(Activation activation) {
        var standardColour = new Color(
                switch (activation) {
                    case RELU -> PINK;
                    case SIGMOID -> TEAL;
                    case TANH -> INDIGO;
                    case LEAKY_RELU -> BROWN;
                });
        return selectColour(standardColour, List.of(Activation.values()).indexOf(activation));
    }

    /// Darkens `colour` `stepCount` times, to distinguish related lines.
    public static Color darkenColour(Color colour, long stepCount) {
        return stepCount == 0 ? colour : darkenColour(colour.darker(), stepCount - 1);
    }

    /// Returns `colour` with its alpha replaced by `opacity`, from 0 to 255.
    public static Color applyOpacity(Color colour, int opacity) {
        return new Color(opacity << 24 | (colour.getRGB() & 0xFFFFFF), true);
    }

    public Color getTextColour() {
        return new Color(isDark ? 0xE6EDF3 : 0x1F2328);
    }

    /// Returns the colour of axes, captions and reference lines.
    public Color getMutedColour() {
        return new Color(isDark ? 0x9198A1 : 0x59636E);
    }

    public Color getGridColour() {
        return new Color(isDark ? 0x262C36 : 0xE4E7EB);
    }

    /// Returns the font size, to which all other lengths are proportional.
    public float getFontSize() {
        return fontSize;
    }

    /// Returns the font of axis labels and legends.
    public Font getFont() {
        return createFont(false, 0);
    }

    /// Returns the font of tick labels and captions.
    public Font getSmallFont() {
        return createFont(false, -1);
    }

    /// Returns the font of insets and annotations.
    public Font getTinyFont() {
        return createFont(false, -2);
    }

    public Font getBoldFont() {
        return createFont(true, 0);
    }

    /// Returns the font of a figure's title and panel letters.
    Font getTitleFont() {
        return createFont(true, fontSize / 4);
    }

    private Font createFont(boolean isBold, float sizeOffset) {
        float size = Math.max(Math.min(fontSize, FigureStyle.MIN_LEGIBLE_POINTS), fontSize + sizeOffset);
        return fontFamily
                .map(family -> family.createFont(isBold, size))
                .orElseGet(() -> new Font(Font.SANS_SERIF, isBold ? Font.BOLD : Font.PLAIN, Math.round(size)));
    }

    /// Returns the stroke of a data line. Runs with a bottleneck use a dashed one.
    public Stroke createLineStroke(boolean dashed, boolean faded) {
        float width = getFontSize() / (faded ? 9 : 5.5f);
        float[] dashPattern = dashed ? new float[] {getFontSize() / 2, getFontSize() / 3} : null;
        return new BasicStroke(width, BasicStroke.CAP_BUTT, BasicStroke.JOIN_ROUND, 1, dashPattern, 0);
    }

    /// Returns the stroke of axes, grid lines and published results.
    public Stroke createThinStroke() {
        return new BasicStroke(getFontSize() / 14);
    }

    /// Returns the stroke of a reference line, such as the chance level.
    public Stroke createDottedStroke() {
        return new BasicStroke(
                getFontSize() / 10,
                BasicStroke.CAP_BUTT,
                BasicStroke.JOIN_ROUND,
                1,
                new float[] {getFontSize() / 8, getFontSize() / 4},
                0);
    }
}
