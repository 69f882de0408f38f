package capacitylab.human;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/// The sequence of screens that a participant sees. The screen changes only in [#advanceFrame], on the frame nearest
/// to its scheduled time, so each recorded duration is the time between the frames that actually began and ended the
/// screen. Timestamps are in nanoseconds.
public final class TrialStateMachine {
    public static final String SPACE = " ";
    private static final int FRAME_WINDOW_SIZE = 30;

    /// The states of a session, each of which is one screen.
    public enum Screen {
        FIRST_KEY,
        SECOND_KEY,
        READY,
        BLANK,
        FIXATION,
        STIMULUS,
        /// The stimulus has been removed, and the participant has not yet responded.
        WAITING,
        CORRECT,
        WRONG,
        TOO_FAST,
        BREAK,
        BEFORE_TEST,
        PAUSED,
        END
    }

    private final Protocol protocol;
    private final int[] imageOrder;
    private final ResponseKeyTracker keyTracker;
    private final Consumer<Trial> trialListener;
    private final Deque<Long> frameTimesNanos = new ArrayDeque<>();
    private final Map<Screen, Integer> durationsMillis = new EnumMap<>(Screen.class);
    private Screen screen = Screen.FIRST_KEY;
    private long screenStartNanos;
    private int trialIndex;
    private long stimulusOnsetNanos;
    private int frameRate;
    private Optional<Trial.Response> response = Optional.empty();
    private boolean continueRequested;
    private boolean focused = true;

    /// True if keyboard focus was lost since the last frame, even if it has been regained.
    private boolean focusLostSinceLastFrame;

    private int savedTrialCount;

    /// Creates a session at its first screen.
    ///
    /// @param trialListener receives each trial when it ends. The next trial does not begin until
    ///     [#confirmTrialSaved] has been called
    public TrialStateMachine(TrialSchedule schedule, Consumer<Trial> trialListener) {
        protocol = schedule.protocol();
        imageOrder = schedule.computeImageOrder();
        keyTracker = new ResponseKeyTracker(protocol.keys());
        this.trialListener = trialListener;
    }

    public Screen getScreen() {
        return screen;
    }

    /// Returns the number of completed trials, which is also the index of the current trial.
    public int getCompletedTrialCount() {
        return trialIndex;
    }

    /// Returns the image index of the current trial, or of the last trial once the session has ended.
    public int getImageIndex() {
        return imageOrder[Math.min(trialIndex, imageOrder.length - 1)];
    }

    /// Handles a key press at the time `nowNanos`. Auto-repeat is ignored.
    ///
    /// @param key a lower-case letter, or [#SPACE]
    public void handleKeyPress(String key, long nowNanos) {
        if (!keyTracker.registerPress(key)) {
            return;
        }
        switch (screen) {
            case FIRST_KEY, SECOND_KEY -> keyTracker.calibrateKey(key);
            case STIMULUS, WAITING -> {
                if (response.isEmpty() && !focusLostSinceLastFrame && keyTracker.findCategory(key) >= 0) {
                    response = Optional.of(new Trial.Response(
                            keyTracker.findCategory(key), toMilliseconds(nowNanos - stimulusOnsetNanos)));
                }
            }
            case READY, BREAK, BEFORE_TEST, PAUSED -> continueRequested |= key.equals(SPACE);
            default -> {}
        }
    }

    /// Handles the release of `key`, so that its next press is not treated as auto-repeat.
    public void handleKeyRelease(String key) {
        keyTracker.registerRelease(key);
    }

    /// Records whether the window has keyboard focus. Losing it pauses the session, and excludes a trial that is
    /// awaiting a response.
    public void setFocused(boolean hasFocus) {
        focused = hasFocus;
        focusLostSinceLastFrame |= !hasFocus;
        keyTracker.releaseAllKeys();
    }

    /// Records that one more trial has been saved, which allows the next trial to begin.
    public void confirmTrialSaved() {
        savedTrialCount++;
    }

    /// Ends the session early. The current trial is kept if it has a response.
    public void abortSession(long nowNanos) {
        if (screen != Screen.END) {
            durationsMillis.put(screen, toMilliseconds(nowNanos - screenStartNanos));
            if (response.isPresent()) {
                endTrial();
            }
            screen = Screen.END;
        }
    }

    /// Advances to the time `nowNanos` and returns the screen to draw. Call it once per frame, immediately before
    /// drawing.
    public Screen advanceFrame(long nowNanos) {
        frameTimesNanos.addLast(nowNanos);
        if (frameTimesNanos.size() > FRAME_WINDOW_SIZE + 1) {
            frameTimesNanos.removeFirst();
        }
        for (Screen nextScreen = computeNextScreen(nowNanos);
                nextScreen != screen;
                nextScreen = computeNextScreen(nowNanos)) {
            if (nextScreen == Screen.STIMULUS) {
                stimulusOnsetNanos = nowNanos;
                frameRate = estimateFramePeriodNanos() == 0 ? 0 : (int) Math.round(1e9 / estimateFramePeriodNanos());
            }
            screen = nextScreen;
            screenStartNanos = nowNanos;
            continueRequested = false;
        }
        focusLostSinceLastFrame = false;
        return screen;
    }

    private Screen computeNextScreen(long nowNanos) {
        boolean isInterrupted = focusLostSinceLastFrame || !focused;
        durationsMillis.put(screen, toMilliseconds(nowNanos - screenStartNanos));
        return switch (screen) {
            case FIRST_KEY -> keyTracker.getCalibratedKeyCount() > 0 ? Screen.SECOND_KEY : screen;
            case SECOND_KEY -> keyTracker.getCalibratedKeyCount() > 1 ? Screen.READY : screen;
            case READY, PAUSED -> continueRequested ? Screen.BLANK : screen;
            case BREAK, BEFORE_TEST ->
                continueRequested || hasElapsed(1000 * protocol.getValue(ProtocolParameter.BREAK_S), nowNanos)
                        ? Screen.BLANK
                        : screen;
            case BLANK ->
                isInterrupted
                        ? Screen.PAUSED
                        : savedTrialCount == trialIndex
                                        && hasElapsed(protocol.getValue(ProtocolParameter.BLANK_MS), nowNanos)
                                ? Screen.FIXATION
                                : screen;
            case FIXATION ->
                isInterrupted
                        ? Screen.PAUSED
                        : hasElapsed(protocol.getValue(ProtocolParameter.FIXATION_MS), nowNanos)
                                ? Screen.STIMULUS
                                : screen;
            // The stimulus is displayed for at least one frame, however short its configured duration is.
            case STIMULUS ->
                isInterrupted && response.isEmpty()
                        ? endTrial()
                        : nowNanos > screenStartNanos
                                        && hasElapsed(protocol.getValue(ProtocolParameter.STIMULUS_MS), nowNanos)
                                ? Screen.WAITING
                                : screen;
            case WAITING ->
                response.isPresent() ? selectFeedbackScreen(response.get()) : isInterrupted ? endTrial() : screen;
            case CORRECT, WRONG, TOO_FAST ->
                nowNanos > screenStartNanos && hasElapsed(protocol.getValue(ProtocolParameter.FEEDBACK_MS), nowNanos)
                        ? endTrial()
                        : screen;
            case END -> screen;
        };
    }

    private Screen selectFeedbackScreen(Trial.Response currentResponse) {
        if (currentResponse.reactionTimeMillis() < protocol.getValue(ProtocolParameter.TOO_FAST_MS)) {
            return Screen.TOO_FAST;
        }
        if (protocol.isTrainingTrial(trialIndex)) {
            return currentResponse.category() == TrialSchedule.getCategory(imageOrder[trialIndex])
                    ? Screen.CORRECT
                    : Screen.WRONG;
        }
        return endTrial();
    }

    /// Passes the current trial to the listener, and returns the next screen.
    private Screen endTrial() {
        var timings = new Trial.MeasuredTimings(
                getDurationMillis(Screen.BLANK),
                getDurationMillis(Screen.FIXATION),
                getDurationMillis(Screen.STIMULUS),
                getDurationMillis(Screen.CORRECT)
                        + getDurationMillis(Screen.WRONG)
                        + getDurationMillis(Screen.TOO_FAST),
                frameRate);
        var completedTrial = new Trial(trialIndex, imageOrder[trialIndex], response, timings);
        durationsMillis.clear();
        response = Optional.empty();
        trialIndex++;
        trialListener.accept(completedTrial);
        int trainingTrialCount = protocol.getValue(ProtocolParameter.TRAINING_TRIALS);
        if (trialIndex == imageOrder.length) {
            return Screen.END;
        }
        return trialIndex == trainingTrialCount
                ? Screen.BEFORE_TEST
                : trialIndex == trainingTrialCount / 2 ? Screen.BREAK : Screen.BLANK;
    }

    private int getDurationMillis(Screen targetScreen) {
        return durationsMillis.getOrDefault(targetScreen, 0);
    }

    /// Returns whether this frame is closer to the screen's scheduled end than the next frame will be.
    private boolean hasElapsed(int durationMillis, long nowNanos) {
        return nowNanos - screenStartNanos + estimateFramePeriodNanos() / 2 >= durationMillis * 1e6;
    }

    /// Returns the median interval between recent frames. Unlike the mean, it is not affected by one long stall.
    private double estimateFramePeriodNanos() {
        List<Long> times = List.copyOf(frameTimesNanos);
        double[] intervals = IntStream.range(1, times.size())
                .mapToDouble(i -> (double) (times.get(i) - times.get(i - 1)))
                .sorted()
                .toArray();
        return intervals.length == 0 ? 0 : intervals[intervals.length / 2];
    }

    private static int toMilliseconds(long nanoseconds) {
        return Math.clamp(Math.round(nanoseconds / 1e6), 0, 999_999_999);
    }
}
