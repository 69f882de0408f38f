/// Renders the built-in data set of ten object classes. Stored results depend on these pixels, so the arithmetic is
/// the same on every platform. Start at [SyntheticDataSet].
@NullMarked
package capacitylab.data.synthetic;

import org.jspecify.annotations.NullMarked;
