package capacitylab.rsa;

import java.util.List;

/// The number, names and ordering of the stimuli of an RDM or an image set.
///
/// @param sourceName the name of that RDM or image set in messages
/// @param names `count` names, or an empty list
/// @param hasOrder false if the source has no single stimulus order, so that only the names identify the stimuli
public record StimulusList(String sourceName, int count, List<String> names, boolean hasOrder) {
    public StimulusList {
        names = List.copyOf(names);
    }
}
