package capacitylab.api;

import capacitylab.experiment.StudyType;
import capacitylab.experiment.store.ExperimentDirectory;
import capacitylab.platform.AppDirectories;
import java.util.ArrayList;
import java.util.List;

/// Decides in which experiments to look for finished runs that can be copied instead of trained.
final class ReusePolicy {
    private ReusePolicy() {}

    /// Returns the source directories, in order of preference:
    ///
    /// 1. those that `request` names
    /// 2. for a study that only tests networks, the siblings of the output directory
    /// 3. for such a study and for every study in the window's queue, the window's experiments
    ///
    /// @throws capacitylab.error.UserFacingException if a directory that `request` names contains no experiment
    static List<ExperimentDirectory> listSources(
            RunRequest request, RunContext context, AppDirectories appDirectories) {
        if (context instanceof RunContext.SlurmTask) {
            return List.of();
        }
        var sources = new ArrayList<>(request.getReuseDirectories().stream()
                .map(ExperimentDirectory::new)
                .toList());
        sources.forEach(ExperimentDirectory::readExperiment);
        boolean testsTrainedNetworks = request.getExperiment()
                .study()
                .filter(StudyType::testsTrainedNetworks)
                .isPresent();
        if (testsTrainedNetworks) {
            sources.addAll(ExperimentDirectory.listIn(
                    request.getDirectory().path().toAbsolutePath().normalize().resolveSibling("")));
        }
        if (testsTrainedNetworks || (context instanceof RunContext.Window window && window.isQueuedStudy())) {
            sources.addAll(ExperimentDirectory.listInAppDirectories(appDirectories));
        }
        return sources.stream().distinct().toList();
    }
}
