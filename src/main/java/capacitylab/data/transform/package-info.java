/// Operations on the pixels of one image: standardisation, upscaling, filters and degradations. Start at
/// [Degradation].
@NullMarked
package capacitylab.data.transform;

import org.jspecify.annotations.NullMarked;
