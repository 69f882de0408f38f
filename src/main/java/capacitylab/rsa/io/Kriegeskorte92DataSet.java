package capacitylab.rsa.io;

import capacitylab.data.download.Downloader;
import capacitylab.platform.AppDirectories;
import capacitylab.task.TaskMonitor;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/// The 92 images of Kriegeskorte et al. (2008) and the inferior temporal (IT) RDMs of their four subjects, from
/// rsatoolbox's demonstration data.
public record Kriegeskorte92DataSet(AppDirectories appDirectories) {
    private static final String BASE_URL =
            "https://raw.githubusercontent.com/rsagroup/rsatoolbox/f1f83cadb7243492a1aae7460466e0f0140b20ac/demos/92imageData/";
    private static final String STIMULI_FILE_NAME = "Kriegeskorte_Neuron2008_supplementalData.mat";
    private static final String BRAIN_RDMS_FILE_NAME = "92_brainRDMs.mat";

    public Path getStimuliPath() {
        return appDirectories.getDataDirectory().resolve("rsa92").resolve(STIMULI_FILE_NAME);
    }

    public Path getBrainRdmsPath() {
        return getStimuliPath().resolveSibling(BRAIN_RDMS_FILE_NAME);
    }

    /// Returns whether both files exist. Their checksums are not verified.
    public boolean isInstalled() {
        return Files.exists(getStimuliPath()) && Files.exists(getBrainRdmsPath());
    }

    /// Downloads both files, and verifies their sizes and checksums.
    ///
    /// @param monitor receives the downloaded fraction, from 0 to 1
    public void downloadFiles(TaskMonitor monitor) {
        new Downloader(
                        System.getenv(),
                        224_663,
                        "1743f90a15e895798a94318649e80e1123a7e5943a1703fa1dd7c31ea5780b7c",
                        monitor.createSubtask(_ -> 0))
                .download(List.of(URI.create(BASE_URL + BRAIN_RDMS_FILE_NAME)), getBrainRdmsPath());
        new Downloader(
                        System.getenv(),
                        3_603_779,
                        "06f21214399a5d43dc264eed19a7f4b8daf11c8622a59eec3e106064ce5e3504",
                        monitor)
                .download(List.of(URI.create(BASE_URL + STIMULI_FILE_NAME)), getStimuliPath());
    }
}
