package capacitylab.format;

import capacitylab.error.UserFacingException;
import java.math.BigDecimal;
import java.math.MathContext;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;

/// Formats and parses numbers independently of the locale.
public final class TextFormats {
    private TextFormats() {}

    /// Returns the shortest exact decimal form of `value`, such as 0.7, 2 or 0.00001.
    public static String formatNumber(double value) {
        boolean usePlainNotation = Math.abs(value) < 1e15;
        return usePlainNotation
                ? BigDecimal.valueOf(value).stripTrailingZeros().toPlainString()
                : Double.toString(value);
    }

    /// Returns `value` rounded to exactly `decimalCount` decimal places.
    public static String formatFixed(double value, int decimalCount) {
        return String.format(Locale.ROOT, "%." + decimalCount + "f", value);
    }

    /// Returns `value` with commas as thousands separators.
    public static String formatCount(long value) {
        return String.format(Locale.ROOT, "%,d", value);
    }

    /// Returns `fraction` as a percentage with one decimal place, such as "91.7 %".
    public static String formatPercent(double fraction) {
        // Round first, so that 0.9165 is 91.7 % here when it is 0.917 in a table.
        return formatFixed(100 * Double.parseDouble(formatFixed(fraction, 3)), 1) + " %";
    }

    /// Returns the duration in at most two units, such as "45 s", "3 min 20 s" or "2 h 5 min".
    public static String formatDuration(double seconds) {
        long totalSeconds = Math.round(seconds);
        if (totalSeconds < 60) {
            return totalSeconds + " s";
        }
        return totalSeconds < 3600
                ? totalSeconds / 60 + " min " + totalSeconds % 60 + " s"
                : totalSeconds / 3600 + " h " + totalSeconds % 3600 / 60 + " min";
    }

    /// Returns `value` with the singular or plural of `noun`, such as "1 run" or "2,000 runs".
    public static String formatQuantity(long value, String noun) {
        return formatCount(value) + " " + noun + (value == 1 ? "" : "s");
    }

    /// Rounds `value` to `digitCount` significant digits.
    public static double roundToSignificantDigits(double value, int digitCount) {
        return BigDecimal.valueOf(value).round(new MathContext(digitCount)).doubleValue();
    }

    /// Returns the duration to about two significant digits, in seconds, minutes, hours or days.
    public static String formatApproximateDuration(double seconds) {
        if (seconds < 90) {
            return Math.max(1, Math.round(seconds)) + " s";
        }
        if (seconds < 90 * 60) {
            return Math.round(seconds / 60) + " min";
        }
        return seconds < 48 * 3600
                ? formatNumber(roundToSignificantDigits(seconds / 3600, 2)) + " h"
                : formatNumber(roundToSignificantDigits(seconds / 86_400, 2)) + " days";
    }

    /// Returns `byteCount` to two significant digits, in decimal megabytes or gigabytes.
    public static String formatBytes(long byteCount) {
        return byteCount < 1e9
                ? formatNumber(roundToSignificantDigits(byteCount / 1e6, 2)) + " MB"
                : formatNumber(roundToSignificantDigits(byteCount / 1e9, 2)) + " GB";
    }

    /// Returns a UTC timestamp for a file name: it sorts chronologically and has no colon.
    public static String formatTimestamp(Instant instant) {
        return DateTimeFormatter.ofPattern("yyyy-MM-dd'T'HH-mm-ss-SSS'Z'", Locale.ROOT)
                .withZone(ZoneOffset.UTC)
                .format(instant);
    }

    /// Returns `p` to three decimal places, such as "p = 0.042", or "p < 0.001" if it is smaller.
    public static String formatPValue(double p) {
        return p < 0.001 ? "p < 0.001" : "p = " + formatFixed(p, 3);
    }

    /// Parses `inputText` as an integer.
    ///
    /// @param fieldName names the input field in the error message
    public static int parseInteger(String fieldName, String inputText) {
        try {
            return Integer.parseInt(inputText.strip());
        } catch (NumberFormatException e) {
            throw new UserFacingException(fieldName + " must be an integer, but is '" + inputText + "'", e);
        }
    }

    /// Replaces control characters with `?`, so that a file name cannot send escape sequences to the terminal.
    public static String replaceControlCharacters(String text) {
        return text.replaceAll("\\p{Cc}", "?");
    }
}
