package capacitylab.chart;

import capacitylab.error.UserFacingException;
import capacitylab.io.csv.ExportTable;
import capacitylab.io.json.JsonFiles;
import com.drew.imaging.png.PngChunk;
import com.drew.imaging.png.PngChunkReader;
import com.drew.imaging.png.PngChunkType;
import com.drew.imaging.png.PngProcessingException;
import com.drew.lang.SequentialByteArrayReader;
import java.io.EOFException;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/// A figure whose PNG embeds a JSON document in a text chunk.
///
/// @param metadata supplies the value to serialise as JSON; it is called each time that a PNG is written
public record FigureWithMetadata(Figure figure, Supplier<?> metadata) implements Figure {
    static final String CHUNK_KEYWORD = "capacity-lab";
    static final String STYLE_CHUNK_KEYWORD = "capacity-lab-style";

    /// The keyword's terminator, the compression flag and method, and an empty language tag and translated keyword.
    private static final String KEYWORD_SUFFIX = "\0".repeat(5);

    private static final long MAX_FILE_BYTES = 500 << 20;

    /// Returns the JSON document that `pngFile` embeds, or empty if it has none.
    ///
    /// @throws UserFacingException if the file is unreadable, over 500 MB or corrupt
    public static Optional<JsonNode> readMetadata(Path pngFile) {
        return readChunk(pngFile, CHUNK_KEYWORD);
    }

    /// Returns the style with which `pngFile` was drawn, or empty if it embeds none.
    ///
    /// @throws UserFacingException if the file is unreadable, over 500 MB or corrupt
    public static Optional<FigureStyle> readStyle(Path pngFile) {
        return readChunk(pngFile, STYLE_CHUNK_KEYWORD)
                .map(json -> JsonFiles.bindTree(pngFile.toString(), json, FigureStyle.class));
    }

    private static Optional<JsonNode> readChunk(Path pngFile, String keyword) {
        String prefix = keyword + KEYWORD_SUFFIX;
        try {
            if (Files.size(pngFile) > MAX_FILE_BYTES) {
                throw new UserFacingException(pngFile + " is over 500 MB, the limit for a figure");
            }
            for (PngChunk chunk : new PngChunkReader()
                    .extract(new SequentialByteArrayReader(Files.readAllBytes(pngFile)), Set.of(PngChunkType.iTXt))) {
                String text = new String(chunk.getBytes(), StandardCharsets.UTF_8);
                if (text.startsWith(prefix)) {
                    return Optional.of(JsonFiles.MAPPER.readTree(text.substring(prefix.length())));
                }
            }
        } catch (PngProcessingException | EOFException | JacksonException | IllegalArgumentException e) {
            throw new UserFacingException(pngFile + " is damaged, or is not a PNG", e);
        } catch (IOException e) {
            throw UserFacingException.fromIoError("read " + pngFile, e);
        }
        return Optional.empty();
    }

    @Override
    public FigureContent createContent(FigureTheme theme) {
        return figure.createContent(theme);
    }

    @Override
    public ExportTable toTable() {
        return figure.toTable();
    }
}
