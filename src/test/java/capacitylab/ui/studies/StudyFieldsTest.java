package capacitylab.ui.studies;

import static org.assertj.core.api.Assertions.assertThat;

import capacitylab.experiment.Experiment;
import capacitylab.settings.RunSettings;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class StudyFieldsTest {
    @Test
    void equallySpacedPresetValuesAreShownAsRange() {
        assertThat(StudyFields.formatTexts(Experiment.load("noise-sweep")))
                .containsEntry("sigma", "0 to 1.2 by 0.05")
                .containsEntry("seed", "1, 2, 3, 4");
    }

    @Test
    void rangeGivesSameRunsAsTypedList() {
        assertThat(createFields("classroom", Map.of("sigma", "0 to 0.3 by 0.1, 1"))
                        .buildExperiment()
                        .expandRuns())
                .isEqualTo(Experiment.load("classroom")
                        .withAssignment("sigma=0,0.1,0.2,0.3,1")
                        .expandRuns());
    }

    @Test
    void eachInvalidFieldHasItsOwnError() {
        assertThat(createFields("classroom", Map.of("momentum", "0.5, 2", "condition", "", "seed", "1 to 3"))
                        .findErrors())
                .containsOnly(
                        Map.entry("momentum", "Momentum must be from 0 to 0.999, but is 2"),
                        Map.entry("condition", "At least one value is required"));
    }

    @Test
    void networkNameMayContainComma() {
        assertThat(createFields("pretraining-quick", Map.of("network", "classroom + 1,024, classroom"))
                        .buildExperiment()
                        .expandRuns())
                .extracting(run -> run.getNetwork().name())
                .containsOnly("classroom + 1,024", "classroom");
    }

    @Test
    void clearedWeightsAreRemoved() {
        assertThat(createFields("pretraining-quick", Map.of("weights", ""))
                        .buildExperiment()
                        .weights())
                .isEmpty();
    }

    @Test
    void newSigmaKeepsSigmoidSigma() {
        assertThat(createFields("noise-sweep-quick", Map.of("activation", "sigmoid", "sigma", "3"))
                        .buildExperiment()
                        .expandRuns())
                .extracting(RunSettings::getSigma)
                .containsOnly(0.0, 0.05, 0.1, 0.15, 0.2);
    }

    private static StudyFields createFields(String preset, Map<String, String> edits) {
        Experiment base = Experiment.load(preset);
        var texts = new HashMap<>(StudyFields.formatTexts(base));
        texts.putAll(edits);
        return new StudyFields(base, texts, List.of());
    }
}
