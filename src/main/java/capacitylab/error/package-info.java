/// The exceptions whose messages are shown to the user. Start at [UserFacingException].
@NullMarked
package capacitylab.error;

import org.jspecify.annotations.NullMarked;
