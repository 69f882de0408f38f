package capacitylab.engine.gpu;

import java.util.List;

/// The launch geometry of `columns.cl`. It depends only on the matrix and the work-group size, so the summation order
/// is the same on every GPU.
///
/// @param vectorWidth the number of channels that each thread processes
record ColumnGrid(KernelLauncher launcher, int rowCount, int channelCount, int vectorWidth) {
    /// This many work-groups are enough to occupy a large GPU.
    private static final int MAX_GROUPS = 512;

    private static final int MIN_ROWS_PER_THREAD = 8;
    private static final int MAX_LANES = 64;
    /// The number of channels in each work-group of the kernel that adds the partial sums.
    private static final int FINISH_LANES = 4;

    GpuOperation prepareLaunch(String kernelName, Object... arguments) {
        return launcher.prepareGroups(
                kernelName,
                countBlocks() * countChunks(),
                rowCount,
                channelCount,
                countLanes(),
                countChunks(),
                List.of(arguments));
    }

    /// Prepares both kernels of a sum over the rows.
    GpuOperation prepareSum(
            ScratchPool pool, String sumKernel, List<?> sumArguments, String finishKernel, List<?> finishArguments) {
        ScratchPool.Buffer partialSums = pool.acquireBuffer(2L * Float.BYTES * countChunks() * channelCount);
        int laneCount = Math.min(FINISH_LANES, launcher.getGroupSize());
        return prepareLaunch(sumKernel, partialSums, sumArguments)
                .andThen(launcher.prepareGroups(
                        finishKernel,
                        Math.ceilDiv(channelCount, laneCount),
                        List.of(rowCount, channelCount, laneCount, countChunks(), partialSums),
                        finishArguments));
    }

    private int countBlocks() {
        return Math.ceilDiv(channelCount / vectorWidth, Math.min(MAX_LANES, launcher.getGroupSize()));
    }

    private int countLanes() {
        return Math.ceilDiv(channelCount / vectorWidth, countBlocks());
    }

    private int countChunks() {
        int rowsPerGroup = launcher.getGroupSize() / countLanes();
        return Math.min(
                Math.ceilDiv(rowCount, rowsPerGroup * MIN_ROWS_PER_THREAD), Math.ceilDiv(MAX_GROUPS, countBlocks()));
    }
}
