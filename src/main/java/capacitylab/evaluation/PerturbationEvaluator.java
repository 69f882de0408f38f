package capacitylab.evaluation;

import capacitylab.data.DataSubset;
import capacitylab.data.LabelledImages;
import capacitylab.data.PerturbationTest;
import capacitylab.engine.BatchMetrics;
import capacitylab.engine.ModelState;
import capacitylab.engine.TrainingEngine;
import capacitylab.model.TrainedModel;
import capacitylab.random.RunRandomKeys;
import capacitylab.run.RunDirectory;
import capacitylab.run.RunOutcome;
import capacitylab.run.RunResult;
import capacitylab.settings.RunSettings;
import capacitylab.training.Evaluator;
import java.util.ArrayList;
import java.util.Optional;
import java.util.function.BooleanSupplier;

/// Evaluates a finished run's network on degraded or perturbed images.
public final class PerturbationEvaluator {
    private final RunDirectory runDirectory;
    private final RunSettings settings;
    private final DataSubset sample;
    private final ModelState state;
    private RunResult run;

    /// Loads the finished run in `runDirectory`, which must have been trained on `sample`.
    public PerturbationEvaluator(RunDirectory runDirectory, DataSubset sample) {
        this.runDirectory = runDirectory;
        this.sample = sample;
        state = TrainedModel.read(runDirectory.path()).state();
        run = runDirectory.readSummary().orElseThrow();
        settings = run.getSettings();
        run.record().requireTrainedOn(sample);
    }

    /// Evaluates `test` and adds the result to the run's record. Nothing is saved if `shouldContinue` returns
    /// false.
    public void evaluateAndSave(TrainingEngine engine, PerturbationTest test, BooleanSupplier shouldContinue) {
        evaluatePerturbation(engine, test, shouldContinue).ifPresent(metrics -> {
            var results = new ArrayList<>(run.record().getPerturbationResults());
            results.add(new RunOutcome.PerturbationResult(test, metrics));
            run = new RunResult(
                    run.record().withOutcome(new RunOutcome(run.computeSummary(), Optional.empty(), results)),
                    run.metricsRecords());
            runDirectory.saveRecord(run.record());
        });
    }

    /// Returns the metrics on `test`, or empty if `shouldContinue` returns false. Like every evaluation, it uses
    /// the run's training σ.
    public Optional<BatchMetrics> evaluatePerturbation(
            TrainingEngine engine, PerturbationTest test, BooleanSupplier shouldContinue) {
        var randomKeys = new RunRandomKeys(settings.getSeed());
        LabelledImages images =
                test.perturbImages(EvaluationImages.loadRunImages(settings, sample, test.getSplit()), randomKeys);
        engine.restoreState(state);
        return Evaluator.evaluateImages(
                engine,
                images,
                images.getImageCount(),
                ModelEvaluator.computeBatchSize(run.record()),
                run.record().getCurrentSigma(),
                randomKeys.getPerturbationKey(),
                shouldContinue);
    }
}
