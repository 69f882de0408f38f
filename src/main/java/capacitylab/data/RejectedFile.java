package capacitylab.data;

/// A file that could not be imported.
///
/// @param file the file's path, relative to the data set's directory
public record RejectedFile(String file, String reason) {}
