package capacitylab.ui.studies;

import capacitylab.data.DataSet;
import capacitylab.data.repository.DataSetRepository;
import capacitylab.error.UserFacingException;
import capacitylab.experiment.Experiment;
import capacitylab.experiment.ExperimentDataSets;
import capacitylab.experiment.execution.ResourceEstimate;
import capacitylab.experiment.store.ExperimentDirectory;
import capacitylab.experiment.store.ExperimentSnapshot;
import capacitylab.settings.Settings;
import java.util.Map;
import java.util.Optional;

/// Validates the study form and estimates its resources. It reads files, so it must not run on the JavaFX thread.
///
/// @param dataSet the open data set; empty while it is loading or missing
/// @param dataStatus the reason why `dataSet` is empty
/// @param selectedStudy the directory of the study that the form may extend
record StudyValidator(
        DataSetRepository repository,
        Optional<DataSet> dataSet,
        String dataStatus,
        Optional<ExperimentDirectory> selectedStudy) {
    /// The selected study with the values that the form adds to it, and with the class count of its data.
    ///
    /// @param addedResources what the added values need
    record Extension(Experiment experiment, ResourceEstimate addedResources, boolean addsValues) {}

    /// The result of a validation.
    ///
    /// @param estimate present if the study can start
    /// @param extension present if the form includes all runs of the selected study
    /// @param fieldErrors an error message for each invalid field, by key
    /// @param error the reason why the study cannot start; empty if it can
    record Result(
            Optional<ExperimentSnapshot> emptySnapshot,
            Optional<ResourceEstimate> estimate,
            Optional<Extension> extension,
            Map<String, String> fieldErrors,
            String error) {
        static Result createIncomplete(Optional<ExperimentSnapshot> emptySnapshot, String error) {
            return new Result(emptySnapshot, Optional.empty(), Optional.empty(), Map.of(), error);
        }

        private static Result createInvalid(Map<String, String> fieldErrors) {
            return new Result(
                    Optional.empty(),
                    Optional.empty(),
                    Optional.empty(),
                    fieldErrors,
                    "Correct the marked "
                            + (fieldErrors.size() == 1 ? "setting: " : "settings: ")
                            + String.join(
                                    ", ",
                                    fieldErrors.keySet().stream()
                                            .map(key -> Settings.getByKey(key).getLabel())
                                            .toList()));
        }
    }

    Result validateFields(StudyFields fields) {
        Map<String, String> fieldErrors = fields.findErrors();
        if (!fieldErrors.isEmpty()) {
            return Result.createInvalid(fieldErrors);
        }
        try {
            return estimateResources(fields.buildExperiment());
        } catch (UserFacingException e) {
            String error = UserFacingException.describeError(e);
            Map<String, String> attributedErrors = fields.attributeError(error);
            return attributedErrors.isEmpty()
                    ? Result.createIncomplete(Optional.empty(), error)
                    : Result.createInvalid(attributedErrors);
        }
    }

    private Result estimateResources(Experiment experiment) {
        var emptySnapshot = Optional.of(ExperimentSnapshot.createEmpty(experiment));
        if (dataSet.isEmpty()) {
            return Result.createIncomplete(emptySnapshot, dataStatus);
        }
        ExperimentDataSets dataSets = ExperimentDataSets.open(experiment, repository, dataSet::orElseThrow);
        ResourceEstimate estimate = ResourceEstimate.compute(experiment, dataSets);
        Optional<Extension> extension = findExtension(experiment.withDataSets(dataSets), dataSets, estimate);
        ResourceEstimate.requireDiskSpace(
                extension.map(Extension::addedResources).orElse(estimate).diskBytes(),
                extension
                        .flatMap(_ -> selectedStudy)
                        .map(ExperimentDirectory::path)
                        .orElse(repository.directories().getStudiesDirectory()));
        return new Result(emptySnapshot, Optional.of(estimate), extension, Map.of(), "");
    }

    private Optional<Extension> findExtension(
            Experiment candidate, ExperimentDataSets dataSets, ResourceEstimate estimate) {
        try {
            return selectedStudy
                    .map(ExperimentDirectory::readExperiment)
                    .filter(stored -> canExtend(stored, candidate))
                    .map(stored -> new Extension(
                            candidate,
                            estimate.subtract(ResourceEstimate.computeUnchecked(stored, dataSets)),
                            !stored.withDataSets(dataSets).includesRunsOf(candidate)));
        } catch (UserFacingException _) {
            // An unreadable study cannot be extended, and its row shows the error.
            return Optional.empty();
        }
    }

    private static boolean canExtend(Experiment stored, Experiment candidate) {
        return candidate.name().equals(stored.name())
                && candidate.data().equals(stored.data())
                && candidate.weights().equals(stored.weights())
                && candidate.listDiets().containsAll(stored.listDiets())
                && candidate
                        .parseOptions()
                        .get(Settings.TOLERANCE)
                        .equals(stored.parseOptions().get(Settings.TOLERANCE))
                && candidate.includesRunsOf(stored);
    }
}
