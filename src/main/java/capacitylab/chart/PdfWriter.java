package capacitylab.chart;

import de.rototor.pdfbox.graphics2d.PdfBoxGraphics2D;
import de.rototor.pdfbox.graphics2d.PdfBoxGraphics2DFontTextDrawer;
import java.awt.Font;
import java.awt.geom.Rectangle2D;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.text.AttributedCharacterIterator;
import java.util.HashMap;
import java.util.Map;
import org.apache.commons.io.output.CloseShieldOutputStream;
import org.apache.pdfbox.pdmodel.PDDocument;
import org.apache.pdfbox.pdmodel.PDPage;
import org.apache.pdfbox.pdmodel.PDPageContentStream;
import org.apache.pdfbox.pdmodel.common.PDRectangle;
import org.apache.pdfbox.pdmodel.font.PDFont;
import org.apache.pdfbox.pdmodel.font.PDType0Font;

/// Writes a figure as a one-page vector PDF with embedded font subsets.
final class PdfWriter {
    private PdfWriter() {}

    static void writePdf(FigureLayout layout, FigureStyle style, OutputStream out) throws IOException {
        Rectangle2D bounds = layout.getPageSize().getBounds();
        var mediaBox = new PDRectangle((float) bounds.getWidth(), (float) bounds.getHeight());
        try (var document = new PDDocument();
                var textDrawer = new BundledFontDrawer(style.fontFamily())) {
            var graphics = new PdfBoxGraphics2D(document, mediaBox);
            graphics.setFontTextDrawer(textDrawer);
            layout.draw(graphics);
            graphics.dispose();
            var page = new PDPage(mediaBox);
            document.addPage(page);
            try (var content = new PDPageContentStream(document, page)) {
                content.drawForm(graphics.getXFormObject());
            }
            document.getDocumentInformation().setCreator("Capacity Lab");
            document.save(CloseShieldOutputStream.wrap(out));
        }
    }

    /// Writes text in the bundled font. A string with a character that the font lacks is drawn as outlines instead.
    private static final class BundledFontDrawer extends PdfBoxGraphics2DFontTextDrawer {
        private final FontFamily family;
        private final Map<Boolean, PDFont> fontsByBoldness = new HashMap<>();

        BundledFontDrawer(FontFamily family) {
            this.family = family;
        }

        @Override
        public boolean canDrawText(AttributedCharacterIterator text, IFontTextDrawerEnv environment) {
            return family.loadFont(environment.getFont().isBold())
                            .canDisplayUpTo(text, text.getBeginIndex(), text.getEndIndex())
                    < 0;
        }

        @Override
        protected PDFont mapFont(Font font, IFontTextDrawerEnv environment) throws IOException {
            PDFont pdfFont = fontsByBoldness.get(font.isBold());
            if (pdfFont == null) {
                try (InputStream in = family.openFontFile(font.isBold())) {
                    pdfFont = PDType0Font.load(environment.getDocument(), in);
                }
                fontsByBoldness.put(font.isBold(), pdfFont);
            }
            return pdfFont;
        }
    }
}
