package capacitylab.evaluation;

import java.nio.file.Path;
import java.util.List;

/// A NumPy `.npz` file to write, and the layers whose activations it gets.
///
/// @param layerNumbers hidden layers, numbered from 1; empty for all of them
public record ActivationArchive(Path file, List<Integer> layerNumbers) {
    public ActivationArchive {
        layerNumbers = layerNumbers.stream().sorted().distinct().toList();
    }
}
