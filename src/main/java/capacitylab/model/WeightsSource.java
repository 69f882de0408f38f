package capacitylab.model;

import capacitylab.network.NetworkDefinition;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Optional;

/// The values of an experiment's `weights` field: [#OBJECTS], an [ImagenetWeights#getSource] or a path.
public final class WeightsSource {
    /// Selects the experiment's network, pre-trained locally on built-in objects that no other run uses.
    public static final String OBJECTS = "objects";

    private WeightsSource() {}

    /// Returns the canonical form of a weights name, or a path resolved against `directory` and made absolute.
    public static String resolveSource(String nameOrPath, Path directory) {
        String name = nameOrPath.strip().toLowerCase(Locale.ROOT);
        return ImagenetWeights.findBySource(name).isPresent() || name.equals(OBJECTS)
                ? name
                : directory.resolve(nameOrPath).toAbsolutePath().normalize().toString();
    }

    /// Returns the network that the weights `source` belong to, with the paper's transfer head, or empty if they
    /// are available for any network.
    public static Optional<NetworkDefinition> findNetwork(String source) {
        if (source.equals(OBJECTS)) {
            return Optional.empty();
        }
        return Optional.of(ImagenetWeights.findBySource(source)
                .map(ImagenetWeights::loadNetwork)
                .orElseGet(
                        () -> PretrainedWeights.read(Path.of(source)).network().withTransferHead()));
    }
}
