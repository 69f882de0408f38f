package capacitylab.human;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/// Drives a session with a simulated clock.
class TrialStateMachineTest {
    private final List<Trial> recordedTrials = new ArrayList<>();
    private TrialSchedule schedule;
    private TrialStateMachine session;
    private double framePeriodNanos;
    private long frameIndex;
    private boolean confirmsSaves = true;

    private void startSession(Protocol protocol, int frameRate) {
        schedule = new TrialSchedule("p-test", protocol);
        framePeriodNanos = 1e9 / frameRate;
        session = new TrialStateMachine(schedule, trial -> {
            recordedTrials.add(trial);
            if (confirmsSaves) {
                session.confirmTrialSaved();
            }
        });
        for (String key : List.of("z", "x", " ")) {
            advanceMillis(100);
            pressAndRelease(key);
        }
    }

    private void startSession() {
        startSession(Protocol.createPaperProtocol(Protocol.RANDOM_PIXELS), 60);
    }

    private long getTimeNanos() {
        return Math.round(frameIndex * framePeriodNanos);
    }

    private void advanceFrame() {
        frameIndex++;
        session.advanceFrame(getTimeNanos());
    }

    private void advanceMillis(int milliseconds) {
        for (long endNanos = getTimeNanos() + milliseconds * 1_000_000L; getTimeNanos() < endNanos; ) {
            advanceFrame();
        }
    }

    private void advanceToScreen(TrialStateMachine.Screen screen) {
        for (int i = 0; session.getScreen() != screen; i++) {
            assertThat(i).as("frames until " + screen).isLessThan(1000);
            advanceFrame();
        }
    }

    private void pressAndRelease(String key) {
        session.handleKeyPress(key, getTimeNanos());
        session.handleKeyRelease(key);
    }

    /// Responds to the next stimulus, and returns the screens displayed between the response and the end of the
    /// trial.
    private Set<TrialStateMachine.Screen> respondToTrial(int reactionTimeMillis, boolean isCorrect) {
        advanceToScreen(TrialStateMachine.Screen.STIMULUS);
        long onsetNanos = getTimeNanos();
        int trialIndex = session.getCompletedTrialCount();
        while (getTimeNanos() + framePeriodNanos < onsetNanos + reactionTimeMillis * 1e6) {
            advanceFrame();
        }
        String key = (TrialSchedule.getCategory(session.getImageIndex()) == 0) == isCorrect ? "z" : "x";
        session.handleKeyPress(key, onsetNanos + reactionTimeMillis * 1_000_000L);
        session.handleKeyRelease(key);
        var visitedScreens = EnumSet.noneOf(TrialStateMachine.Screen.class);
        for (; session.getCompletedTrialCount() == trialIndex; advanceFrame()) {
            visitedScreens.add(session.getScreen());
        }
        return visitedScreens;
    }

    /// Each duration is rounded to the nearest integer number of frames. At 75 Hz, 300 ms and 500 ms lie halfway
    /// between two frame counts, so either is accepted.
    @ParameterizedTest
    @CsvSource({"60, 250, 300, 300, 500, 500", "75, 253, 293, 307, 493, 507", "144, 250, 299, 299, 500, 500"})
    void durationsAreRoundedToNearestFrame(
            int frameRate,
            int expectedFixationMillis,
            int minStimulusMillis,
            int maxStimulusMillis,
            int minIntervalMillis,
            int maxIntervalMillis) {
        startSession(Protocol.createPaperProtocol(Protocol.RANDOM_PIXELS), frameRate);
        IntStream.range(0, 20).forEach(i -> respondToTrial(200 + 37 * i, true));
        assertThat(recordedTrials).hasSize(20).allSatisfy(trial -> {
            assertThat(trial.timings().fixationMillis()).isEqualTo(expectedFixationMillis);
            assertThat(trial.timings().stimulusMillis()).isIn(minStimulusMillis, maxStimulusMillis);
            assertThat(trial.timings().blankMillis()).isIn(minIntervalMillis, maxIntervalMillis);
            assertThat(trial.timings().feedbackMillis()).isIn(minIntervalMillis, maxIntervalMillis);
            assertThat(trial.timings().frameRate()).isEqualTo(frameRate);
            assertThat(trial.response().orElseThrow().reactionTimeMillis()).isEqualTo(200 + 37 * trial.index());
        });
    }

    @Test
    void stalledFrameExtendsRecordedDuration() {
        startSession();
        advanceToScreen(TrialStateMachine.Screen.STIMULUS);
        frameIndex += 29;
        advanceFrame();
        pressAndRelease("z");
        advanceToScreen(TrialStateMachine.Screen.BLANK);
        assertThat(recordedTrials.getFirst().timings().stimulusMillis()).isEqualTo(500);
    }

    @Test
    void sessionFollowsPaperProtocol() {
        startSession();
        var breakIndices = new ArrayList<Integer>();
        while (session.getScreen() != TrialStateMachine.Screen.END) {
            boolean isTraining = session.getCompletedTrialCount() < 500;
            boolean isCorrect = session.getCompletedTrialCount() % 3 > 0;
            Set<TrialStateMachine.Screen> visitedScreens = respondToTrial(400, isCorrect);
            assertThat(visitedScreens.contains(TrialStateMachine.Screen.CORRECT))
                    .isEqualTo(isTraining && isCorrect);
            assertThat(visitedScreens.contains(TrialStateMachine.Screen.WRONG)).isEqualTo(isTraining && !isCorrect);
            if (session.getScreen() == TrialStateMachine.Screen.BREAK
                    || session.getScreen() == TrialStateMachine.Screen.BEFORE_TEST) {
                breakIndices.add(session.getCompletedTrialCount());
                advanceMillis(299_000);
                assertThat(session.getScreen())
                        .isIn(TrialStateMachine.Screen.BREAK, TrialStateMachine.Screen.BEFORE_TEST);
            }
        }
        assertThat(breakIndices).containsExactly(250, 500);
        assertThat(recordedTrials.stream().collect(Collectors.groupingBy(Trial::imageIndex, Collectors.counting())))
                .hasSize(20)
                .allSatisfy((_, count) -> assertThat(count).isEqualTo(30));
        assertThat(Protocol.createPaperProtocol(Protocol.BUILT_IN_OBJECTS).parameters())
                .containsEntry(ProtocolParameter.TRAINING_TRIALS, 300)
                .containsEntry(ProtocolParameter.TEST_TRIALS, 60);
    }

    @Test
    void reactionTimesOutsideLimitsAreExcluded() {
        startSession();
        assertThat(respondToTrial(149, true))
                .contains(TrialStateMachine.Screen.TOO_FAST)
                .doesNotContain(TrialStateMachine.Screen.CORRECT);
        Stream.of(150, 3000, 3001)
                .forEach(reactionTime -> assertThat(respondToTrial(reactionTime, reactionTime == 150))
                        .doesNotContain(TrialStateMachine.Screen.TOO_FAST));
        assertThat(recordedTrials)
                .extracting(trial -> trial.getValidity(schedule.protocol()).getKeyword())
                .containsExactly("too-fast", "valid", "valid", "too-slow");
        assertThat(new ParticipantRecord(schedule, recordedTrials).computeAccuracy(0, 4))
                .hasValue(0.5);
    }

    @Test
    void repeatedEarlyAndUnmappedKeysAreIgnored() {
        startSession();
        advanceToScreen(TrialStateMachine.Screen.FIXATION);
        pressAndRelease("x");
        for (int i = 0; i < 100; i++) {
            session.handleKeyPress("z", getTimeNanos());
            pressAndRelease("q");
            advanceFrame();
        }
        assertThat(session.getScreen()).isEqualTo(TrialStateMachine.Screen.WAITING);
        pressAndRelease("x");
        session.handleKeyRelease("z");
        pressAndRelease("z");
        advanceToScreen(TrialStateMachine.Screen.BLANK);
        assertThat(recordedTrials.getFirst().response().orElseThrow().category())
                .isEqualTo(1);
    }

    @Test
    void nonLatinLayoutUsesCalibratedKeys() {
        session = new TrialStateMachine(
                new TrialSchedule("p-test", Protocol.createPaperProtocol(Protocol.RANDOM_PIXELS)), recordedTrials::add);
        framePeriodNanos = 1e7;
        for (String key : List.of("x", "y", "я", "я", "ч", " ")) {
            pressAndRelease(key);
            advanceFrame();
        }
        advanceToScreen(TrialStateMachine.Screen.WAITING);
        pressAndRelease("ч");
        advanceToScreen(TrialStateMachine.Screen.BLANK);
        assertThat(recordedTrials.getFirst().response().orElseThrow().category())
                .isEqualTo(1);
    }

    @Test
    void focusLossExcludesTrialOnlyAfterStimulusOnset() {
        startSession();
        for (TrialStateMachine.Screen screen :
                List.of(TrialStateMachine.Screen.FIXATION, TrialStateMachine.Screen.STIMULUS)) {
            advanceToScreen(screen);
            session.setFocused(false);
            advanceMillis(5000);
            assertThat(session.getScreen()).isEqualTo(TrialStateMachine.Screen.PAUSED);
            session.setFocused(true);
            pressAndRelease(" ");
        }
        respondToTrial(500, true);
        assertThat(recordedTrials)
                .extracting(trial -> trial.getValidity(schedule.protocol()))
                .containsExactly(Trial.Validity.FOCUS_LOST, Trial.Validity.VALID);
    }

    /// Completes the first trial, and advances 2 s without confirming that it was saved.
    private void completeTrialWithoutSaving() {
        startSession();
        confirmsSaves = false;
        respondToTrial(500, true);
        advanceMillis(2000);
    }

    @Test
    void nextTrialWaitsUntilPreviousIsSaved() {
        completeTrialWithoutSaving();
        assertThat(session.getScreen()).isEqualTo(TrialStateMachine.Screen.BLANK);
    }

    @Test
    void waitForSaveIsRecordedInBlankDuration() {
        completeTrialWithoutSaving();
        session.confirmTrialSaved();
        respondToTrial(500, true);
        assertThat(recordedTrials.get(1).timings().blankMillis()).isGreaterThan(2000);
    }

    @Test
    void abortRecordsTrialThatHasResponse() {
        startSession();
        advanceToScreen(TrialStateMachine.Screen.WAITING);
        pressAndRelease("z");
        session.abortSession(getTimeNanos());
        assertThat(recordedTrials).hasSize(1);
    }
}
