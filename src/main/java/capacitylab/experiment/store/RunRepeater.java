package capacitylab.experiment.store;

import capacitylab.data.diet.DietDefinition;
import capacitylab.data.repository.DataSetRepository;
import capacitylab.experiment.Experiment;
import capacitylab.io.json.JsonFiles;
import capacitylab.run.RunDirectory;
import capacitylab.settings.RunSettings;
import capacitylab.settings.Settings;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/// Derives the experiment that trains a stored run again.
public final class RunRepeater {
    private RunRepeater() {}

    /// Returns an experiment of the one run in `directory`, with its settings, data, diet and pre-trained weights.
    /// If the data's path does not exist, as for a run from an archive, an imported data set of the same name
    /// replaces it.
    ///
    /// @param directory a run's directory within an experiment's
    /// @throws UserFacingException if that experiment cannot be read
    public static Experiment createExperiment(
            RunDirectory directory, RunSettings settings, DataSetRepository repository) {
        Experiment original =
                new ExperimentDirectory(directory.path().resolve("../..").normalize()).readExperiment();
        String data = Files.exists(Path.of(original.data()))
                ? original.data()
                : repository.listSources().stream()
                        .filter(source ->
                                DataSetRepository.getTitle(source).equals(DataSetRepository.getTitle(original.data())))
                        .findFirst()
                        .orElse(original.data());
        // Only the diets study accepts a diet.
        var experiment = new Experiment(
                JsonFiles.FORMAT_VERSION,
                original.name(),
                settings.findDiet().flatMap(_ -> original.study()),
                data,
                settings.findPretrainedStart().flatMap(_ -> original.weights()),
                Experiment.fromRunSettings(original.name(), data, settings).settings(),
                Optional.empty());
        // A run's settings hold the title of its diet, and the experiment holds the path.
        for (String diet : original.listDiets()) {
            if (settings.findDiet().equals(Optional.of(DietDefinition.getTitle(diet)))) {
                experiment = experiment.withSetting(Settings.DIET, diet);
            }
        }
        return experiment;
    }
}
