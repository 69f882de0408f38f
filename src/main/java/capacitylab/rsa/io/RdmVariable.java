package capacitylab.rsa.io;

import java.util.Set;
import java.util.function.Function;

/// A part of a file that may contain RDMs. It is validated only when it is read, since a file may contain other data
/// too.
///
/// @param stimulusCounts the possible numbers of stimuli; empty if they are unknown before reading
record RdmVariable(
        String name, Set<Integer> stimulusCounts, Evidence evidence, Function<ReadOptions.Context, RdmStack> reader) {
    /// How strongly a variable's name and contents indicate an RDM, in ascending order.
    enum Evidence {
        /// A square matrix that is not symmetric.
        NONE,
        /// A vector whose length is a valid pair count, which can be true of a list of ages or times by
        /// chance.
        VECTOR_SHAPE,
        /// A symmetric matrix with a non-zero diagonal.
        SQUARE_SHAPE,
        /// A vector whose name indicates an RDM.
        NAMED_VECTOR,
        /// A square matrix whose name indicates an RDM, or that is symmetric with a zero diagonal.
        SQUARE;

        boolean isStrong() {
            return this == NAMED_VECTOR || this == SQUARE;
        }
    }
}
