package capacitylab.human;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/// Maps the two response keys to categories on any keyboard layout, and distinguishes a new key press from
/// auto-repeat.
final class ResponseKeyTracker {
    private final String responseLetters;

    /// The character that each response key produced when the participant was asked to press it.
    private final List<String> calibratedKeys = new ArrayList<>();

    private final Set<String> pressedKeys = new HashSet<>();

    ResponseKeyTracker(String responseLetters) {
        this.responseLetters = responseLetters;
    }

    /// Records that `key` is down. Returns false if it was already down, which indicates auto-repeat.
    boolean registerPress(String key) {
        return pressedKeys.add(key);
    }

    void registerRelease(String key) {
        pressedKeys.remove(key);
    }

    /// Marks all keys as released, because a window without keyboard focus receives no release events.
    void releaseAllKeys() {
        pressedKeys.clear();
    }

    /// Accepts `key` as the next response key if it is the expected letter, or a new letter of a non-Latin script.
    void calibrateKey(String key) {
        boolean isNonLatin = key.length() == 1
                && Character.isLetter(key.charAt(0))
                && Character.UnicodeScript.of(key.charAt(0)) != Character.UnicodeScript.LATIN;
        if (getCalibratedKeyCount() < responseLetters.length()
                && (responseLetters.indexOf(key) == getCalibratedKeyCount() || isNonLatin)
                && key.length() == 1
                && !calibratedKeys.contains(key)) {
            calibratedKeys.add(key);
        }
    }

    int getCalibratedKeyCount() {
        return calibratedKeys.size();
    }

    /// Returns the category that `key` selects, or -1 if it is not a response key.
    int findCategory(String key) {
        return Math.max(calibratedKeys.indexOf(key), key.length() == 1 ? responseLetters.indexOf(key) : -1);
    }
}
