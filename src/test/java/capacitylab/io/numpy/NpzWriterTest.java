package capacitylab.io.numpy;

import static org.assertj.core.api.Assertions.assertThat;

import capacitylab.task.CancellationToken;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.function.Consumer;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// The expected bytes are those of NumPy's `tobytes`, after a header of format 1.0 that is padded to 128 bytes.
class NpzWriterTest {
    @TempDir
    Path directory;

    private void assertArrayIs(String expectedDictionary, String expectedHex, Consumer<NpzWriter> arrayAdder)
            throws IOException {
        Path file = directory.resolve("arrays.npz");
        try (var writer = new NpzWriter(file)) {
            arrayAdder.accept(writer);
            writer.writeFile(new CancellationToken());
        }
        try (var zip = new ZipFile(file.toFile())) {
            byte[] bytes = zip.getInputStream(zip.getEntry("values.npy")).readAllBytes();
            assertThat(HexFormat.of().formatHex(bytes, 0, 10)).isEqualTo("934e554d505901007600");
            assertThat(new String(bytes, 10, 118, StandardCharsets.US_ASCII))
                    .isEqualTo("%-117s\n".formatted(expectedDictionary));
            assertThat(HexFormat.of().formatHex(bytes, 128, bytes.length)).isEqualTo(expectedHex);
        }
    }

    @Test
    void floatsAreAppendedInOrder() throws IOException {
        assertArrayIs("{'descr': '<f4', 'fortran_order': False, 'shape': (2, 1,), }", "0000803f000000c0", writer -> {
            NpzWriter.FloatArray array = writer.addFloatArray("values", List.of(2, 1));
            array.appendValues(new float[] {1});
            array.appendValues(new float[] {-2});
        });
    }

    @Test
    void stringsArePaddedCodePoints() throws IOException {
        assertArrayIs(
                "{'descr': '<U2', 'fortran_order': False, 'shape': (2,), }",
                "610000000000000008f40100e9000000",
                writer -> writer.addStrings("values", List.of("a", "🐈é")));
    }
}
