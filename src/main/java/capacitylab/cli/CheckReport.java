package capacitylab.cli;

import capacitylab.error.UserFacingException;
import java.io.PrintWriter;
import java.util.function.Supplier;

/// The table that `check` prints, one row per check.
final class CheckReport {
    /// The outcome of one check. `detail` is printed after the verdict, and may have several lines.
    record Result(boolean passed, String detail) {}

    private final PrintWriter out;
    private int failureCount;

    CheckReport(PrintWriter out) {
        this.out = out;
    }

    /// Runs `check` and prints its row. An exception is reported as a failed row, so that later checks still run.
    void addRow(String name, Supplier<Result> check) {
        Result result;
        try {
            result = check.get();
        } catch (RuntimeException e) {
            result = new Result(false, UserFacingException.describeError(e));
        }
        failureCount += result.passed ? 0 : 1;
        String detail = result.detail.replace("\n", System.lineSeparator() + "    ");
        out.printf("%-50s %-5s %s%n", name, result.passed ? "ok" : "FAIL", detail)
                .flush();
    }

    int getFailureCount() {
        return failureCount;
    }
}
