package capacitylab.chart;

import capacitylab.io.json.JsonFiles;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Map;
import javax.imageio.IIOImage;
import javax.imageio.ImageIO;
import javax.imageio.ImageTypeSpecifier;
import javax.imageio.ImageWriteParam;
import javax.imageio.ImageWriter;
import javax.imageio.metadata.IIOMetadata;
import javax.imageio.metadata.IIOMetadataNode;
import javax.imageio.plugins.tiff.BaselineTIFFTagSet;
import javax.imageio.plugins.tiff.TIFFDirectory;
import javax.imageio.plugins.tiff.TIFFField;
import javax.imageio.plugins.tiff.TIFFTag;
import javax.imageio.plugins.tiff.TIFFTagSet;
import javax.imageio.stream.MemoryCacheImageOutputStream;
import org.apache.commons.lang3.stream.Streams;

/// Writes a figure as a PNG or a TIFF that records its resolution.
final class RasterWriter {
    private static final String PNG_METADATA = "javax_imageio_png_1.0";
    private static final String TIFF_METADATA = "javax_imageio_tiff_image_1.0";

    private RasterWriter() {}

    /// Writes `layout` as a PNG, with `style` and any metadata of `figure` in text chunks.
    static void writePng(Figure figure, FigureStyle style, FigureLayout layout, OutputStream out) throws IOException {
        BufferedImage image = layout.renderImage();
        String pixelsPerMetre = String.valueOf(Math.round(1000 * style.dpi() / PageSize.MILLIMETRES_PER_INCH));
        var root = new IIOMetadataNode(PNG_METADATA);
        root.appendChild(createNode(
                "pHYs",
                Map.of(
                        "pixelsPerUnitXAxis",
                        pixelsPerMetre,
                        "pixelsPerUnitYAxis",
                        pixelsPerMetre,
                        "unitSpecifier",
                        "meter")));
        var textChunks = new IIOMetadataNode("iTXt");
        if (figure instanceof FigureWithMetadata figureWithMetadata) {
            textChunks.appendChild(createTextEntry(
                    FigureWithMetadata.CHUNK_KEYWORD,
                    figureWithMetadata.metadata().get()));
        }
        textChunks.appendChild(createTextEntry(FigureWithMetadata.STYLE_CHUNK_KEYWORD, style));
        root.appendChild(textChunks);
        ImageWriter writer = findWriter("png", PNG_METADATA);
        IIOMetadata metadata = writer.getDefaultImageMetadata(new ImageTypeSpecifier(image), null);
        metadata.mergeTree(PNG_METADATA, root);
        writeImage(writer, new IIOImage(image, null, metadata), writer.getDefaultWriteParam(), out);
    }

    /// Writes `layout` as an RGB TIFF with LZW compression.
    static void writeTiff(FigureLayout layout, OutputStream out) throws IOException {
        BaselineTIFFTagSet tags = BaselineTIFFTagSet.getInstance();
        var directory = new TIFFDirectory(new TIFFTagSet[] {tags}, null);
        for (int tag : new int[] {BaselineTIFFTagSet.TAG_X_RESOLUTION, BaselineTIFFTagSet.TAG_Y_RESOLUTION}) {
            directory.addTIFFField(new TIFFField(tags.getTag(tag), TIFFTag.TIFF_RATIONAL, 1, new long[][] {
                {layout.getPageSize().dpi(), 1}
            }));
        }
        directory.addTIFFField(new TIFFField(
                tags.getTag(BaselineTIFFTagSet.TAG_RESOLUTION_UNIT), BaselineTIFFTagSet.RESOLUTION_UNIT_INCH));
        ImageWriter writer = findWriter("tiff", TIFF_METADATA);
        ImageWriteParam parameters = writer.getDefaultWriteParam();
        parameters.setCompressionMode(ImageWriteParam.MODE_EXPLICIT);
        parameters.setCompressionType("LZW");
        writeImage(writer, new IIOImage(layout.renderImage(), null, directory.getAsMetadata()), parameters, out);
    }

    /// Returns the JDK's writer, which is the one that understands `metadataFormat`.
    private static ImageWriter findWriter(String formatName, String metadataFormat) {
        return Streams.of(ImageIO.getImageWritersByFormatName(formatName))
                .filter(writer ->
                        metadataFormat.equals(writer.getOriginatingProvider().getNativeImageMetadataFormatName()))
                .findFirst()
                .orElseThrow();
    }

    private static void writeImage(ImageWriter writer, IIOImage image, ImageWriteParam parameters, OutputStream out)
            throws IOException {
        try (var stream = new MemoryCacheImageOutputStream(out)) {
            writer.setOutput(stream);
            writer.write(null, image, parameters);
        } finally {
            writer.dispose();
        }
    }

    private static IIOMetadataNode createTextEntry(String keyword, Object value) {
        return createNode(
                "iTXtEntry",
                Map.ofEntries(
                        Map.entry("keyword", keyword),
                        Map.entry("compressionFlag", "FALSE"),
                        Map.entry("compressionMethod", "0"),
                        Map.entry("languageTag", ""),
                        Map.entry("translatedKeyword", ""),
                        Map.entry("text", JsonFiles.MAPPER.writeValueAsString(value))));
    }

    private static IIOMetadataNode createNode(String name, Map<String, String> attributes) {
        var node = new IIOMetadataNode(name);
        attributes.forEach(node::setAttribute);
        return node;
    }
}
