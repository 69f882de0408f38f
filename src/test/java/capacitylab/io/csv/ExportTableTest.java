package capacitylab.io.csv;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ExportTableTest {
    @Test
    void byteOrderMarkIsWrittenOnlyForNonAsciiText(@TempDir Path directory) throws IOException {
        Path file = directory.resolve("table.csv");
        new ExportTable(List.of("along"), List.of(List.of("σ"))).writeCsv(file);
        assertThat(Files.readString(file)).isEqualTo("\uFEFFalong\nσ\n");
        new ExportTable(List.of("along"), List.of(List.of("sigma"))).writeCsv(file);
        assertThat(Files.readString(file)).isEqualTo("along\nsigma\n");
    }

    @Test
    void csvEscapesFormulaPrefixInHeader(@TempDir Path directory) throws IOException {
        Path file = directory.resolve("names.csv");
        new ExportTable(List.of("", "=1+1.png"), List.of(List.of("=1+1.png", -0.5))).writeCsv(file);
        assertThat(Files.readAllLines(file)).containsExactly(",'=1+1.png", "'=1+1.png,-0.5");
    }
}
