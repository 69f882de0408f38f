package capacitylab.random;

/// Threefry-2x32 with 20 rounds (Salmon et al., 2011). It uses only addition, rotation and XOR, which are fast on
/// every SIMD unit and GPU.
final class Threefry {
    /// The number of groups of four rounds. Each group is followed by a key injection.
    static final int GROUP_COUNT = 5;

    private static final int[] ROTATIONS = {13, 15, 26, 6, 17, 29, 16, 24};
    private static final int PARITY = 0x1BD11BDA;

    private Threefry() {}

    /// Returns the two encrypted words. The key and the result hold their first word in the low 32 bits.
    static long encryptCounter(long key, int firstWord, int secondWord) {
        int x = firstWord + getKeyWord(key, 0);
        int y = secondWord + getKeyWord(key, 1);
        for (int group = 0; group < GROUP_COUNT; group++) {
            for (int round = 0; round < 4; round++) {
                x += y;
                y = Integer.rotateLeft(y, getRotation(group, round)) ^ x;
            }
            x += getKeyWord(key, group + 1);
            y += getKeyWord(key, group + 2) + group + 1;
        }
        return (long) y << 32 | Integer.toUnsignedLong(x);
    }

    static int getRotation(int group, int round) {
        return ROTATIONS[group % 2 * 4 + round];
    }

    static int getKeyWord(long key, int index) {
        return switch (index % 3) {
            case 0 -> (int) key;
            case 1 -> (int) (key >>> 32);
            default -> (int) key ^ (int) (key >>> 32) ^ PARITY;
        };
    }
}
