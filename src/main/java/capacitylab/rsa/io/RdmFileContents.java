package capacitylab.rsa.io;

import capacitylab.error.UserFacingException;
import capacitylab.format.TextFormats;
import capacitylab.io.csv.DelimitedTextFile;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CancellationException;
import org.apache.commons.io.FilenameUtils;
import org.apache.commons.io.function.IOSupplier;
import org.apache.commons.lang3.exception.ExceptionUtils;

/// The variables of a file or directory that may contain RDMs.
///
/// @param notes sentences that describe the contents that were skipped
record RdmFileContents(List<RdmVariable> variables, List<String> notes) {
    private static final long MAX_BYTES = 2_000_000_000;

    /// A MAT file of version 7.3 is an HDF5 file after a header of this length.
    private static final int MAT_HEADER_BYTES = 512;

    private static final String HDF5_SIGNATURE = "\u0089HDF";
    static final Set<String> ARRAY_EXTENSIONS = Set.of("mat", "npy", "npz", "h5", "hdf5", "hdf", "json");
    static final Set<String> PICKLE_EXTENSIONS = Set.of("pkl", "pickle", "pt", "pth", "joblib");

    /// Returns the RDM variables of `file`, whose extension determines the format.
    ///
    /// @throws UserFacingException if `file` contains no RDM
    static RdmFileContents readFile(Path file) {
        return translateFailures(file, () -> {
            String extension = getExtension(file);
            if (PICKLE_EXTENSIONS.contains(extension)) {
                throw new UserFacingException(
                        "it is a Python pickle, which is never opened, since that can run code. Save the RDMs as HDF5, npz or CSV");
            }
            return ARRAY_EXTENSIONS.contains(extension) ? readArrays(file) : readTables(file);
        });
    }

    /// Returns the variables of a MAT, NumPy, HDF5 or Meadows JSON file, or an empty map for any other file.
    static Map<String, ArrayFileValue> readValues(Path file) throws IOException {
        if (Files.size(file) > MAX_BYTES) {
            throw new UserFacingException("it is over 2 GB, the limit. Save the RDMs in a separate file");
        }
        return readValues(file, StoredArray.Reducer.NONE);
    }

    /// Returns the variables of `file` as [#readValues(Path)] does, with the numeric arrays passed through `reducer`.
    static Map<String, ArrayFileValue> readValues(Path file, StoredArray.Reducer reducer) throws IOException {
        return switch (getExtension(file)) {
            case "npy" -> NumpyReader.readArrayFile(file, reducer);
            case "npz" -> NumpyReader.readArchive(file, reducer);
            case "h5", "hdf5", "hdf" -> Hdf5Reader.readVariables(file, false, reducer);
            case "json" -> MeadowsJsonReader.readVariables(file);
            case "mat" -> readMat(file, reducer);
            default -> Map.of();
        };
    }

    /// Returns the result of `reader`, and converts any failure to a [UserFacingException] that names `file`. The catch
    /// clauses are broad because the format libraries throw many exception types for corrupt input.
    static <T> T translateFailures(Path file, IOSupplier<T> reader) {
        try {
            return reader.get();
        } catch (UserFacingException e) {
            if (String.valueOf(e.getMessage()).contains(file.toString())) {
                throw e;
            }
            String message = file + ": " + e.getMessage();
            throw e instanceof AmbiguousLayoutException
                    ? new AmbiguousLayoutException(message)
                    : new UserFacingException(message, e);
        } catch (CancellationException e) {
            throw e;
        } catch (FileSystemException e) {
            throw UserFacingException.fromIoError("read " + file, e);
        } catch (IOException | RuntimeException | OutOfMemoryError | StackOverflowError e) {
            throw new UserFacingException(
                    ExceptionUtils.indexOfType(e, OutOfMemoryError.class) >= 0
                            ? "%s needs more than the %s of memory that this program has. Save the RDMs in a separate file, or as condensed vectors"
                                    .formatted(
                                            file,
                                            TextFormats.formatBytes(
                                                    Runtime.getRuntime().maxMemory()))
                            : file + " is damaged or truncated, or its format does not match its extension",
                    e);
        }
    }

    static String getExtension(Path file) {
        return FilenameUtils.getExtension(file.toString()).toLowerCase(Locale.ROOT);
    }

    private static Map<String, ArrayFileValue> readMat(Path file, StoredArray.Reducer reducer) throws IOException {
        byte[] header;
        try (InputStream in = Files.newInputStream(file)) {
            header = in.readNBytes(MAT_HEADER_BYTES + HDF5_SIGNATURE.length());
        }
        if (new String(header, StandardCharsets.ISO_8859_1).startsWith(HDF5_SIGNATURE, MAT_HEADER_BYTES)) {
            return Hdf5Reader.readVariables(file, true, reducer);
        }
        return Mat4Reader.matchesHeader(header)
                ? Mat4Reader.readVariables(file)
                : Mat5Reader.readVariables(file, reducer);
    }

    private static RdmFileContents readArrays(Path file) throws IOException {
        Map<String, ArrayFileValue> values = readValues(file);
        List<RdmVariable> variables = VariableFinder.findVariables(values, FilenameUtils.getBaseName(file.toString()));
        var notes = new ArrayList<String>();
        values.forEach((name, value) -> {
            if (value instanceof ArrayFileValue.Unreadable unreadable && !name.isEmpty()) {
                notes.add("'%s' is %s, which is not read.".formatted(name, unreadable.kind())
                        + (variables.isEmpty() ? " " + unreadable.remedy() + "." : ""));
            }
        });
        if (variables.isEmpty()) {
            throw new UserFacingException(file
                    + " contains no RDM: it has no square matrix, and no vector with one value for each pair of stimuli"
                    + (notes.isEmpty() ? "" : ". " + notes.getFirst()));
        }
        return new RdmFileContents(variables, notes);
    }

    private static RdmFileContents readTables(Path file) {
        List<DelimitedTextFile> worksheets = DelimitedTextFile.readAllTables(file);
        var variables = new ArrayList<RdmVariable>();
        var notes = new ArrayList<String>();
        for (DelimitedTextFile worksheet : worksheets) {
            String name = worksheets.size() == 1 ? FilenameUtils.getBaseName(file.toString()) : worksheet.name();
            CellGrid grid = CellGrid.extractFromSheet(worksheet);
            if (grid.rows().isEmpty()) {
                notes.add("The worksheet '" + name + "' has no numbers, and is skipped.");
            } else {
                variables.addAll(LongFormatTable.detectInGrid(grid)
                        .map(table -> table.listVariables(name))
                        .orElseGet(() -> List.of(new RdmVariable(
                                name,
                                Set.of(),
                                RdmVariable.Evidence.SQUARE,
                                context -> WideFormatTable.readStack(grid, name, context)))));
            }
        }
        if (variables.isEmpty()) {
            throw new UserFacingException("it has no numbers");
        }
        return new RdmFileContents(variables, notes);
    }
}
