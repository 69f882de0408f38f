package capacitylab.data.imagedir;

import capacitylab.data.DataSplit;
import capacitylab.error.UserFacingException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/// Maps the paths under a data set's root to classes and splits. [LayoutDetector] populates it.
final class DirectoryLayout {
    /// A path with its class and split.
    ///
    /// @param path an image file, or a directory all of whose files belong to the class
    /// @param split empty if the data set has no explicit test split
    record Source(Path path, String className, Optional<DataSplit> split) {}

    final List<Source> sources = new ArrayList<>();

    /// The reason for each path that is not used.
    final Map<Path, String> rejectionReasons = new LinkedHashMap<>();

    /// Present if the splits were inferred from something other than their names.
    Optional<String> warning = Optional.empty();

    /// Present if the layout is ambiguous or has no classes. `sources` then takes each directory as a class.
    Optional<String> error = Optional.empty();

    void requireValid() {
        if (error.isPresent()) {
            throw new UserFacingException(error.get());
        }
    }
}
