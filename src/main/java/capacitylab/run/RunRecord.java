package capacitylab.run;

import capacitylab.data.DataSubset;
import capacitylab.data.PerturbationTest;
import capacitylab.error.UserFacingException;
import capacitylab.io.json.JsonChecksum;
import capacitylab.io.json.JsonFiles;
import capacitylab.network.NetworkLabels;
import capacitylab.network.OperationGraph;
import capacitylab.settings.RunSettings;
import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.commons.codec.digest.DigestUtils;

/// The contents of a run's `run.json`.
///
/// @param provenance has more than one element if the run was resumed with another engine, machine or release
/// @param noiseChanges the changes that the user made to σ during training, in order
@JsonIgnoreProperties(JsonChecksum.FIELD)
public record RunRecord(
        int format,
        RunSettings settings,
        DataSubset.Identity data,
        List<RunProvenance> provenance,
        RunStatus status,
        List<NoiseChange> noiseChanges,
        @JsonInclude(JsonInclude.Include.NON_ABSENT) Optional<WeightsIdentity> pretrained,
        @JsonInclude(JsonInclude.Include.NON_ABSENT) Optional<RunOutcome> outcome) {
    /// A change of σ during training.
    ///
    /// @param step the zero-based index of the first step with the new σ
    public record NoiseChange(int step, double epoch, double sigma) {}

    public RunRecord {
        JsonFiles.requireField("settings", settings);
        JsonFiles.requireField("data", data);
        JsonFiles.requireField("status", status);
        provenance = List.copyOf(JsonFiles.requireField("provenance", provenance));
        noiseChanges = List.copyOf(JsonFiles.requireField("noiseChanges", noiseChanges));
    }

    /// Returns the record of a run that has not yet completed a step.
    public static RunRecord createInitial(
            RunSettings settings, DataSubset.Identity data, Optional<WeightsIdentity> weights) {
        return new RunRecord(
                JsonFiles.FORMAT_VERSION,
                settings,
                data,
                List.of(),
                RunStatus.RUNNING,
                List.of(),
                weights,
                Optional.empty());
    }

    public OperationGraph buildGraph() {
        return settings.buildGraph(data.classes());
    }

    public StepCounts computeStepCounts() {
        return StepCounts.compute(settings, data.classes());
    }

    /// Returns the network's name, architecture hash, parameter count and per-layer overrides.
    public String describeNetwork() {
        return NetworkLabels.formatLabel(settings.getNetwork(), buildGraph().countParameters());
    }

    /// Returns the run ID: a hash of the settings, the data and the pre-trained weights that is the same on every
    /// machine.
    public String computeId() {
        return DigestUtils.sha256Hex(JsonFiles.MAPPER.writeValueAsString(settings)
                        + data.sha256()
                        + pretrained.map(WeightsIdentity::sha256).orElse(""))
                .substring(0, 16);
    }

    /// Returns whether σ was never changed during training. Only such runs may be averaged.
    public boolean hasConstantNoise() {
        return noiseChanges.isEmpty();
    }

    public RunRecord withStatus(RunStatus newStatus) {
        return new RunRecord(format, settings, data, provenance, newStatus, noiseChanges, pretrained, outcome);
    }

    public List<RunOutcome.PerturbationResult> getPerturbationResults() {
        return outcome.map(RunOutcome::probes).orElse(List.of());
    }

    /// Returns the elements of `requiredTests` that have no result yet. A diverged run has no pending tests.
    public List<PerturbationTest> findPendingTests(List<PerturbationTest> requiredTests) {
        var pendingTests = new ArrayList<PerturbationTest>(status == RunStatus.DIVERGED ? List.of() : requiredTests);
        getPerturbationResults().forEach(result -> pendingTests.remove(result.probe()));
        return pendingTests;
    }

    /// Returns whether the status is final and none of `requiredTests` is pending.
    public boolean isDone(List<PerturbationTest> requiredTests) {
        return status.isFinal() && findPendingTests(requiredTests).isEmpty();
    }

    /// Checks that `sample` has the hash of this run's data.
    ///
    /// @throws UserFacingException if it does not
    public void requireTrainedOn(DataSubset sample) {
        if (!sample.getIdentity().sha256().equals(data.sha256())) {
            throw new UserFacingException(
                    "The images of " + data.name() + " have changed since that run. Train it again");
        }
    }

    public RunRecord withOutcome(RunOutcome newOutcome) {
        return new RunRecord(
                format, settings, data, provenance, status, noiseChanges, pretrained, Optional.of(newOutcome));
    }

    /// Returns a copy for a run that is starting or resuming, with `currentProvenance` added and no outcome.
    public RunRecord markRunning(RunProvenance currentProvenance) {
        List<RunProvenance> allProvenance = Stream.concat(provenance.stream(), Stream.of(currentProvenance))
                .distinct()
                .toList();
        return new RunRecord(
                format, settings, data, allProvenance, RunStatus.RUNNING, noiseChanges, pretrained, Optional.empty());
    }

    public RunRecord withNoiseChanges(Stream<NoiseChange> changes) {
        return new RunRecord(format, settings, data, provenance, status, changes.toList(), pretrained, outcome);
    }

    /// Returns the σ of the latest step.
    public double getCurrentSigma() {
        return noiseChanges.isEmpty()
                ? settings.getSigma()
                : noiseChanges.getLast().sigma();
    }
}
