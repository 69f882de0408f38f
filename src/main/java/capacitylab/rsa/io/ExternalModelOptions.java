package capacitylab.rsa.io;

import capacitylab.format.KeywordEnum;
import java.util.List;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/// The options for reading the files of external models.
///
/// @param layers the names of the layers to use, separated by commas, in order of depth; blank for all
/// @param readOptions the options for stimulus names and for files of RDMs
public record ExternalModelOptions(Contents contents, String layers, ReadOptions readOptions) {
    /// What a file contains for each layer.
    public enum Contents implements KeywordEnum {
        AUTO,
        ACTIVATIONS,
        RDMS
    }

    List<String> listLayerNames() {
        return Stream.of(StringUtils.stripAll(StringUtils.split(layers.strip(), ',')))
                .distinct()
                .toList();
    }
}
