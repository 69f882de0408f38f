package capacitylab.cli;

import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import java.io.Writer;
import java.nio.charset.Charset;
import java.nio.charset.CharsetEncoder;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.function.IntFunction;

/// Writes text in a console's encoding, and substitutes the characters that the encoding lacks.
final class ConsoleWriter extends Writer {
    private static final Map<Character, String> ASCII_SUBSTITUTES = Map.ofEntries(
            Map.entry('σ', "sigma"),
            Map.entry('τ', "tau"),
            Map.entry('ρ', "rho"),
            Map.entry('κ', "kappa"),
            Map.entry('ε', "epsilon"),
            Map.entry('×', "x"),
            Map.entry('÷', "/"),
            Map.entry('−', "-"),
            Map.entry('–', "-"),
            Map.entry('±', "+/-"),
            Map.entry('…', "..."),
            Map.entry('→', "->"),
            Map.entry('²', "^2"),
            Map.entry('≤', "<="),
            Map.entry('≥', ">="));

    private final Writer delegate;
    private final CharsetEncoder encoder;
    private final IntFunction<String> substitution;

    private ConsoleWriter(OutputStream stream, Charset charset, IntFunction<String> substitution) {
        delegate = new OutputStreamWriter(stream, charset);
        encoder = charset.newEncoder();
        this.substitution = substitution;
    }

    /// Returns a writer that spells out symbols such as σ if `charset` lacks them.
    static PrintWriter createForText(OutputStream stream, Charset charset) {
        return new PrintWriter(
                new ConsoleWriter(
                        stream, charset, code -> ASCII_SUBSTITUTES.getOrDefault((char) code, Character.toString(code))),
                true);
    }

    /// Returns a writer that escapes everything outside ASCII, so that the JSON is the same in any encoding.
    static PrintWriter createForJson(OutputStream stream) {
        return new PrintWriter(new ConsoleWriter(stream, StandardCharsets.US_ASCII, "\\u%04x"::formatted), true);
    }

    @Override
    public void write(char[] buffer, int offset, int length) throws IOException {
        for (int index = offset; index < offset + length; index++) {
            char character = buffer[index];
            if (encoder.canEncode(character)) {
                delegate.write(character);
            } else {
                delegate.write(substitution.apply(character));
            }
        }
    }

    @Override
    public void flush() throws IOException {
        delegate.flush();
    }

    @Override
    public void close() throws IOException {
        delegate.close();
    }
}
