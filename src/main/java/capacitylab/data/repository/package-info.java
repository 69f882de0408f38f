/// Resolves the name or path of a data set, and opens or imports it. Start at [DataSetRepository].
@NullMarked
package capacitylab.data.repository;

import org.jspecify.annotations.NullMarked;
