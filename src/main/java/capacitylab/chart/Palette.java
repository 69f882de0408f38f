package capacitylab.chart;

import capacitylab.format.KeywordEnum;
import java.awt.Color;
import java.util.Arrays;
import java.util.List;

/// The colours of a figure's series, and its continuous scale.
@SuppressWarnings("ImmutableEnumChecker") // The lists are unmodifiable.
public enum Palette implements KeywordEnum {
    /// Okabe and Ito's colour-blind-safe shades, starting with the hues of the paper's three conditions.
    STANDARD("Standard (Okabe–Ito)", 0x0072B2, 0x009E73, 0xE69F00, 0xCC79A7, 0xD55E00, 0x56B4E9, 0x7566D9, 0x7F7F7F),
    /// Paul Tol's colour-blind-safe "bright" scheme.
    BRIGHT("Bright (Tol)", 0x4477AA, 0xEE6677, 0x228833, 0xCCBB44, 0x66CCEE, 0xAA3377, 0xBBBBBB),
    /// Paul Tol's colour-blind-safe "muted" scheme.
    MUTED("Muted (Tol)", 0x332288, 0xCC6677, 0x117733, 0xDDCC77, 0x88CCEE, 0x882255, 0x44AA99, 0x999933, 0xAA4499),
    GREYSCALE("Greyscale", 0x000000, 0x707070, 0xB0B0B0, 0x404040, 0x909090, 0xD0D0D0);

    /// Five colours sampled from matplotlib's viridis colour map.
    private static final List<Color> VIRIDIS = toColours(0x440154, 0x3B528B, 0x21918C, 0x5EC962, 0xFDE725);

    private static final List<Color> GREY_SCALE = toColours(0x101010, 0xF0F0F0);

    private final String title;
    private final List<Color> seriesColours;

    Palette(String title, int... rgbValues) {
        this.title = title;
        seriesColours = toColours(rgbValues);
    }

    @Override
    public String getTitle() {
        return title;
    }

    /// Returns the colour of the series at the zero-based `index`. After the last colour, they repeat in darker shades.
    public Color getSeriesColour(int index) {
        return FigureTheme.darkenColour(seriesColours.get(index % seriesColours.size()), index / seriesColours.size());
    }

    /// Returns the colour at `fraction` of the continuous scale, from 0 (dark) to 1 (light). `fraction` is clamped.
    public Color getScaleColour(double fraction) {
        List<Color> stops = this == GREYSCALE ? GREY_SCALE : VIRIDIS;
        double position = Math.clamp(fraction, 0, 1) * (stops.size() - 1);
        int lowerIndex = Math.min((int) position, stops.size() - 2);
        Color lower = stops.get(lowerIndex);
        Color upper = stops.get(lowerIndex + 1);
        double weight = position - lowerIndex;
        return new Color(
                interpolateChannel(lower.getRed(), upper.getRed(), weight),
                interpolateChannel(lower.getGreen(), upper.getGreen(), weight),
                interpolateChannel(lower.getBlue(), upper.getBlue(), weight));
    }

    private static int interpolateChannel(int lower, int upper, double weight) {
        return (int) Math.round(lower + weight * (upper - lower));
    }

    private static List<Color> toColours(int... rgbValues) {
        return Arrays.stream(rgbValues).mapToObj(Color::new).toList();
    }
}
