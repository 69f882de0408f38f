package capacitylab.chart;

import capacitylab.format.KeywordEnum;

/// The destination of a figure's caption.
public enum CaptionMode implements KeywordEnum {
    ON_FIGURE("On the figure"),
    OFF("Off"),
    TEXT_FILE("In a text file");

    private final String title;

    CaptionMode(String title) {
        this.title = title;
    }

    @Override
    public String getTitle() {
        return title;
    }
}
