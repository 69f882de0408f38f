/// The counter-based random generator, and the derivation of a run's keys. A value depends only on its key and its
/// index, never on earlier draws. Start at [RandomKey].
@NullMarked
package capacitylab.random;

import org.jspecify.annotations.NullMarked;
