package capacitylab.io.csv;

import capacitylab.error.UserFacingException;
import capacitylab.format.TextFormats;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigDecimal;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.SequencedMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.apache.commons.compress.archivers.zip.ZipFile;
import org.dhatim.fastexcel.reader.Cell;
import org.dhatim.fastexcel.reader.ReadableWorkbook;
import org.dhatim.fastexcel.reader.ReadingOptions;
import org.dhatim.fastexcel.reader.Row;
import org.dhatim.fastexcel.reader.SheetVisibility;
import org.jspecify.annotations.Nullable;

/// Reads the cells of an Excel workbook (Office Open XML) as text, for [DelimitedTextFile].
final class WorkbookReader {
    /// The cell limit. It includes the empty cells to the left of a value, because they are allocated too.
    private static final int MAX_CELL_COUNT = 30_000_000;

    private static final int MAX_ROW_NUMBER = 1 << 20;

    /// Quoted text, escaped characters, colours and locales in a number format.
    private static final Pattern FORMAT_LITERAL = Pattern.compile("\"[^\"]*\"|[\\\\_*].|\\[[^]]*]");

    private static final Pattern DATE_FIELD = Pattern.compile("(?i)[dmyh]");

    private final Path file;
    private long cellCount;

    private WorkbookReader(Path file) {
        this.file = file;
    }

    /// Returns the rows of each visible worksheet that has a value, by worksheet name, in the workbook's order.
    ///
    /// @param maxBytes the limit on the workbook's uncompressed size
    static SequencedMap<String, List<DelimitedTextFile.Row>> readWorksheets(Path file, long maxBytes) {
        try (ZipFile zip = ZipFile.builder().setPath(file).get();
                InputStream in = Files.newInputStream(file)) {
            long uncompressedBytes = Collections.list(zip.getEntries()).stream()
                    .mapToLong(ZipArchiveEntry::getSize)
                    .sum();
            if (uncompressedBytes > maxBytes) {
                throw new UserFacingException(
                        "%s is over %d MB when uncompressed, the limit for a table".formatted(file, maxBytes >> 20));
            }
            try (var workbook = new ReadableWorkbook(in, new ReadingOptions(true, false))) {
                return new WorkbookReader(file).readVisibleWorksheets(workbook);
            }
        } catch (FileSystemException e) {
            throw UserFacingException.fromIoError("read " + file, e);
        } catch (UserFacingException e) {
            throw e;
        } catch (IOException | RuntimeException e) {
            // The library reports malformed XML through many unchecked exception types.
            throw new UserFacingException(
                    file + " is damaged, password-protected or not an xlsx workbook. Save it again as xlsx or CSV", e);
        }
    }

    private SequencedMap<String, List<DelimitedTextFile.Row>> readVisibleWorksheets(ReadableWorkbook workbook)
            throws IOException {
        var worksheets = new LinkedHashMap<String, List<DelimitedTextFile.Row>>();
        for (var worksheet : workbook.getSheets().toList()) {
            if (worksheet.getVisibility() == SheetVisibility.VISIBLE) {
                try (Stream<Row> stream = worksheet.openStream()) {
                    List<DelimitedTextFile.Row> rows = stream.map(this::convertRow)
                            .filter(row -> !row.cells().isEmpty())
                            .toList();
                    if (!rows.isEmpty()) {
                        worksheets.put(worksheet.getName(), rows);
                    }
                }
            }
        }
        return worksheets;
    }

    private DelimitedTextFile.Row convertRow(Row row) {
        cellCount += row.getCellCount();
        if (cellCount > MAX_CELL_COUNT || row.getRowNum() > MAX_ROW_NUMBER) {
            throw new UserFacingException("%s has over %s cells or %s rows, the limits for a workbook"
                    .formatted(file, TextFormats.formatCount(MAX_CELL_COUNT), TextFormats.formatCount(MAX_ROW_NUMBER)));
        }
        var cells = new ArrayList<String>(row.getCellCount());
        row.forEach(cell -> cells.add(formatCell(cell)));
        return DelimitedTextFile.Row.createTrimmed(row.getRowNum(), cells);
    }

    /// Returns the text of `cell`. A number keeps its full precision. The text of a date, or of a formula without
    /// a stored result, never parses as a number.
    private static String formatCell(@Nullable Cell cell) {
        if (cell == null) {
            return "";
        }
        return switch (cell.getValue()) {
            case null -> cell.getFormula() == null ? "" : "=" + cell.getFormula();
            case BigDecimal _
            when isDateFormat(cell.getDataFormatString()) -> cell.asDate().toString();
            case BigDecimal number ->
                BigDecimal.valueOf(number.doubleValue()).stripTrailingZeros().toPlainString();
            default -> cell.getText();
        };
    }

    private static boolean isDateFormat(@Nullable String format) {
        return format != null
                && !format.equalsIgnoreCase("General")
                && DATE_FIELD
                        .matcher(FORMAT_LITERAL.matcher(format).replaceAll(""))
                        .find();
    }
}
