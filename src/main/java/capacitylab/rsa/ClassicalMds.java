package capacitylab.rsa;

import capacitylab.error.UserFacingException;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.bytedeco.openblas.global.openblas;

/// Classical multidimensional scaling (MDS) of a representational dissimilarity matrix (RDM) into two dimensions.
public final class ClassicalMds {
    private static final int AXIS_COUNT = 2;

    /// The position of one stimulus in the plane.
    public record EmbeddingPoint(double x, double y) {}

    private ClassicalMds() {}

    /// Returns one point for each stimulus of `rdm`, in the same order.
    public static List<EmbeddingPoint> computeEmbedding(Rdm rdm) {
        int stimulusCount = rdm.getStimulusCount();
        double[] eigenvalues = new double[stimulusCount];
        double[] eigenvectors = new double[AXIS_COUNT * stimulusCount];
        // Range 'I' selects eigenpairs by their one-based index in ascending order of eigenvalue.
        int status = openblas.LAPACKE_dsyevr(
                openblas.LAPACK_COL_MAJOR,
                (byte) 'V',
                (byte) 'I',
                (byte) 'L',
                stimulusCount,
                computeGramMatrix(rdm),
                stimulusCount,
                0,
                0,
                stimulusCount - AXIS_COUNT + 1,
                stimulusCount,
                0,
                new int[1],
                eigenvalues,
                eigenvectors,
                stimulusCount,
                new int[2 * AXIS_COUNT]);
        if (status != 0) {
            throw new UserFacingException("Multidimensional scaling of '%s' failed: LAPACK's dsyevr returned %d"
                    .formatted(rdm.getName(), status));
        }
        double xScale = Math.sqrt(Math.max(0, eigenvalues[1]));
        double yScale = Math.sqrt(Math.max(0, eigenvalues[0]));
        return IntStream.range(0, stimulusCount)
                .mapToObj(i -> new EmbeddingPoint(xScale * eigenvectors[stimulusCount + i], yScale * eigenvectors[i]))
                .toList();
    }

    /// Returns the square matrix of minus half the squared dissimilarities, with its row and column means removed.
    private static double[] computeGramMatrix(Rdm rdm) {
        int stimulusCount = rdm.getStimulusCount();
        double[] gram = new double[stimulusCount * stimulusCount];
        for (int row = 0, pairIndex = 0; row < stimulusCount; row++) {
            for (int column = row + 1; column < stimulusCount; column++, pairIndex++) {
                double gramEntry = -rdm.values[pairIndex] * rdm.values[pairIndex] / 2;
                gram[row * stimulusCount + column] = gramEntry;
                gram[column * stimulusCount + row] = gramEntry;
            }
        }
        double[] rowMeans = IntStream.range(0, stimulusCount)
                .mapToDouble(row -> Arrays.stream(gram, row * stimulusCount, (row + 1) * stimulusCount)
                                .sum()
                        / stimulusCount)
                .toArray();
        double grandMean = Arrays.stream(rowMeans).sum() / stimulusCount;
        Arrays.setAll(gram, i -> gram[i] - rowMeans[i / stimulusCount] - rowMeans[i % stimulusCount] + grandMean);
        return gram;
    }
}
