package capacitylab.io.csv;

import capacitylab.format.TextFormats;
import capacitylab.io.file.AtomicFiles;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.io.ByteOrderMark;
import tools.jackson.databind.SequenceWriter;
import tools.jackson.dataformat.csv.CsvMapper;
import tools.jackson.dataformat.csv.CsvWriteFeature;

/// A table to export as CSV. A cell is a number or text; a missing number is an empty string.
public record ExportTable(List<String> columns, List<List<Object>> rows) {
    private static final Pattern FORMULA_PREFIX = Pattern.compile("^\\s*[=+\\-@]");

    /// Replaces `file` atomically with the table as CSV.
    public void writeCsv(Path file) {
        AtomicFiles.replace(file, this::writeCsv);
    }

    /// Writes the table as UTF-8. A byte order mark is prepended if any cell has a non-ASCII character, because
    /// Excel otherwise assumes a legacy code page.
    public void writeCsv(OutputStream out) throws IOException {
        if (Stream.concat(columns.stream(), rows.stream().flatMap(List::stream))
                .anyMatch(cell ->
                        !(cell instanceof Number) && cell.toString().chars().anyMatch(character -> character > 127))) {
            out.write(ByteOrderMark.UTF_8.getBytes());
        }
        try (SequenceWriter writer = CsvMapper.builder()
                .enable(CsvWriteFeature.STRICT_CHECK_FOR_QUOTING)
                .build()
                .writer()
                .writeValues(out)) {
            writer.write(columns.stream().map(ExportTable::formatCell).toList());
            for (List<Object> row : rows) {
                writer.write(row.stream().map(ExportTable::formatCell).toList());
            }
        }
    }

    /// Returns the table with tabs between its cells, which a spreadsheet or a word processor can paste.
    public String formatTabSeparated() {
        return Stream.<List<?>>concat(Stream.of(columns), rows.stream())
                .map(row -> row.stream()
                        .map(cell -> TextFormats.replaceControlCharacters(formatCell(cell)))
                        .collect(Collectors.joining("\t", "", "\n")))
                .collect(Collectors.joining());
    }

    /// Formats one cell. Text that starts like a formula is prefixed with an apostrophe, so that a spreadsheet
    /// does not evaluate it.
    private static String formatCell(Object value) {
        return switch (value) {
            case Double number -> TextFormats.formatNumber(number);
            case String text when FORMULA_PREFIX.matcher(text).find() -> "'" + text;
            default -> value.toString();
        };
    }
}
