package capacitylab.analysis.rsa;

import capacitylab.io.file.AtomicFiles;
import capacitylab.rsa.Rdm;
import capacitylab.rsa.io.ArrayFileValue;
import capacitylab.rsa.io.ExternalModel;
import io.jhdf.HdfFile;
import io.jhdf.WritableHdfFile;
import io.jhdf.api.WritableGroup;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.commons.lang3.StringUtils;

/// Writes RDMs as the HDF5 file that `rsatoolbox.rdm.load_rdm` opens.
public final class RsatoolboxWriter {
    private RsatoolboxWriter() {}

    /// Writes `rdms`, with their names as the descriptor `descriptorName`.
    public static void writeRdms(Path file, List<Rdm> rdms, String descriptorName) {
        writeFile(
                file,
                rdms,
                Map.of(descriptorName, rdms.stream().map(Rdm::getName).toList()),
                "unknown");
    }

    /// Writes the RDM of each layer of each network's first seed, with the descriptors `network` and `layer`.
    public static void writeLayers(Path file, LayerwiseRsaResult rsaResult) {
        var rdms = new ArrayList<Rdm>();
        var networkNames = new ArrayList<String>();
        for (LayerScores layerScores : rsaResult.networkScores()) {
            layerScores.layers().stream()
                    .flatMap(layerRdm -> layerRdm.rdm().stream())
                    .forEach(rdm -> {
                        rdms.add(rdm);
                        networkNames.add(layerScores.name());
                    });
        }
        writeFile(
                file,
                rdms,
                Map.of(
                        "network",
                        networkNames,
                        "layer",
                        rdms.stream().map(Rdm::getName).toList()),
                rsaResult.listExternalModels().stream().allMatch(ExternalModel::hasActivations)
                        ? rsaResult.config().metric().getKeyword()
                        : "unknown");
    }

    /// Returns whether the layer RDMs of `rsaResult` are within the size limit of one file.
    public static boolean fitsInFile(LayerwiseRsaResult rsaResult) {
        long rdmCount = rsaResult.networkScores().stream()
                .mapToLong(layerScores -> layerScores.seedScores().size())
                .sum();
        long stimulusCount = rsaResult.config().stimuli().getStimulusCount();
        return rdmCount > 0 && rdmCount * stimulusCount * (stimulusCount - 1) / 2 <= ArrayFileValue.MAX_ELEMENT_COUNT;
    }

    private static void writeFile(Path file, List<Rdm> rdms, Map<String, List<String>> descriptors, String measure) {
        Rdm firstRdm = rdms.getFirst();
        new ArrayFileValue.SizeLimit()
                .reserveElements(
                        List.of(rdms.size(), firstRdm.getStimulusCount() * (firstRdm.getStimulusCount() - 1) / 2));
        AtomicFiles.replace(file, out -> {
            // The library writes only to a path.
            Path temporaryFile = Files.createTempFile("rdms", ".hdf5");
            try {
                try (WritableHdfFile hdf = HdfFile.write(temporaryFile)) {
                    hdf.putDataset(
                            "dissimilarities",
                            rdms.stream().map(Rdm::copyValues).toArray(double[][]::new));
                    hdf.putDataset("dissimilarity_measure", measure);
                    hdf.putGroup("descriptors");
                    writeDescriptors(hdf.putGroup("rdm_descriptors"), descriptors, rdms.size());
                    writeDescriptors(
                            hdf.putGroup("pattern_descriptors"),
                            firstRdm.getStimulusNames().isEmpty()
                                    ? Map.of()
                                    : Map.of("conds", firstRdm.getStimulusNames()),
                            firstRdm.getStimulusCount());
                }
                Files.copy(temporaryFile, out);
            } finally {
                Files.deleteIfExists(temporaryFile);
            }
        });
    }

    private static void writeDescriptors(WritableGroup group, Map<String, List<String>> descriptors, int count) {
        group.putDataset("index", IntStream.range(0, count).toArray());
        new TreeMap<>(descriptors)
                .forEach((name, values) -> group.putDataset(
                        name,
                        values.stream().map(RsatoolboxWriter::convertToAscii).toArray(String[]::new)));
    }

    /// Returns `text` in ASCII, because rsatoolbox fails on any other character in a descriptor. A character
    /// without an ASCII equivalent is written as its code point.
    private static String convertToAscii(String text) {
        return StringUtils.stripAccents(text.replace("σ", "sigma").replace('×', 'x'))
                .codePoints()
                .mapToObj(codePoint -> codePoint < 0x80 ? Character.toString(codePoint) : "U+%04X".formatted(codePoint))
                .collect(Collectors.joining());
    }
}
