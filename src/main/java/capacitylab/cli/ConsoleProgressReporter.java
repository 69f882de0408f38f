package capacitylab.cli;

import capacitylab.format.TextFormats;
import capacitylab.task.TaskMonitor;
import java.io.Console;
import java.io.PrintWriter;
import java.util.Optional;

/// Reports progress on standard error. On a terminal it rewrites one line; otherwise it prints a line every 10
/// seconds.
final class ConsoleProgressReporter implements AutoCloseable {
    private final PrintWriter out;
    private final String heading;
    private final boolean isTerminal =
            Optional.ofNullable(System.console()).filter(Console::isTerminal).isPresent();
    private long lastUpdateNanos = System.nanoTime();
    private boolean headingPrinted;
    private boolean needsClearing;

    /// Creates a reporter that writes to `out`.
    ///
    /// @param heading printed with the first update, so that an earlier error is the only line of output
    ConsoleProgressReporter(PrintWriter out, String heading) {
        this.out = out;
        this.heading = heading;
    }

    /// Prints the heading, unless it has been printed.
    void printHeading() {
        if (!headingPrinted) {
            out.println(heading);
            headingPrinted = true;
        }
    }

    /// Prints `text` as the current progress, unless the previous update was too recent.
    void showProgress(String text) {
        printHeading();
        if (System.nanoTime() - lastUpdateNanos > (isTerminal ? 0.2e9 : 10e9)) {
            lastUpdateNanos = System.nanoTime();
            out.printf(isTerminal ? "\r%-60s" : "%s%n", text).flush();
            needsClearing = isTerminal;
        }
    }

    /// Returns a monitor that shows the completed fraction as a percentage, once it is known.
    TaskMonitor createMonitor() {
        return new TaskMonitor(fraction -> {
            if (fraction >= 0) {
                showProgress(TextFormats.formatPercent(fraction));
            }
        });
    }

    /// Prints `text` on a separate line that later updates do not overwrite.
    void printMessage(String text) {
        printHeading();
        close();
        out.println(text);
    }

    @Override
    public void close() {
        if (needsClearing) {
            out.printf("\r%60s\r", "").flush();
            needsClearing = false;
        }
    }
}
