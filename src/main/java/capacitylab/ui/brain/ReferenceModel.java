package capacitylab.ui.brain;

import capacitylab.error.UserFacingException;
import capacitylab.figure.RdmHeatMap;
import capacitylab.io.json.JsonFiles;
import capacitylab.platform.AppDirectories;
import capacitylab.rsa.ReferenceRdms;
import capacitylab.rsa.StimulusMatch;
import capacitylab.rsa.StimulusSet;
import capacitylab.rsa.io.Kriegeskorte92DataSet;
import capacitylab.rsa.io.RdmFile;
import capacitylab.rsa.io.RdmSet;
import capacitylab.rsa.io.ReadOptions;
import capacitylab.ui.state.BackgroundExecutor;
import capacitylab.ui.state.CancellableTaskModel;
import capacitylab.ui.state.InputStore;
import capacitylab.ui.state.NotificationModel;
import java.awt.image.BufferedImage;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.Stream;
import javafx.beans.Observable;
import javafx.beans.property.BooleanProperty;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.SimpleBooleanProperty;
import javafx.beans.property.SimpleObjectProperty;
import javafx.beans.property.SimpleStringProperty;
import javafx.beans.property.StringProperty;
import javafx.beans.value.ObservableValue;
import javafx.collections.FXCollections;
import javafx.collections.ObservableList;
import org.jspecify.annotations.Nullable;

/// Holds the stimuli and the reference RDMs that networks are compared with, the options for reading them, and a
/// preview of the result.
final class ReferenceModel {
    private static final int PREVIEW_SIZE = 480;

    /// The result of reading the reference RDMs.
    ///
    /// @param reference empty if there is an `error`
    /// @param heatMap the heat map of the subjects' mean; empty if the RDMs could not be read
    record Preview(
            Optional<ReferenceRdms> reference, List<String> summary, Optional<BufferedImage> heatMap, String error) {
        static final Preview PENDING = new Preview(Optional.empty(), List.of(), Optional.empty(), "");
    }

    /// The inputs that are restored after a restart.
    record StoredInputs(Optional<Path> stimuli, Optional<Path> rdms, ReadOptions options) {
        StoredInputs {
            JsonFiles.requireField("options", options);
        }
    }

    private record DownloadedSet(StimulusSet stimuli, RdmFile rdms) {}

    final ObjectProperty<StimulusSet> stimuli = new SimpleObjectProperty<>(StimulusSet.createBuiltIn());

    /// The selected RDM file; empty for the category model.
    final ObjectProperty<Optional<RdmFile>> file = new SimpleObjectProperty<>(Optional.empty());

    final ObservableList<String> variables = FXCollections.observableArrayList();
    final StringProperty variable = new SimpleStringProperty("");
    final StringProperty axes = new SimpleStringProperty("");
    final StringProperty names = new SimpleStringProperty("");
    final ObjectProperty<ReadOptions.ValueType> values = new SimpleObjectProperty<>(ReadOptions.ValueType.AUTO);
    final ObjectProperty<ReadOptions.HeadingPosition> headings =
            new SimpleObjectProperty<>(ReadOptions.HeadingPosition.AUTO);
    final ObjectProperty<ReadOptions.MatchingMode> matching = new SimpleObjectProperty<>(ReadOptions.MatchingMode.AUTO);
    final ObjectProperty<Preview> preview = new SimpleObjectProperty<>(Preview.PENDING);
    final BooleanProperty isKriegeskorte92Installed = new SimpleBooleanProperty();

    private final NotificationModel notifications;
    private final CancellableTaskModel task;
    private final Kriegeskorte92DataSet kriegeskorte92DataSet;
    private final BackgroundExecutor previewExecutor;
    private final BackgroundExecutor loadExecutor;
    private Optional<Path> stimuliPath = Optional.empty();
    private boolean isRestored;

    ReferenceModel(
            AppDirectories home, NotificationModel notifications, InputStore inputStore, CancellableTaskModel task) {
        this.notifications = notifications;
        this.task = task;
        kriegeskorte92DataSet = new Kriegeskorte92DataSet(home);
        loadExecutor = new BackgroundExecutor(notifications::showError);
        previewExecutor = new BackgroundExecutor(error -> preview.set(
                new Preview(Optional.empty(), List.of(), Optional.empty(), UserFacingException.describeError(error))));
        List<ObservableValue<?>> inputs = List.of(stimuli, file, variable, axes, names, values, headings, matching);
        inputs.forEach(input -> input.subscribe((_, _) -> updatePreview()));
        updatePreview();
        inputStore.bind(
                "similarity.reference",
                StoredInputs.class,
                this::getStoredInputs,
                this::restoreInputs,
                inputs.toArray(Observable[]::new));
        isKriegeskorte92Installed.set(kriegeskorte92DataSet.isInstalled());
        if (!isRestored && isKriegeskorte92Installed.get()) {
            useKriegeskorte92();
        }
    }

    /// Opens `path`, a file of RDMs or a directory of them, in the background with the default read options.
    void openRdms(Path path) {
        openRdms(path, ReadOptions.DEFAULT);
    }

    void openStimuli(Path path) {
        task.startTask(
                _ -> RdmFile.readStimuli(path),
                loadedSet -> setStimuli(Optional.of(path), loadedSet),
                notifications::showError);
    }

    void useBuiltInStimuli() {
        setStimuli(Optional.empty(), StimulusSet.createBuiltIn());
    }

    /// Takes the stimuli from the reference file, for external models whose images are not available.
    void useStimuliWithoutImages() {
        Optional<RdmFile> rdmFile = file.get();
        ReadOptions options = getOptions();
        task.startTask(
                _ -> StimulusSet.createWithoutImages(rdmFile.orElseThrow(
                                () -> new UserFacingException(
                                        "Without images, the stimuli are those of the reference. Choose a file of reference RDMs first"))
                        .readSubjects(options, OptionalInt.empty())
                        .rdms()
                        .getFirst()),
                loadedSet -> setStimuli(Optional.empty(), loadedSet),
                notifications::showError);
    }

    void useCategoryModel() {
        file.set(Optional.empty());
        variables.clear();
        variable.set("");
    }

    /// Selects the 92 stimuli and their RDMs, and downloads them first if necessary.
    void useKriegeskorte92() {
        task.startTask(
                monitor -> {
                    if (!kriegeskorte92DataSet.isInstalled()) {
                        kriegeskorte92DataSet.downloadFiles(monitor);
                    }
                    return new DownloadedSet(
                            RdmFile.readStimuli(kriegeskorte92DataSet.getStimuliPath()),
                            new RdmFile(kriegeskorte92DataSet.getBrainRdmsPath()));
                },
                loadedSet -> {
                    isKriegeskorte92Installed.set(true);
                    setStimuli(Optional.of(kriegeskorte92DataSet.getStimuliPath()), loadedSet.stimuli);
                    setFile(loadedSet.rdms, ReadOptions.DEFAULT);
                },
                notifications::showError);
    }

    private void openRdms(Path path, ReadOptions options) {
        loadExecutor.runLatest(() -> new RdmFile(path), rdmFile -> setFile(rdmFile, options));
    }

    private void setStimuli(Optional<Path> path, StimulusSet loadedSet) {
        stimuliPath = path;
        stimuli.set(loadedSet);
    }

    /// Selects `rdmFile` with `options`. The previous file's options are discarded, since they would silently
    /// change how this one is read.
    private void setFile(RdmFile rdmFile, ReadOptions options) {
        file.set(Optional.empty());
        variables.setAll(rdmFile.listVariableNames());
        if (variables.size() > 1) {
            variables.add(ReadOptions.ALL_VARIABLES);
        }
        variable.set(options.variable()
                .filter(variables::contains)
                .or(() -> variables.stream().filter(name -> name.contains("IT")).findFirst())
                .orElse(variables.getFirst()));
        axes.set(options.axes());
        names.set(options.names().orElse(""));
        values.set(options.values());
        headings.set(options.headings());
        matching.set(options.matching());
        file.set(Optional.of(rdmFile));
    }

    private ReadOptions getOptions() {
        return new ReadOptions(
                convertToOptional(variable.get()),
                axes.get(),
                values.get(),
                headings.get(),
                convertToOptional(names.get()),
                matching.get());
    }

    private StoredInputs getStoredInputs() {
        return new StoredInputs(stimuliPath, file.get().map(RdmFile::getPath), getOptions());
    }

    private void restoreInputs(StoredInputs storedInputs) {
        isRestored = true;
        storedInputs.stimuli.ifPresent(this::openStimuli);
        storedInputs.rdms.ifPresent(path -> openRdms(path, storedInputs.options));
    }

    private void updatePreview() {
        StimulusSet stimulusSet = stimuli.get();
        Optional<RdmFile> rdms = file.get();
        ReadOptions options = getOptions();
        preview.set(Preview.PENDING);
        previewExecutor.runLatest(
                () -> rdms.map(rdmFile -> createPreview(
                                stimulusSet,
                                rdmFile.readSubjects(options, OptionalInt.of(stimulusSet.getStimulusCount()))))
                        .orElseGet(
                                () -> createPreview(
                                        stimulusSet,
                                        stimulusSet.createCategoryModel(),
                                        List.of(
                                                "The category model is 0 within a category and 1 between categories. It is not brain data."))),
                preview::set);
    }

    /// Creates the preview of `rdms`. RDMs that do not match the stimuli are still shown, so that the user can see
    /// why.
    private static Preview createPreview(StimulusSet stimulusSet, RdmSet rdms) {
        var summary = new ArrayList<>(rdms.summary());
        ReferenceRdms reference = rdms.toReference();
        try {
            summary.add(
                    StimulusMatch.matchStimuli(rdms.rdms().getFirst().getStimulusList(), stimulusSet.getStimulusList())
                            .description());
        } catch (UserFacingException e) {
            return new Preview(
                    Optional.empty(),
                    summary,
                    Optional.of(new RdmHeatMap(reference.computeMeanRdm(), List.of()).upscaleImage(PREVIEW_SIZE)),
                    UserFacingException.describeError(e));
        }
        return createPreview(stimulusSet, reference.alignTo(stimulusSet), summary);
    }

    private static Preview createPreview(StimulusSet stimulusSet, ReferenceRdms reference, List<String> summary) {
        return new Preview(
                Optional.of(reference),
                Stream.concat(summary.stream(), stimulusSet.notes().stream()).toList(),
                Optional.of(new RdmHeatMap(reference.computeMeanRdm(), stimulusSet.categories())
                        .upscaleImage(PREVIEW_SIZE)),
                "");
    }

    /// Returns `text`, or empty if it is null or blank.
    static Optional<String> convertToOptional(@Nullable String text) {
        return Optional.ofNullable(text).filter(value -> !value.isBlank());
    }
}
