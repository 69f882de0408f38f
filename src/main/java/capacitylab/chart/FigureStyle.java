package capacitylab.chart;

import capacitylab.format.Ranges;
import capacitylab.io.json.JsonFiles;
import java.util.Map;
import java.util.Optional;
import tools.jackson.databind.node.ObjectNode;

/// The user's choices for the appearance of a figure. It can be stored as JSON.
///
/// @param heightMillimetres empty for the height that the content needs
/// @param dpi the resolution of raster formats, in dots per inch
/// @param fontSize the size of axis labels and legends, in points. Tick labels and annotations are up to two points
///     smaller, but are not reduced below [#MIN_LEGIBLE_POINTS]
/// @param title empty for no title
/// @param panelLetters whether the panels of a figure that has several are lettered a, b, c
public record FigureStyle(
        double widthMillimetres,
        Optional<Double> heightMillimetres,
        int dpi,
        FontFamily fontFamily,
        double fontSize,
        String title,
        AxisStyle xAxis,
        AxisStyle yAxis,
        Palette palette,
        boolean panelLetters,
        LegendPosition legend,
        CaptionMode caption) {
    /// The smallest text size that journals commonly accept.
    public static final float MIN_LEGIBLE_POINTS = 7;

    /// The style of the figures that commands write: the width of two journal columns, with the caption.
    public static final FigureStyle DEFAULT = new FigureStyle(
            180,
            Optional.empty(),
            300,
            FontFamily.SANS,
            8,
            "",
            AxisStyle.AUTOMATIC,
            AxisStyle.AUTOMATIC,
            Palette.STANDARD,
            false,
            LegendPosition.BELOW,
            CaptionMode.ON_FIGURE);

    public FigureStyle {
        Ranges.requireRange("The width in mm", widthMillimetres, 40, 2000);
        heightMillimetres.ifPresent(height -> Ranges.requireRange("The height in mm", height, 30, 2000));
        Ranges.requireRange("The DPI", dpi, 36, 2400);
        Ranges.requireRange("The font size in points", fontSize, 5, 72);
        AxisStyle.requireShortText("The title", JsonFiles.requireField("title", title));
        JsonFiles.requireField("fontFamily", fontFamily);
        JsonFiles.requireField("xAxis", xAxis);
        JsonFiles.requireField("yAxis", yAxis);
        JsonFiles.requireField("palette", palette);
        JsonFiles.requireField("legend", legend);
        JsonFiles.requireField("caption", caption);
    }

    /// Returns a copy with a different page width.
    public FigureStyle withWidth(double newWidthMillimetres) {
        return copyWith(Map.of("widthMillimetres", newWidthMillimetres));
    }

    /// Returns a copy with a fixed page height, or an automatic one if the argument is empty.
    public FigureStyle withHeight(Optional<Double> newHeightMillimetres) {
        return copyWith(Map.of("heightMillimetres", newHeightMillimetres));
    }

    /// Returns a copy with a different resolution.
    public FigureStyle withDpi(int newDpi) {
        return copyWith(Map.of("dpi", newDpi));
    }

    /// Returns a copy with a different typeface and size in points.
    public FigureStyle withFont(FontFamily newFontFamily, double newFontSize) {
        return copyWith(Map.of("fontFamily", newFontFamily, "fontSize", newFontSize));
    }

    /// Returns a copy with a different title.
    public FigureStyle withTitle(String newTitle) {
        return copyWith(Map.of("title", newTitle));
    }

    /// Returns a copy with different axis labels and limits.
    public FigureStyle withAxes(AxisStyle newXAxis, AxisStyle newYAxis) {
        return copyWith(Map.of("xAxis", newXAxis, "yAxis", newYAxis));
    }

    /// Returns a copy with a different palette.
    public FigureStyle withPalette(Palette newPalette) {
        return copyWith(Map.of("palette", newPalette));
    }

    /// Returns a copy with panel letters on or off.
    public FigureStyle withPanelLetters(boolean newPanelLetters) {
        return copyWith(Map.of("panelLetters", newPanelLetters));
    }

    /// Returns a copy with a different legend position.
    public FigureStyle withLegend(LegendPosition newLegend) {
        return copyWith(Map.of("legend", newLegend));
    }

    /// Returns a copy with a different destination for the caption.
    public FigureStyle withCaption(CaptionMode newCaption) {
        return copyWith(Map.of("caption", newCaption));
    }

    private FigureStyle copyWith(Map<String, Object> valuesByComponent) {
        ObjectNode json = JsonFiles.MAPPER.valueToTree(this);
        valuesByComponent.forEach((name, value) -> json.set(name, JsonFiles.MAPPER.valueToTree(value)));
        return JsonFiles.bindTree(json, FigureStyle.class);
    }
}
