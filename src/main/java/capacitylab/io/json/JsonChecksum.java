package capacitylab.io.json;

import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.CRC32C;

/// A checksum in the last field of a JSON object. It covers the preceding text, excluding whitespace, so it is
/// unaffected by a change of line endings.
public final class JsonChecksum {
    public static final String FIELD = "crc32c";

    private static final Pattern LAST_FIELD = Pattern.compile(",\\s*\"" + FIELD + "\"\\s*:\\s*\"([^\"]*)\"\\s*}\\s*");

    private JsonChecksum() {}

    /// Returns `json`, an object with at least one field, with its checksum added.
    public static String addChecksum(String json) {
        int closingBrace = json.lastIndexOf('}');
        String fields = json.substring(0, closingBrace).stripTrailing();
        String lineBreak = json.substring(fields.length(), closingBrace);
        return fields + "," + lineBreak + (lineBreak.isEmpty() ? "" : "  ") + '"' + FIELD + "\":\""
                + computeChecksum(fields) + '"' + lineBreak + "}";
    }

    /// Returns whether `json` matches its checksum. Older files have no checksum, and are treated as intact.
    public static boolean isIntact(String json) {
        int lastComma = json.lastIndexOf(',');
        Matcher field = LAST_FIELD.matcher(json).region(Math.max(0, lastComma), json.length());
        return !field.matches() || field.group(1).equals(computeChecksum(json.substring(0, lastComma)));
    }

    private static String computeChecksum(String text) {
        byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
        int length = 0;
        for (byte value : bytes) {
            if (value != ' ' && value != '\n' && value != '\r' && value != '\t') {
                bytes[length++] = value;
            }
        }
        var checksum = new CRC32C();
        checksum.update(bytes, 0, length);
        return HexFormat.of().toHexDigits((int) checksum.getValue());
    }
}
