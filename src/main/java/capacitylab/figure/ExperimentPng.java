package capacitylab.figure;

import capacitylab.chart.FigureWithMetadata;
import capacitylab.error.UserFacingException;
import capacitylab.experiment.Experiment;
import capacitylab.figure.plot.SavedFigure;
import java.nio.file.Path;
import org.apache.commons.io.FilenameUtils;
import tools.jackson.databind.JsonNode;

/// Reads the experiment that an exported PNG embeds, so that the image file is enough to run the experiment again.
public final class ExperimentPng {
    private ExperimentPng() {}

    /// Returns whether `fileName` has the extension `png`, in any letter case.
    public static boolean isPng(String fileName) {
        return FilenameUtils.getExtension(fileName).equalsIgnoreCase("png");
    }

    /// Reads the embedded experiment. Data sets and weights that it names are resolved against the directory of
    /// `pngFile`.
    ///
    /// @throws UserFacingException if the file is unreadable, too large or corrupt, or contains no experiment
    public static Experiment readExperiment(Path pngFile) {
        JsonNode metadata = FigureWithMetadata.readMetadata(pngFile)
                .orElseThrow(
                        () -> new UserFacingException(
                                pngFile
                                        + " contains no experiment. Select an unmodified figure of runs saved by Capacity Lab; editing or sending an image can remove its metadata"));
        if (SavedFigure.isSavedFigure(metadata)) {
            throw new UserFacingException(
                    pngFile
                            + " contains a plot of finished runs, not an experiment. Open it in the window, or use plot --figure");
        }
        return Experiment.parse(metadata, pngFile);
    }
}
