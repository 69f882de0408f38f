package capacitylab.engine.gpu.cuda;

import static capacitylab.engine.gpu.cuda.CheckedNativeLibrary.OUT;
import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import capacitylab.engine.gpu.GpuOperation;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.stream.LongStream;

/// Records operations as a CUDA graph in which each depends only on the earlier ones that it conflicts with, so that a
/// block's branches and the weight gradients run concurrently.
record GraphCapture(CheckedNativeLibrary driver, long stream) {
    /// Returns the executable graph, which `scope` owns.
    long captureGraph(List<GpuOperation> operations, ResourceScope scope) {
        List<BitSet> dependencies = findDependencies(operations);
        var lastNodes = new ArrayList<long[]>();
        driver.callFunction(
                CudaFunction.cuStreamBeginCapture_v2, stream, CudaConstant.CU_STREAM_CAPTURE_MODE_THREAD_LOCAL);
        long graph;
        try (Arena arena = Arena.ofConfined()) {
            for (int i = 0; i < operations.size(); i++) {
                setDependencies(
                        dependencies.get(i).stream().mapToObj(lastNodes::get).toList(), arena);
                operations.get(i).launch().run();
                lastNodes.add(getDependencies(arena));
            }
            // A capture may only end when the stream depends on all of its nodes.
            setDependencies(lastNodes, arena);
        } finally {
            graph = scope.registerHandle(
                    driver,
                    driver.callForResult(CudaFunction.cuStreamEndCapture, stream, OUT),
                    CudaFunction.cuGraphDestroy);
        }
        return scope.registerHandle(
                driver,
                driver.callForResult(CudaFunction.cuGraphInstantiateWithFlags, OUT, graph, 0L),
                CudaFunction.cuGraphExecDestroy);
    }

    /// Returns, for each operation, the indices of the operations that it depends on, without transitive
    /// dependencies.
    static List<BitSet> findDependencies(List<GpuOperation> operations) {
        var directDependencies = new ArrayList<BitSet>();
        var ancestors = new ArrayList<BitSet>();
        for (int i = 0; i < operations.size(); i++) {
            directDependencies.add(new BitSet());
            ancestors.add(new BitSet());
            for (int earlier = i - 1; earlier >= 0; earlier--) {
                if (!ancestors.get(i).get(earlier) && operations.get(i).conflictsWith(operations.get(earlier))) {
                    directDependencies.get(i).set(earlier);
                    ancestors.get(i).or(ancestors.get(earlier));
                    ancestors.get(i).set(earlier);
                }
            }
        }
        return directDependencies;
    }

    private void setDependencies(List<long[]> nodeLists, Arena arena) {
        long[] nodes =
                nodeLists.stream().flatMapToLong(LongStream::of).distinct().toArray();
        driver.callFunction(
                CudaFunction.cuStreamUpdateCaptureDependencies,
                stream,
                nodes.length == 0 ? MemorySegment.NULL : arena.allocateFrom(JAVA_LONG, nodes),
                (long) nodes.length,
                CudaConstant.CU_STREAM_SET_CAPTURE_DEPENDENCIES);
    }

    /// Returns the nodes that the next launch would wait for, which are the last of the operation just captured.
    private long[] getDependencies(Arena arena) {
        MemorySegment nodes = arena.allocate(ADDRESS);
        long count = driver.callForResult(
                CudaFunction.cuStreamGetCaptureInfo_v2,
                stream,
                arena.allocate(JAVA_INT),
                MemorySegment.NULL,
                MemorySegment.NULL,
                nodes,
                OUT);
        return nodes.get(ADDRESS, 0).reinterpret(count * Long.BYTES).toArray(JAVA_LONG);
    }
}
