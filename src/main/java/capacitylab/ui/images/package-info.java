/// The Images view, in which the user browses and imports data sets. Start at [ImagesView].
@NullMarked
package capacitylab.ui.images;

import org.jspecify.annotations.NullMarked;
