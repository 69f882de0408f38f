/// Locale-independent formatting and parsing of numbers, text and keywords. Start at [TextFormats].
@NullMarked
package capacitylab.format;

import org.jspecify.annotations.NullMarked;
