package capacitylab.chart;

import capacitylab.error.UserFacingException;
import capacitylab.format.KeywordEnum;
import capacitylab.io.file.AtomicFiles;
import java.awt.geom.Rectangle2D;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.Locale;
import org.apache.commons.io.FilenameUtils;
import org.jfree.svg.MeetOrSlice;
import org.jfree.svg.PreserveAspectRatio;
import org.jfree.svg.SVGGraphics2D;
import org.jfree.svg.SVGUnits;
import org.jfree.svg.ViewBox;

/// The file formats in which a figure can be saved. Each keyword is the format's file extension.
public enum ExportFormat implements KeywordEnum {
    PNG,
    PDF,
    SVG,
    TIFF,
    CSV;

    /// Returns the format that the extension of `file` names, in any letter case.
    ///
    /// @throws UserFacingException if there is no such format
    public static ExportFormat fromFile(Path file) {
        String extension = FilenameUtils.getExtension(file.toString()).toLowerCase(Locale.ROOT);
        return KeywordEnum.parse(
                ExportFormat.class, "The extension of " + file, extension.equals("tif") ? "tiff" : extension);
    }

    /// Returns the file beside `figureFile` to which [CaptionMode#TEXT_FILE] writes the caption.
    public static Path resolveCaptionFile(Path figureFile) {
        return figureFile.resolveSibling(FilenameUtils.getBaseName(figureFile.toString()) + ".caption.txt");
    }

    /// Returns whether this format stores pixels, and so depends on the resolution.
    public boolean isRaster() {
        return this == PNG || this == TIFF;
    }

    /// Writes `figure` to `file` in this format, and its caption to [#resolveCaptionFile] if `style` says so. CSV
    /// ignores `style`.
    ///
    /// @throws UserFacingException if `style` does not fit `figure`, or a file cannot be written
    public void saveFigure(Figure figure, FigureStyle style, Path file) {
        if (this == CSV) {
            figure.toTable().writeCsv(file);
            return;
        }
        var layout = new FigureLayout(figure, style);
        switch (this) {
            case PNG -> AtomicFiles.replace(file, out -> RasterWriter.writePng(figure, style, layout, out));
            case TIFF -> AtomicFiles.replace(file, out -> RasterWriter.writeTiff(layout, out));
            case PDF -> AtomicFiles.replace(file, out -> PdfWriter.writePdf(layout, style, out));
            default -> AtomicFiles.replace(file, renderSvg(layout, style));
        }
        if (style.caption() == CaptionMode.TEXT_FILE) {
            AtomicFiles.replace(resolveCaptionFile(file), layout.getCaption() + "\n");
        }
    }

    /// Writes `figure` to `file` in [FigureStyle#DEFAULT].
    public void saveFigure(Figure figure, Path file) {
        saveFigure(figure, FigureStyle.DEFAULT, file);
    }

    /// Writes `figure` as a PNG that embeds `style` and the metadata of a [FigureWithMetadata].
    public static void writePng(Figure figure, FigureStyle style, OutputStream out) throws IOException {
        RasterWriter.writePng(figure, style, new FigureLayout(figure, style), out);
    }

    private static String renderSvg(FigureLayout layout, FigureStyle style) {
        PageSize size = layout.getPageSize();
        var graphics = new SVGGraphics2D(size.widthMillimetres(), size.heightMillimetres(), SVGUnits.MM);
        graphics.setFontFunction(_ -> style.fontFamily().toCssFamilies());
        layout.draw(graphics);
        Rectangle2D page = size.getBounds();
        var viewBox = new ViewBox(0, 0, page.getWidth(), page.getHeight());
        return "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
                + graphics.getSVGElement(null, true, viewBox, PreserveAspectRatio.XMID_YMID, MeetOrSlice.MEET);
    }
}
