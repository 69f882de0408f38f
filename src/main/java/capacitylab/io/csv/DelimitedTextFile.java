package capacitylab.io.csv;

import capacitylab.error.UserFacingException;
import capacitylab.format.DecimalParser;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.Charsets;
import org.apache.commons.io.FilenameUtils;
import org.apache.commons.io.input.BOMInputStream;
import org.apache.commons.lang3.StringUtils;
import tools.jackson.core.JacksonException;
import tools.jackson.dataformat.csv.CsvMapper;
import tools.jackson.dataformat.csv.CsvReadFeature;
import tools.jackson.dataformat.csv.CsvSchema;

/// A table saved from a spreadsheet, without its empty rows: a text file with any common separator, or one worksheet
/// of an xlsx workbook.
///
/// @param name the worksheet's name; empty for a text file
public record DelimitedTextFile(Path file, String name, List<Row> rows) {
    private static final long MAX_FILE_BYTES = 500 << 20;
    private static final int SAMPLE_LINE_COUNT = 50;

    /// Candidate separators in order of priority. The comma is last, because it may be a decimal separator.
    private static final String SEPARATORS = "\t;|,";

    private static final Pattern GROUPED_DIGITS = Pattern.compile("[1-9]\\d{0,2}([.,'’\\h]\\d{3})+([.,]00?)?");
    private static final Set<String> WORKBOOK_EXTENSIONS = Set.of("xlsx", "xlsm");
    private static final Set<String> UNSUPPORTED_EXTENSIONS = Set.of("xls", "xlsb", "ods", "numbers");

    /// A non-empty row.
    ///
    /// @param number the one-based row number that a spreadsheet displays
    /// @param cells the stripped cell values, without trailing empty cells
    public record Row(int number, List<String> cells) {
        static Row createTrimmed(int number, List<String> rawCells) {
            var cells = new ArrayList<>(rawCells);
            cells.replaceAll(cell -> StringUtils.strip(cell, " \t\u00A0"));
            while (!cells.isEmpty() && cells.getLast().isEmpty()) {
                cells.removeLast();
            }
            return new Row(number, cells);
        }

        /// Returns the cell at the zero-based index `column`, or an empty string if it is out of range.
        public String getCell(int column) {
            return column >= 0 && column < cells.size() ? cells.get(column) : "";
        }
    }

    /// A row below a header, whose cells are addressed by column name.
    public record DataRow(Row row, Map<String, Integer> columns) {
        /// Returns the cell in `column`, or an empty string if there is no such column.
        public String getText(String column) {
            return row.getCell(columns.getOrDefault(normaliseColumnName(column), -1));
        }

        /// Parses the cell in `column` as a number whose decimal separator is a point or a comma.
        public double getDouble(String column) {
            return DecimalParser.tryParse(getText(column)).orElseThrow(() -> createCellError(column, "a number"));
        }

        /// Parses the cell in `column` as an integer from 0 to 999,999,999, ignoring thousands separators and
        /// an all-zero fractional part.
        public int getInt(String column) {
            String text = getText(column);
            String normalised = GROUPED_DIGITS.matcher(text).matches()
                    ? text.replaceFirst("[.,]00?$", "").replaceAll("\\D", "")
                    : text;
            double value = DecimalParser.tryParse(normalised).orElse(-1);
            if (value < 0 || value >= 1e9 || value != Math.rint(value)) {
                throw createCellError(column, "a non-negative integer");
            }
            return (int) value;
        }

        /// Returns an exception that names the row, `column`, the `expected` kind of value and the actual
        /// value.
        public UserFacingException createCellError(String column, String expected) {
            return new UserFacingException("in row %d, %s must be %s, but is '%s'"
                    .formatted(row.number, column, expected, StringUtils.abbreviate(getText(column), 40)));
        }
    }

    /// Reads a text file, or a workbook's only worksheet that has values.
    ///
    /// @throws UserFacingException if several worksheets have values
    public static DelimitedTextFile read(Path file) {
        List<DelimitedTextFile> sheets = readAllTables(file);
        if (sheets.size() > 1) {
            throw new UserFacingException("%s has %d worksheets with values (%s). Save the one to read as its own file"
                    .formatted(
                            file,
                            sheets.size(),
                            StringUtils.abbreviate(
                                    String.join(
                                            ", ",
                                            sheets.stream()
                                                    .map(DelimitedTextFile::name)
                                                    .toList()),
                                    80)));
        }
        return sheets.getFirst();
    }

    /// Reads the table in a text file, or one table for each visible worksheet that has values. The list is never
    /// empty.
    public static List<DelimitedTextFile> readAllTables(Path file) {
        String extension = FilenameUtils.getExtension(file.toString()).toLowerCase(Locale.ROOT);
        if (UNSUPPORTED_EXTENSIONS.contains(extension)) {
            throw new UserFacingException(file + " is a workbook in ." + extension + " format. Save it as xlsx or CSV");
        }
        try {
            if (Files.size(file) > MAX_FILE_BYTES) {
                throw new UserFacingException(file + " is over 500 MB, the limit for a table");
            }
            return WORKBOOK_EXTENSIONS.contains(extension) ? readWorkbook(file) : List.of(readText(file));
        } catch (IOException e) {
            throw UserFacingException.fromIoError("read " + file, e);
        } catch (JacksonException e) {
            throw new UserFacingException(file + " is not a valid delimited text file: " + e.getOriginalMessage(), e);
        }
    }

    /// Returns the rows that [#readRowsByHeader] finds in every worksheet that has `requiredColumns`. Other
    /// worksheets, such as notes or a pivot table, are ignored.
    public static List<DataRow> readDataRows(Path file, List<String> requiredColumns, String fileDescription) {
        List<DelimitedTextFile> sheets = readAllTables(file);
        List<DelimitedTextFile> matchingSheets = sheets.stream()
                .filter(sheet -> sheet.rows.stream().anyMatch(row -> isHeader(row, requiredColumns)))
                .toList();
        // Without a match, the first sheet reports which column is missing.
        return (matchingSheets.isEmpty() ? sheets : matchingSheets)
                .stream()
                        .flatMap(sheet -> sheet.readRowsByHeader(requiredColumns, fileDescription).stream())
                        .toList();
    }

    private static DelimitedTextFile readText(Path file) throws IOException {
        // XmlStreamReader is not thread-safe: it sorts a shared list of byte order marks, and concurrent calls
        // can lose one.
        try (BOMInputStream in = BOMInputStream.builder()
                .setPath(file)
                .setByteOrderMarks(ByteOrderMark.UTF_8, ByteOrderMark.UTF_16LE, ByteOrderMark.UTF_16BE)
                .get()) {
            return new DelimitedTextFile(
                    file,
                    "",
                    parseRows(new String(
                            in.readAllBytes(), Charsets.toCharset(in.getBOMCharsetName(), StandardCharsets.UTF_8))));
        }
    }

    private static List<DelimitedTextFile> readWorkbook(Path file) {
        List<DelimitedTextFile> sheets = WorkbookReader.readWorksheets(file, MAX_FILE_BYTES).entrySet().stream()
                .map(worksheet ->
                        new DelimitedTextFile(file, worksheet.getKey(), splitSingleColumn(worksheet.getValue())))
                .toList();
        return sheets.isEmpty() ? List.of(new DelimitedTextFile(file, "", List.of())) : sheets;
    }

    /// Splits rows that have only one column. Excel puts each line of a CSV file into column A when the file's
    /// separator is not its locale's.
    private static List<Row> splitSingleColumn(List<Row> rows) {
        if (rows.stream().anyMatch(row -> row.cells.size() > 1 || StringUtils.containsAny(row.getCell(0), "\r\n"))) {
            return rows;
        }
        var text = new StringBuilder();
        int lineNumber = 0;
        for (Row row : rows) {
            text.repeat('\n', Math.max(0, row.number - lineNumber - 1))
                    .append(row.getCell(0))
                    .append('\n');
            lineNumber = row.number;
        }
        return parseRows(text.toString());
    }

    /// Returns the rows below the first row that has all of `requiredColumns`, in any letter case. Titles above
    /// the header, repeated headers and rows with only one value are skipped.
    ///
    /// @param fileDescription the expected kind of file, for errors, such as "a participant's file"
    public List<DataRow> readRowsByHeader(List<String> requiredColumns, String fileDescription) {
        var dataRows = new ArrayList<DataRow>();
        Map<String, Integer> columns = Map.of();
        List<String> requiredKeys = requiredColumns.stream()
                .map(DelimitedTextFile::normaliseColumnName)
                .toList();
        for (Row row : rows) {
            if (isHeader(row, requiredColumns)) {
                columns = indexColumns(row, requiredKeys);
            } else if (!columns.isEmpty()
                    && row.cells.stream().filter(cell -> !cell.isEmpty()).count() > 1) {
                dataRows.add(new DataRow(row, columns));
            }
        }
        if (columns.isEmpty()) {
            List<String> closestHeader = rows.stream()
                    .limit(SAMPLE_LINE_COUNT)
                    .map(DelimitedTextFile::normaliseHeader)
                    .max(Comparator.comparingLong(
                            keys -> requiredKeys.stream().filter(keys::contains).count()))
                    .orElse(List.of());
            List<String> missingColumns = requiredColumns.stream()
                    .filter(name -> !closestHeader.contains(normaliseColumnName(name)))
                    .toList();
            throw new UserFacingException("%s is not %s: it has no column named %s"
                    .formatted(
                            file,
                            fileDescription,
                            missingColumns.isEmpty() ? requiredColumns.getFirst() : missingColumns.getFirst()));
        }
        return dataRows;
    }

    private static boolean isHeader(Row row, List<String> requiredColumns) {
        return row.cells.stream().anyMatch(cell -> cell.equalsIgnoreCase(requiredColumns.getFirst()))
                && normaliseHeader(row)
                        .containsAll(requiredColumns.stream()
                                .map(DelimitedTextFile::normaliseColumnName)
                                .toList());
    }

    private Map<String, Integer> indexColumns(Row header, List<String> requiredKeys) {
        var columns = new HashMap<String, Integer>();
        List<String> keys = normaliseHeader(header);
        for (int i = 0; i < keys.size(); i++) {
            if (columns.putIfAbsent(keys.get(i), i) != null && requiredKeys.contains(keys.get(i))) {
                throw new UserFacingException(
                        file + " has two columns named " + header.getCell(i) + ". Remove one of them");
            }
        }
        return columns;
    }

    private static List<String> normaliseHeader(Row row) {
        return row.cells.stream().map(DelimitedTextFile::normaliseColumnName).toList();
    }

    private static String normaliseColumnName(String column) {
        return StringUtils.replaceChars(column.toLowerCase(Locale.ROOT), " _-.", "");
    }

    private static List<Row> parseRows(String text) {
        List<String> sampleLines = text.lines()
                .filter(line -> !line.isBlank())
                .limit(SAMPLE_LINE_COUNT)
                .toList();
        OptionalInt separator = SEPARATORS
                .chars()
                .filter(candidate -> 2
                                * sampleLines.stream()
                                        .filter(line -> line.indexOf(candidate) >= 0)
                                        .count()
                        >= sampleLines.size())
                .findFirst();
        Iterator<List<String>> lines = separator.isEmpty()
                ? text.lines()
                        .map(line -> List.of(StringUtils.strip(line, "\"")))
                        .iterator()
                : CsvMapper.builder()
                        .enable(CsvReadFeature.WRAP_AS_ARRAY)
                        .build()
                        .readerForListOf(String.class)
                        .with(CsvSchema.emptySchema().withColumnSeparator((char) separator.getAsInt()))
                        .readValues(text);
        var rows = new ArrayList<Row>();
        for (int rowNumber = 1; lines.hasNext(); rowNumber++) {
            Row row = Row.createTrimmed(rowNumber, lines.next());
            if (!row.cells.isEmpty()) {
                rows.add(row);
            }
        }
        return rows;
    }
}
