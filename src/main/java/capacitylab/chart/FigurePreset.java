package capacitylab.chart;

import capacitylab.format.KeywordEnum;
import java.util.Optional;

/// The page sizes of common destinations, each with a suitable font size and resolution.
public enum FigurePreset implements KeywordEnum {
    SINGLE_COLUMN("Single column", 85, 8, 600),
    DOUBLE_COLUMN("Double column", 180, 8, 600),
    /// A 16:9 slide of 10 inches.
    SLIDE("Slide", 254, 14, 192);

    private static final double SLIDE_HEIGHT_MILLIMETRES = 142.9;

    private final String title;
    private final double widthMillimetres;
    private final double fontSize;
    private final int dpi;

    FigurePreset(String title, double widthMillimetres, double fontSize, int dpi) {
        this.title = title;
        this.widthMillimetres = widthMillimetres;
        this.fontSize = fontSize;
        this.dpi = dpi;
    }

    @Override
    public String getTitle() {
        return title;
    }

    /// Returns `style` with this preset's page, font size and resolution. A caption on the figure is turned off, and
    /// panels are lettered except on a slide.
    public FigureStyle applyTo(FigureStyle style) {
        return style.withWidth(widthMillimetres)
                .withHeight(this == SLIDE ? Optional.of(SLIDE_HEIGHT_MILLIMETRES) : Optional.empty())
                .withDpi(dpi)
                .withFont(style.fontFamily(), fontSize)
                .withPanelLetters(this != SLIDE)
                .withCaption(style.caption() == CaptionMode.ON_FIGURE ? CaptionMode.OFF : style.caption());
    }

    public double getWidthMillimetres() {
        return widthMillimetres;
    }
}
