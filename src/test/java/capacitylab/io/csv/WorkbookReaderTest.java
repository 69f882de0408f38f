package capacitylab.io.csv;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// Tests reading workbooks that were written by pandas, openpyxl and XlsxWriter.
class WorkbookReaderTest {
    private static final Path WORKBOOK_DIRECTORY = Path.of("src/test/resources/workbooks");

    @Test
    void cellsKeepTheirPositionsAndFullPrecision() {
        assertThat(DelimitedTextFile.read(WORKBOOK_DIRECTORY.resolve("pandas.xlsx"))
                        .rows())
                .containsExactly(
                        new DelimitedTextFile.Row(1, List.of("", "cat", "café", "7")),
                        new DelimitedTextFile.Row(2, List.of("cat", "0", "0.1", "0.0000001")),
                        new DelimitedTextFile.Row(3, List.of("café", "0.1", "0")),
                        new DelimitedTextFile.Row(4, List.of("7", "0.0000001", "12345678901", "0")));
    }

    @Test
    void errorListsMultipleWorksheets() {
        assertThatThrownBy(() -> DelimitedTextFile.read(WORKBOOK_DIRECTORY.resolve("worksheets.xlsx")))
                .hasMessageContaining("2 worksheets with values (Notes, Ratings)");
    }

    @Test
    void rowsComeFromVisibleMatchingWorksheets() {
        List<DelimitedTextFile.DataRow> dataRows = DelimitedTextFile.readDataRows(
                WORKBOOK_DIRECTORY.resolve("worksheets.xlsx"), List.of("Word", "Value"), "a table");
        assertThat(dataRows).extracting(dataRow -> dataRow.getText("Word")).containsExactly("sum", "rounded", "date");
        assertThat(dataRows.get(0).getDouble("Value")).isEqualTo(2.5);
        assertThat(dataRows.get(1).getDouble("Value")).isEqualTo(0.123456);
        assertThatThrownBy(() -> dataRows.get(2).getDouble("Value")).hasMessageContainingAll("row 6", "2024-05-01");
    }

    @Test
    void csvLinesInOneColumnAreSplit() {
        assertThat(DelimitedTextFile.read(WORKBOOK_DIRECTORY.resolve("one-column.xlsx"))
                        .rows())
                .containsExactly(
                        new DelimitedTextFile.Row(1, List.of("Word", "Value")),
                        new DelimitedTextFile.Row(3, List.of("a, b", "0.5")));
    }

    @Test
    void formulaWithoutResultIsNotAnEmptyCell() {
        assertThat(DelimitedTextFile.read(WORKBOOK_DIRECTORY.resolve("uncalculated.xlsx"))
                        .rows())
                .containsExactly(new DelimitedTextFile.Row(1, List.of("1", "=A1*2")));
    }

    @Test
    void truncatedWorkbookIsRejected(@TempDir Path directory) throws IOException {
        Path file = Files.write(
                directory.resolve("truncated.XLSX"),
                Arrays.copyOf(Files.readAllBytes(WORKBOOK_DIRECTORY.resolve("pandas.xlsx")), 2000));
        assertThatThrownBy(() -> DelimitedTextFile.read(file)).hasMessageContaining("is damaged");
    }

    @Test
    void uncompressedSizeIsLimited() {
        assertThatThrownBy(() -> WorkbookReader.readWorksheets(WORKBOOK_DIRECTORY.resolve("pandas.xlsx"), 10_000))
                .hasMessageContaining("when uncompressed");
    }
}
