package capacitylab.cli;

import capacitylab.analysis.yoked.ParticipantConsistency;
import capacitylab.analysis.yoked.YokedNetwork;
import capacitylab.analysis.yoked.YokedNoise;
import capacitylab.chart.ExportFormat;
import capacitylab.error.UserFacingException;
import capacitylab.figure.HumanLearningCurveFigure;
import capacitylab.figure.ParticipantAccuracyFigure;
import capacitylab.human.AnalysisReport;
import capacitylab.human.GroupAnalysis;
import capacitylab.human.ParticipantRecord;
import capacitylab.human.ParticipantSet;
import capacitylab.human.StimulusPool;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/// The `human` command, whose subcommands analyse the participant files of the human experiment.
@Command(name = "human", description = "Analyses the files of the human experiment, which the window runs.")
final class HumanExperimentCommand {
    @Spec
    private CommandSpec spec;

    @Command(
            name = "analyse",
            aliases = "analyze",
            description =
                    "Computes the paper's statistics. Each protocol is a separate group, and participants who did not finish are excluded.")
    void analyseParticipants(
            @Parameters(
                            paramLabel = "FILE",
                            arity = "1..*",
                            description = "Participants' files, or directories of them.")
                    List<Path> paths,
            @Option(names = "--json", description = "Prints JSON.") boolean json,
            @Option(
                            names = "--out",
                            paramLabel = "DIR",
                            description = "Also saves accuracy.png, learning.png and accuracy.csv there.")
                    Optional<Path> outputDirectory) {
        ParticipantSet participantSet = ParticipantSet.readAtLeastOne(paths);
        GroupAnalysis analysis = GroupAnalysis.analyseParticipants(participantSet);
        var report = new AnalysisReport(analysis);
        spec.commandLine()
                .getOut()
                .println(json ? report.toJson().toString() : report.toText().stripTrailing());
        if (outputDirectory.isPresent() && !analysis.groups().isEmpty()) {
            ExportFormat.PNG.saveFigure(
                    new ParticipantAccuracyFigure(analysis),
                    outputDirectory.get().resolve("accuracy.png"));
            ExportFormat.PNG.saveFigure(
                    HumanLearningCurveFigure.createForGroups(analysis),
                    outputDirectory.get().resolve("learning.png"));
            report.toTable().writeCsv(outputDirectory.get().resolve("accuracy.csv"));
        }
    }

    @Command(
            name = "network",
            description =
                    "Runs a network on one participant's trials, and finds the noise at which it is no more accurate than the participant.")
    void runYokedNetwork(
            @Parameters(paramLabel = "FILE") Path file,
            @Option(names = "--sigma", description = "Uses this hidden noise instead, from 0 to 0.5.")
                    Optional<Double> sigma,
            @Option(
                            names = "--input-noise",
                            paramLabel = "LEVEL",
                            description = "Adds this noise to the images, from 0 to 5.")
                    Optional<Double> inputNoise,
            @Option(
                            names = "--match-input-noise",
                            description = "Searches for the input noise instead of the hidden noise.")
                    boolean matchesInputNoise,
            @Option(
                            names = "--objects",
                            paramLabel = "DIR",
                            description = "The directory of objects, if they were not the built-in ones.")
                    Optional<Path> objectDirectory,
            @Option(names = "--out", paramLabel = "FILE.png", description = "Saves the two learning curves.")
                    Optional<Path> outputFile) {
        if (matchesInputNoise && inputNoise.isPresent()) {
            throw new UserFacingException(
                    "--match-input-noise searches for the level that --input-noise sets. Remove one of them");
        }
        ParticipantRecord participant = ParticipantSet.readSingleParticipant(file);
        var yokedNetwork = new YokedNetwork(
                participant, StimulusPool.resolveForProtocol(participant.getProtocol(), objectDirectory));
        var noise = new YokedNoise(sigma.orElse(0.0), inputNoise.orElse(0.0));
        YokedNetwork.Result result = matchesInputNoise || sigma.isEmpty()
                ? yokedNetwork.matchParticipantAccuracy(
                        noise, matchesInputNoise ? YokedNoise.Source.INPUT : YokedNoise.Source.HIDDEN)
                : yokedNetwork.runWithNoise(noise);
        spec.commandLine().getOut().println(result.describeComparison(participant));
        spec.commandLine().getOut().println(ParticipantConsistency.describeConsistency(participant, result.networks()));
        outputFile.ifPresent(path ->
                ExportFormat.PNG.saveFigure(HumanLearningCurveFigure.createForParticipant(participant, result), path));
    }
}
