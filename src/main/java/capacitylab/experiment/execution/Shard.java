package capacitylab.experiment.execution;

/// One process's part of an experiment: every `count`th run, starting with the run at `index`.
///
/// @param count the number of shards, or 0 for a process that waits for the whole experiment, whichever process trains
///     each run
public record Shard(int index, int count) {
    public static final Shard ALL = new Shard(0, 0);

    boolean isAll() {
        return count == 0;
    }

    boolean containsRun(int runIndex) {
        return isAll() || runIndex % count == index;
    }
}
