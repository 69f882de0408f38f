package capacitylab.experiment;

import capacitylab.data.DataSet;
import capacitylab.data.diet.DietDefinition;
import capacitylab.data.repository.DataSetRepository;
import capacitylab.error.UserFacingException;
import capacitylab.settings.RunSettings;
import capacitylab.settings.Settings;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BinaryOperator;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/// The data sets of an experiment's runs: the experiment's data set or, for a run that has a diet, that diet's.
public final class ExperimentDataSets {
    private final DataSet defaultDataSet;
    private final Map<String, DataSet> dietsByName;

    private ExperimentDataSets(DataSet defaultDataSet, Map<String, DataSet> dietsByName) {
        this.defaultDataSet = defaultDataSet;
        this.dietsByName = dietsByName;
    }

    /// Opens the data sets of `experiment`.
    ///
    /// @param repository opens the diets that are files
    /// @param data opens the data set that `experiment` names; it is not called if all diets are files
    public static ExperimentDataSets open(Experiment experiment, DataSetRepository repository, Supplier<DataSet> data) {
        List<String> sources = experiment.listDiets();
        Optional<DataSet> baseDataSet = sources.isEmpty() || sources.stream().anyMatch(DietDefinition::isBuiltIn)
                ? Optional.of(data.get())
                : Optional.empty();
        var dietsByName = new LinkedHashMap<String, DataSet>();
        sources.forEach(source -> dietsByName.put(
                DietDefinition.getTitle(source),
                DietDefinition.isBuiltIn(source)
                        ? DietDefinition.applyBuiltInDiet(source, baseDataSet.orElseThrow())
                        : repository.openDiet(Path.of(source))));
        if (dietsByName.size() < sources.size()) {
            throw new UserFacingException(
                    "Two diets have the same name, so their results would be indistinguishable. Rename one");
        }
        if (dietsByName.values().stream()
                        .map(diet -> diet.getClassNames().size())
                        .distinct()
                        .count()
                > 1) {
            throw new UserFacingException(
                    "The diets differ in their number of categories, so they would not train the same network. Use a diet and its control");
        }
        return new ExperimentDataSets(
                dietsByName.isEmpty()
                        ? baseDataSet.orElseThrow()
                        : dietsByName.firstEntry().getValue(),
                dietsByName);
    }

    /// Wraps the data set of an experiment without diets.
    public static ExperimentDataSets of(DataSet data) {
        return new ExperimentDataSets(data, Map.of());
    }

    /// Returns the data set that `run` trains on, with only its selected classes.
    ///
    /// @throws UserFacingException if the data set lacks a selected class
    public DataSet getDataSet(RunSettings run) {
        return run.get(Settings.CLASSES)
                .applyTo(run.findDiet()
                        .map(name -> Objects.requireNonNull(dietsByName.get(name), name))
                        .orElse(defaultDataSet));
    }

    /// Returns, for each distinct result of [#getDataSet], the run of `experiment` with the most images per class.
    public static List<RunSettings> selectLargestRuns(Experiment experiment) {
        return List.copyOf(experiment.expandRuns().stream()
                .collect(Collectors.toMap(
                        run -> List.of(run.findDiet(), run.get(Settings.CLASSES)),
                        run -> run,
                        BinaryOperator.maxBy(Comparator.comparingInt(RunSettings::getImagesPerClass)),
                        LinkedHashMap::new))
                .values());
    }

    /// Returns the data set of each diet or, if there are no diets, the experiment's data set.
    public List<DataSet> listDataSets() {
        return dietsByName.isEmpty() ? List.of(defaultDataSet) : List.copyOf(dietsByName.values());
    }
}
