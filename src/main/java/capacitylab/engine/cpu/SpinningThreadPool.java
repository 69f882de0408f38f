package capacitylab.engine.cpu;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/// A thread pool for indexed tasks. A step has dozens of operations of well under a millisecond, so workers spin
/// briefly between operations before they park; waking parked threads would take as long as the work itself.
///
/// Each thread starts with the same partition of every operation, and therefore of the batch, which stays in its
/// cache. It then steals tasks from the other partitions.
final class SpinningThreadPool implements AutoCloseable {
    private static final long SPIN_NANOSECONDS = 250_000;

    @FunctionalInterface
    interface Task {
        void run(int index, ThreadWorkspace workspace);
    }

    private static final class TaskBatch {
        /// The distance between two threads' counters, which keeps each in a separate cache line.
        private static final int COUNTER_STRIDE = 32;

        final Task task;
        final int taskCount;
        final int threadCount;
        final boolean reversed;
        final Thread caller = Thread.currentThread();
        final AtomicIntegerArray claimedCounts;
        final AtomicInteger finishedCount = new AtomicInteger();
        volatile @Nullable Throwable failure;

        TaskBatch(int taskCount, int threadCount, boolean reversed, Task task) {
            this.taskCount = taskCount;
            this.threadCount = threadCount;
            this.reversed = reversed;
            this.task = task;
            claimedCounts = new AtomicIntegerArray(threadCount * COUNTER_STRIDE);
        }

        void executeTasks(int threadIndex, ThreadWorkspace workspace) {
            for (int attempt = 0; attempt < threadCount; attempt++) {
                int partition = (threadIndex + attempt) % threadCount;
                int firstTask = (int) Math.ceilDiv((long) partition * taskCount, threadCount);
                int partitionSize = (int) Math.ceilDiv((partition + 1L) * taskCount, threadCount) - firstTask;
                int completedCount = 0;
                for (int taskOffset;
                        claimedCounts.get(partition * COUNTER_STRIDE) < partitionSize
                                && (taskOffset = claimedCounts.getAndIncrement(partition * COUNTER_STRIDE))
                                        < partitionSize;
                        completedCount++) {
                    try {
                        task.run(firstTask + (reversed ? partitionSize - 1 - taskOffset : taskOffset), workspace);
                    } catch (RuntimeException | Error e) {
                        failure = e;
                    }
                }
                if (completedCount > 0 && finishedCount.addAndGet(completedCount) == taskCount && threadIndex > 0) {
                    LockSupport.unpark(caller);
                }
            }
        }
    }

    private final List<Thread> workers = new ArrayList<>();
    private final ThreadWorkspace callerWorkspace;
    private volatile TaskBatch currentBatch = new TaskBatch(0, 1, false, (_, _) -> {});
    private volatile boolean closed;

    SpinningThreadPool(int threadCount, OffHeapAllocator allocator) {
        callerWorkspace = new ThreadWorkspace(allocator);
        for (int i = 1; i < threadCount; i++) {
            var workspace = new ThreadWorkspace(allocator);
            int threadIndex = i;
            workers.add(Thread.ofPlatform().daemon().name("cpu-" + i).start(() -> runWorker(threadIndex, workspace)));
        }
    }

    int getThreadCount() {
        return workers.size() + 1;
    }

    /// Runs `taskCount` tasks, and returns when all have finished. The calling thread also executes tasks.
    void runTasks(int taskCount, Task task) {
        runTasks(taskCount, false, task);
    }

    /// Runs `taskCount` tasks, and returns when all have finished. If a task throws, its exception is rethrown
    /// then.
    ///
    /// @param reversed whether each thread starts at the end of its partition, which the previous operation left
    ///     in its cache
    void runTasks(int taskCount, boolean reversed, Task task) {
        var batch = new TaskBatch(taskCount, getThreadCount(), reversed, task);
        if (taskCount > 1) {
            currentBatch = batch;
            workers.forEach(LockSupport::unpark);
        }
        batch.executeTasks(0, callerWorkspace);
        // The caller never yields: on a busy machine the entire step would wait for another process's time
        // slice.
        waitUntil(() -> batch.finishedCount.get() == taskCount, Thread::onSpinWait);
        switch (batch.failure) {
            case RuntimeException e -> throw e;
            case Error e -> throw e;
            case null, default -> {}
        }
    }

    @Override
    public void close() {
        closed = true;
        workers.forEach(LockSupport::unpark);
    }

    @SuppressWarnings("ThreadPriorityCheck") // Yielding lets the JIT compiler and the UI use an idle core.
    private void runWorker(int threadIndex, ThreadWorkspace workspace) {
        while (!closed) {
            TaskBatch batch = currentBatch;
            batch.executeTasks(threadIndex, workspace);
            waitUntil(() -> !batch.equals(currentBatch) || closed, Thread::yield);
        }
    }

    private static void waitUntil(BooleanSupplier condition, Runnable spinAction) {
        long startNanos = System.nanoTime();
        while (!condition.getAsBoolean()) {
            if (System.nanoTime() - startNanos < SPIN_NANOSECONDS) {
                spinAction.run();
            } else {
                LockSupport.park();
            }
        }
    }
}
