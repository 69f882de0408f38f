package capacitylab.experiment;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import capacitylab.error.UserFacingException;
import capacitylab.settings.Settings;
import java.io.File;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/// Checks that no default or misparsed value changes an experiment from what the user specified.
class DefaultsTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            Sigma=0.3                      | relu 0.3, sigmoid 0.0, sigmoid 0.1
            sigmoid-sigma=0.05;sigma=0.3   | relu 0.3, sigmoid 0.05
            sigma=0.3;sigmoidSigma=        | relu 0.3, sigmoid 0.3
            sigma=0.05;activation=sigmoid  | sigmoid 0.05
            activation=sigmoid             | sigmoid 0.0, sigmoid 0.1
            """)
    void sigmaReplacesTheSigmoidLevelsOnlyIfItHasNoOtherTarget(String assignments, String expected) {
        assertThat(Experiment.load("robustness-quick")
                        .withAssignments(List.of(assignments.split(";")))
                        .expandRuns())
                .map(run -> run.getActivation().getKeyword() + " " + run.getSigma())
                .containsOnly(expected.split(", "));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "sigma=0,05",
                "sigma=0,5",
                "sigma=1,5",
                "sigma=0,0,3,0,7",
                "sigma=0, 0,7",
                "sigma=0.3,0,05",
                "sigmoidSigma=0,1",
                "learningRate=0,01",
                "momentum=0,9",
                "decay=0,95",
                "shuffledShare=0,5",
                "blur=1,5",
                "inverseTimeDecay=0,0001"
            })
    void decimalCommaIsRejected(String assignment) {
        assertThatThrownBy(() -> Experiment.load("robustness-quick").withAssignment(assignment))
                .isInstanceOf(UserFacingException.class)
                .hasMessageContaining("decimal comma");
    }

    @ParameterizedTest
    @ValueSource(strings = {"imagesPerClass=5,000", "imagesPerClass=2,500", "decayEvery=1,000"})
    void thousandsSeparatorIsRejected(String assignment) {
        assertThatThrownBy(() -> Experiment.load("classroom").withAssignment(assignment))
                .hasMessageContaining("thousands separator");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            sigma          | 0,0.05  | 0, 0.05
            sigma          | 0, 5    | 0, 5
            sigma          | 0,1.0   | 0, 1.0
            sigma          | 0,1,2   | 0, 1, 2
            seed           | 0,5     | 0, 5
            imagesPerClass | 50,200  | 50, 200
            """)
    void unambiguousListIsASweep(String key, String values, String expected) {
        assertThat(Experiment.load("classroom")
                        .withAssignment(key + "=" + values)
                        .formatSetting(Settings.getByKey(key)))
                .isEqualTo(expected);
    }

    @ParameterizedTest
    @ValueSource(strings = {"small-alexnet", "small-inception", "densenet-121", "mobilenet"})
    void paperScalePresetUsesCifar(String preset) {
        assertThat(Experiment.load(preset).data()).isEqualTo("cifar10");
    }

    @Test
    void presetChangeDoesNotAffectExperimentFile(@TempDir Path directory) throws Exception {
        Files.writeString(
                Files.createDirectories(directory.resolve("presets/experiments"))
                        .resolve("classroom.json"),
                "{\"settings\": {\"epochs\": 7}}");
        Files.writeString(
                Files.createDirectories(directory.resolve("presets/networks")).resolve("classroom.json"),
                "{\"name\": \"retuned\", \"layers\": []}");
        String file = Files.writeString(directory.resolve("mine.json"), "{}").toString();
        var classPath = new ArrayList<>(List.of(directory.toUri().toURL()));
        for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
            classPath.add(Path.of(entry).toUri().toURL());
        }
        try (var loader = new URLClassLoader(classPath.toArray(URL[]::new), ClassLoader.getPlatformClassLoader())) {
            var loadMethod = loader.loadClass(Experiment.class.getName()).getMethod("load", String.class);
            assertThat(loadMethod.invoke(null, "classroom").toString()).contains("epochs=[7]");
            assertThat(loadMethod.invoke(null, file).toString())
                    .isEqualTo(Experiment.load(file).toString());
        }
    }
}
