package capacitylab.chart;

import capacitylab.error.UserFacingException;
import java.awt.Color;
import java.awt.Graphics2D;
import java.awt.RenderingHints;
import java.awt.geom.Rectangle2D;
import java.awt.image.BufferedImage;
import org.jfree.chart.text.TextUtils;

/// A figure arranged on a page at true size: the title, then the panels with their legend, then the caption. Text keeps
/// its size on a narrow page, where it wraps and the panels use fewer columns. An instance is not thread-safe.
public final class FigureLayout {
    private static final double MARGIN_EMS = 0.4;
    private static final double GAP_EMS = 0.6;

    /// The narrowest page, in multiples of the font size, that has room for a panel and its axes.
    private static final double MIN_WIDTH_EMS = 14;

    static {
        // Otherwise rotated text is drawn as outlines, which cannot be edited in an SVG.
        TextUtils.setUseDrawRotatedStringWorkaround(false);
    }

    private final FigureTheme theme;
    private final GridPanel grid;
    private final WrappedText title;
    private final WrappedText caption;
    private final PageSize pageSize;

    /// Arranges `figure` in `style`.
    ///
    /// @throws UserFacingException if the page is too small for the figure, or an axis range is invalid for it
    public FigureLayout(Figure figure, FigureStyle style) {
        theme = FigureTheme.createPrintTheme(style);
        double em = theme.getFontSize();
        requireLength("width", style.widthMillimetres(), MIN_WIDTH_EMS * em);
        double width = style.widthMillimetres() * PageSize.POINTS_PER_MILLIMETRE - 2 * MARGIN_EMS * em;
        FigureContent content = figure.createContent(theme);
        boolean isLettered = content.isLettered()
                || (style.panelLetters() && content.panels().size() > 1);
        grid = new GridPanel(theme, content, style.legend(), isLettered);
        grid.applyAxisStyles(style.xAxis(), style.yAxis());
        title = WrappedText.wrapText(style.title(), theme.getTitleFont(), width);
        caption = WrappedText.wrapText(
                style.caption() == CaptionMode.ON_FIGURE ? content.caption() : "", theme.getSmallFont(), width);
        double textHeight = 2 * MARGIN_EMS * em + computeSpace(title) + computeSpace(caption);
        style.heightMillimetres()
                .ifPresent(height -> requireLength("height", height, textHeight + grid.computeMinHeight(width)));
        pageSize = new PageSize(
                style.widthMillimetres(),
                style.heightMillimetres().orElseGet(() -> toWholeMillimetres(textHeight + grid.computeHeight(width))),
                style.dpi());
    }

    private FigureLayout(FigureLayout source, PageSize pageSize) {
        theme = source.theme;
        grid = source.grid;
        title = source.title;
        caption = source.caption;
        this.pageSize = pageSize;
    }

    public PageSize getPageSize() {
        return pageSize;
    }

    /// Returns the figure's caption, whether or not it is drawn.
    public String getCaption() {
        return grid.content().caption();
    }

    /// Returns a layout of the same panels on a page of the same width. The height is not validated.
    public FigureLayout resizePage(double heightMillimetres, int dpi) {
        return new FigureLayout(this, new PageSize(pageSize.widthMillimetres(), heightMillimetres, dpi));
    }

    /// Draws the page on a white background. One unit of `graphics` is one point.
    public void draw(Graphics2D graphics) {
        Rectangle2D page = pageSize.getBounds();
        graphics.setRenderingHint(RenderingHints.KEY_ANTIALIASING, RenderingHints.VALUE_ANTIALIAS_ON);
        graphics.setRenderingHint(RenderingHints.KEY_FRACTIONALMETRICS, RenderingHints.VALUE_FRACTIONALMETRICS_ON);
        graphics.setRenderingHint(RenderingHints.KEY_STROKE_CONTROL, RenderingHints.VALUE_STROKE_PURE);
        graphics.setColor(Color.WHITE);
        graphics.fill(page);
        double margin = MARGIN_EMS * theme.getFontSize();
        title.draw(graphics, theme.getTextColour(), page.getCenterX(), margin, 0.5);
        grid.draw(
                graphics,
                new Rectangle2D.Double(
                        margin,
                        margin + computeSpace(title),
                        page.getWidth() - 2 * margin,
                        page.getHeight() - 2 * margin - computeSpace(title) - computeSpace(caption)));
        caption.draw(graphics, theme.getMutedColour(), margin, page.getHeight() - margin - caption.getHeight(), 0);
    }

    /// Renders the page at its resolution.
    ///
    /// @throws UserFacingException if the image would have more than 150 million pixels
    public BufferedImage renderImage() {
        pageSize.requireRenderable();
        var image =
                new BufferedImage(pageSize.getWidthPixels(), pageSize.getHeightPixels(), BufferedImage.TYPE_3BYTE_BGR);
        Graphics2D graphics = image.createGraphics();
        Rectangle2D page = pageSize.getBounds();
        graphics.scale(image.getWidth() / page.getWidth(), image.getHeight() / page.getHeight());
        draw(graphics);
        graphics.dispose();
        return image;
    }

    private double computeSpace(WrappedText text) {
        return text.lines().isEmpty() ? 0 : text.getHeight() + GAP_EMS * theme.getFontSize();
    }

    private static void requireLength(String dimension, double millimetres, double minPoints) {
        if (millimetres < toWholeMillimetres(minPoints)) {
            throw new UserFacingException(
                    "This figure needs a %s of at least %d mm. Increase the %s or reduce the font size"
                            .formatted(dimension, (long) toWholeMillimetres(minPoints), dimension));
        }
    }

    private static double toWholeMillimetres(double points) {
        return Math.ceil(points / PageSize.POINTS_PER_MILLIMETRE);
    }
}
