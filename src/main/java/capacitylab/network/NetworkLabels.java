package capacitylab.network;

import capacitylab.format.TextFormats;
import capacitylab.io.json.JsonFiles;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.commons.codec.digest.DigestUtils;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/// Identifies a network in labels, captions and tables. Its name is not sufficient, because an edited preset keeps its
/// name.
public final class NetworkLabels {
    private static final int HASH_LENGTH = 8;

    private NetworkLabels() {}

    /// Returns a hash of everything in `network` except its name, as in `arch-3fa9c2d1`. The prefix stops spreadsheets
    /// from parsing it as a number.
    public static String computeArchitectureHash(NetworkDefinition network) {
        ObjectNode tree = JsonFiles.MAPPER.valueToTree(network);
        tree.remove("name");
        for (JsonNode layer : tree.path("layers")) {
            if (layer.path("overrides").isEmpty()) {
                ((ObjectNode) layer).remove("overrides");
            }
        }
        return "arch-" + DigestUtils.sha256Hex(tree.toString()).substring(0, HASH_LENGTH);
    }

    /// Returns the per-layer overrides, as in `layer 2: σ = 2; layers 3, 5: frozen`, or empty text if there are none.
    /// Layers count from 1.
    public static String describeOverrides(NetworkDefinition network) {
        var layersByOverrides = new LinkedHashMap<String, List<String>>();
        for (int index = 0; index < network.layers().size(); index++) {
            String description = String.join(
                    ", ", network.layers().get(index).getEffectiveOverrides().listLabels());
            if (!description.isEmpty()) {
                layersByOverrides
                        .computeIfAbsent(description, _ -> new ArrayList<>())
                        .add(String.valueOf(index + 1));
            }
        }
        return layersByOverrides.entrySet().stream()
                .map(entry -> (entry.getValue().size() == 1 ? "layer " : "layers ")
                        + String.join(", ", entry.getValue()) + ": " + entry.getKey())
                .collect(Collectors.joining("; "));
    }

    /// Returns the name, hash and overrides, as in `mine (arch-3fa9c2d1; layer 2: σ = 2)`.
    public static String formatLabel(NetworkDefinition network) {
        return formatLabel(network, "");
    }

    /// Returns the label with a parameter count, as in `mine (arch-3fa9c2d1, 156,314 parameters; layer 2: σ = 2)`.
    ///
    /// @param parameterCount of the expanded graph, which also depends on the bottleneck and the class count
    public static String formatLabel(NetworkDefinition network, long parameterCount) {
        return formatLabel(network, ", " + TextFormats.formatQuantity(parameterCount, "parameter"));
    }

    private static String formatLabel(NetworkDefinition network, String parameterCountText) {
        String overrides = describeOverrides(network);
        return network.name() + " (" + computeArchitectureHash(network) + parameterCountText
                + (overrides.isEmpty() ? "" : "; " + overrides) + ")";
    }
}
