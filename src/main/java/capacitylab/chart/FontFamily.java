package capacitylab.chart;

import capacitylab.format.KeywordEnum;
import java.awt.Font;
import java.awt.FontFormatException;
import java.awt.GraphicsEnvironment;
import java.io.IOException;
import java.io.InputStream;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import javax.swing.text.StyleContext;

/// The bundled typefaces, which make a figure look the same on every machine. They have the metrics of Arial and Times
/// New Roman, and cover Latin, Greek and Cyrillic.
public enum FontFamily implements KeywordEnum {
    SANS("Liberation Sans", "Sans serif (like Arial)", "Arial, Helvetica, sans-serif"),
    SERIF("Liberation Serif", "Serif (like Times)", "Times New Roman, Times, serif");

    private static final Map<String, Font> FONTS_BY_RESOURCE = new ConcurrentHashMap<>();

    private final String familyName;
    private final String title;
    private final String cssFallbacks;

    FontFamily(String familyName, String title, String cssFallbacks) {
        this.familyName = familyName;
        this.title = title;
        this.cssFallbacks = cssFallbacks;
    }

    @Override
    public String getTitle() {
        return title;
    }

    /// Returns the value of an SVG's `font-family`, for viewers that lack the bundled font.
    String toCssFamilies() {
        return familyName + ", " + cssFallbacks;
    }

    /// Returns a font of `size` points. It takes the characters that it lacks, such as Chinese, from the system's
    /// fonts.
    Font createFont(boolean isBold, float size) {
        loadFont(isBold);
        // StyleContext is the JDK's only public way to add fallback fonts to a physical font.
        synchronized (FontFamily.class) {
            return StyleContext.getDefaultStyleContext()
                    .getFont(familyName, isBold ? Font.BOLD : Font.PLAIN, 1)
                    .deriveFont(size);
        }
    }

    /// Returns the bundled font, without fallback fonts. The first call registers it.
    Font loadFont(boolean isBold) {
        return FONTS_BY_RESOURCE.computeIfAbsent(getResourceName(isBold), resourceName -> {
            try (InputStream in = openFontFile(isBold)) {
                Font font = Font.createFont(Font.TRUETYPE_FONT, in);
                GraphicsEnvironment.getLocalGraphicsEnvironment().registerFont(font);
                return font;
            } catch (IOException | FontFormatException e) {
                throw new IllegalStateException("Cannot load the bundled font " + resourceName, e);
            }
        });
    }

    /// Opens the bundled TrueType file. The caller closes the stream.
    InputStream openFontFile(boolean isBold) {
        String resourceName = getResourceName(isBold);
        return Objects.requireNonNull(FontFamily.class.getResourceAsStream(resourceName), resourceName);
    }

    private String getResourceName(boolean isBold) {
        return "/liberation/" + familyName.replace(" ", "") + (isBold ? "-Bold" : "-Regular") + ".ttf";
    }
}
