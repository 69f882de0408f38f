package capacitylab.cli;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import capacitylab.Fixtures;
import capacitylab.io.json.JsonFiles;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ConsoleWriterTest {
    @ParameterizedTest
    @CsvSource({"UTF-8, σ 3×3 é 😀", "IBM437, σ 3x3 é ?", "windows-1252, sigma 3×3 é ?", "US-ASCII, sigma 3x3 ? ?"})
    void textUsesConsoleEncoding(Charset charset, String expected) {
        var bytes = new ByteArrayOutputStream();
        ConsoleWriter.createForText(bytes, charset).println("σ 3×3 é 😀");
        assertThat(bytes.toString(charset).strip()).isEqualTo(expected);
    }

    @Test
    void jsonRoundTripsThroughAscii() {
        var bytes = new ByteArrayOutputStream();
        ConsoleWriter.createForJson(bytes).println("[\"σ é 😀\"]");
        assertThat(JsonFiles.MAPPER.readTree(bytes.toString(US_ASCII)).get(0).asString())
                .isEqualTo("σ é 😀");
    }

    @Test
    void subprocessUsesConsoleEncoding(@TempDir Path directory) throws IOException {
        Path file = Files.writeString(directory.resolve("mine.json"), "{\"settings\": {\"σé\": 1}}");
        Process process = Fixtures.createCliProcess(
                        directory,
                        List.of("-Dstderr.encoding=windows-1252"),
                        "run",
                        file.toString(),
                        "--out",
                        directory.toString())
                .start();
        assertThat(process.inputReader(Charset.forName("windows-1252")).readAllAsString())
                .contains("'sigmaé' is not a setting");
    }
}
