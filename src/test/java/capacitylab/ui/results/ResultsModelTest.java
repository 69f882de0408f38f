package capacitylab.ui.results;

import static org.assertj.core.api.Assertions.assertThat;

import capacitylab.analysis.query.AnnotationStore;
import capacitylab.analysis.query.Column;
import capacitylab.analysis.query.Columns;
import capacitylab.analysis.query.FakeRunTables;
import capacitylab.analysis.query.RunAnnotation;
import capacitylab.analysis.query.RunArchiveWriter;
import capacitylab.analysis.query.RunCatalog;
import capacitylab.analysis.query.RunFilter;
import capacitylab.analysis.query.RunTable;
import capacitylab.analysis.query.StoredRun;
import capacitylab.experiment.Experiment;
import capacitylab.experiment.store.ExperimentDirectory;
import capacitylab.experiment.store.RunRepeater;
import capacitylab.platform.AppDirectories;
import capacitylab.ui.state.ModelTest;
import capacitylab.ui.state.RunSettingsModel;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ResultsModelTest extends ModelTest {
    @TempDir
    Path directory;

    private ResultsModel model;

    @BeforeEach
    void openStudyOfSixRuns() {
        writeStudy(home.getStudiesDirectory().resolve("20270101-000000"), "seed=1,2,3", "sigma=0,0.5");
        openModel();
    }

    private static Path writeStudy(Path path, String... assignments) {
        return FakeRunTables.writeExperiment(
                path,
                FakeRunTables.createExperiment(assignments).withName("Noise"),
                run -> run.getSeed() / 10.0 + run.getSigma());
    }

    private void openModel() {
        model = new ResultsModel(home, notifications, inputStore);
        waitUntil(model.loaded::get);
    }

    private void restart() {
        model.close();
        reopenInputStore();
        openModel();
    }

    private void waitForRowCount(int rowCount) {
        waitUntil(() -> model.filteredRows.size() == rowCount);
    }

    private void enterFilter(String text, int expectedRowCount) {
        model.searchText.set(text);
        model.submitSearch();
        waitForRowCount(expectedRowCount);
    }

    private static List<String> listTexts(List<RunTable.Row> rows, Column column) {
        return rows.stream().map(row -> row.getCell(column).text()).toList();
    }

    @Test
    void sourcesHaveTheNamesThatUsersKnow() {
        writeStudy(home.getBenchDirectory().resolve("20270102-000000"), "seed=7");
        writeStudy(home.getStudiesDirectory().resolve("20270103-000000"), "seed=8");
        model.refreshRuns();
        waitForRowCount(8);
        assertThat(listTexts(model.filteredRows, Columns.SOURCE)).containsOnly("Bench 1", "Noise", "Noise (2)");
    }

    @Test
    void defaultColumnsHaveTheSettingsThatVary() {
        assertThat(model.columns.visibleColumnsProperty().getValue())
                .filteredOn(column -> column.getRole() == Column.Role.SETTING)
                .extracting(Column::getKey)
                .containsExactly("sigma", "seed");
    }

    @Test
    void columnsAndFiltersSurviveARestart() {
        model.columns.setVisible(Columns.SEED, false);
        model.columns.setVisible(Columns.TEST_LOSS, true);
        enterFilter("sigma>0.2", 3);
        restart();
        assertThat(listTexts(model.filteredRows, Columns.getByKey("sigma"))).containsExactly("0.5", "0.5", "0.5");
        assertThat(model.columns.visibleColumnsProperty().getValue())
                .contains(Columns.TEST_LOSS)
                .doesNotContain(Columns.SEED);
    }

    @Test
    void sortingOrdersTheTableAndLeavesThePlottedRows() {
        List<RunTable.Row> plottedRows = model.plottedRowsProperty().getValue();
        model.sortKeys.set(List.of(new RowSorter.SortKey(Columns.TEST_ACCURACY, false)));
        waitUntil(() -> listTexts(model.sortedRows.get(), Columns.TEST_ACCURACY)
                .equals(List.of("0.8", "0.7", "0.6", "0.3", "0.2", "0.1")));
        assertThat(model.plottedRowsProperty().getValue()).isEqualTo(plottedRows);
    }

    @Test
    void refreshKeepsTheSelection() {
        model.selectRuns(RunFilter.selectRows(model.filteredRows, List.of(RunFilter.parse("seed=2"))));
        writeStudy(home.getBenchDirectory().resolve("new"), "seed=7");
        model.refreshRuns();
        waitForRowCount(7);
        assertThat(listTexts(model.selectedRows, Columns.SEED)).containsExactly("2", "2");
        assertThat(model.plottedRowsProperty().getValue())
                .isEqualTo(model.selectedRows)
                .isSubsetOf(model.filteredRows);
    }

    @Test
    void selectionListsTheSettingsThatDiffer() {
        enterFilter("seed=2", 2);
        assertThat(RunTexts.listDetails(model.filteredRows)).containsExactly(new RunTexts.Detail("Noise σ", "0; 0.5"));
    }

    @Test
    void tagOfSeveralRunsSelectsThemAfterARestart() {
        model.selectRuns(RunFilter.selectRows(model.filteredRows, List.of(RunFilter.parse("seed=3"))));
        model.annotations.addTags("paper, draft");
        model.annotations.removeTag("Draft");
        restart();
        enterFilter("tags=paper", 2);
        assertThat(listTexts(model.filteredRows, Columns.SEED)).containsOnly("3");
        assertThat(listTexts(model.filteredRows, Columns.TAGS)).containsOnly("paper");
    }

    @Test
    void typedTextsAreSavedForTheRunThatWasSelected() {
        List<RunTable.Row> rows = List.copyOf(model.filteredRows);
        model.selectRuns(rows.subList(0, 1));
        model.annotations.name.set("First");
        model.selectRuns(rows.subList(1, 2));
        model.annotations.notes.set("Second");
        restart();
        assertThat(model.filteredRows.subList(0, 2))
                .extracting(RunTable.Row::getAnnotation)
                .containsExactly(RunAnnotation.NONE.withName("First"), RunAnnotation.NONE.withNotes("Second"));
    }

    @Test
    void searchFindsEveryWordInAnyText() {
        model.selectRuns(List.of(model.filteredRows.getLast()));
        model.annotations.notes.set("Looks Unstable");
        model.annotations.saveTexts();
        model.searchText.set("unstable noise");
        waitForRowCount(1);
        assertThat(listTexts(model.filteredRows, Columns.NOTES)).containsExactly("Looks Unstable");
    }

    @Test
    void openingAnExcludedRunClearsTheFilters() {
        StoredRun run = RunFilter.selectRows(model.filteredRows, List.of(RunFilter.parse("seed=1")))
                .getFirst()
                .getRun();
        enterFilter("seed=2", 2);
        model.openRun(run.getDirectory());
        waitForRowCount(6);
        assertThat(listTexts(model.selectedRows, Columns.RUN)).containsExactly(run.getId());
    }

    @Test
    void openedDirectoryStaysUntilItIsClosed() {
        Path study = writeStudy(directory.resolve("cluster"), "seed=9");
        model.openPath(study);
        waitForRowCount(7);
        restart();
        assertThat(listTexts(model.filteredRows, Columns.SOURCE)).contains("cluster");
        model.closePath(model.contents.get().openedPaths().getFirst());
        waitForRowCount(6);
        assertThat(new ExperimentDirectory(study).listRunIds()).hasSize(1);
    }

    @Test
    void openedArchiveAddsItsRunsAndTags() {
        var otherHome = new AppDirectories(directory.resolve("home"));
        Path study = writeStudy(directory.resolve("cluster"), "seed=9");
        new AnnotationStore(otherHome)
                .updateAnnotations(
                        new ExperimentDirectory(study).listRunIds(),
                        (_, annotation) -> annotation.withTags(List.of("shared")));
        RunArchiveWriter.writeArchive(
                directory.resolve("mail.zip"),
                RunCatalog.readPaths(List.of(study), otherHome).rows(),
                true);
        model.openPath(directory.resolve("mail.zip"));
        enterFilter("tags=shared", 1);
        assertThat(listTexts(model.filteredRows, Columns.SOURCE)).containsExactly("mail: cluster");
    }

    @Test
    void damagedAnnotationsAreReportedAndTheRunsStillListed() throws IOException {
        Files.writeString(home.root().resolve("annotations.json"), "{");
        restart();
        assertThat(model.filteredRows).hasSize(6);
        assertThat(model.contents.get().errors()).singleElement().asString().contains("annotations.json");
    }

    @Test
    void runAgainPutsTheSameRunOnTheBench() {
        StoredRun run = model.filteredRows.getFirst().getRun();
        RunSettingsModel settingsModel = createRunSettingsModel();
        Experiment experiment = RunRepeater.createExperiment(
                run.getDirectory(), run.getSummary().getSettings(), data.getRepository());
        settingsModel.loadSettings(experiment);
        assertThat(settingsModel.createExperiment(experiment.data()).expandRuns())
                .containsExactly(run.getSummary().getSettings());
    }
}
