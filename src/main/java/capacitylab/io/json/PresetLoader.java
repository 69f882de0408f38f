package capacitylab.io.json;

import capacitylab.error.UserFacingException;
import capacitylab.io.file.BundledResources;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;

/// Loads a JSON value that users specify by preset name or by file path.
///
/// @param kind `network` or `experiment`, which also names its directory under `presets/`
public record PresetLoader<T>(String kind, Class<T> type, List<String> presetNames) {
    /// Returns the preset named `nameOrFile`, or else the contents of that file.
    ///
    /// @param baseDirectory the directory against which a relative path is resolved
    public T load(String nameOrFile, Path baseDirectory) {
        String name = nameOrFile.strip().toLowerCase(Locale.ROOT);
        if (presetNames.contains(name)) {
            return JsonFiles.bindTree(
                    JsonFiles.MAPPER.readTree(BundledResources.readText("presets/" + kind + "s/" + name + ".json")),
                    type);
        }
        Path file = baseDirectory.resolve(nameOrFile);
        if (!Files.isRegularFile(file)) {
            throw new UserFacingException("The %s '%s' is neither a file nor one of the presets %s"
                    .formatted(kind, nameOrFile, String.join(", ", presetNames)));
        }
        return JsonFiles.read(file, type);
    }

    /// Returns the preset named `nameOrFile`, or else the contents of that file relative to the working directory.
    public T load(String nameOrFile) {
        return load(nameOrFile, Path.of(""));
    }
}
