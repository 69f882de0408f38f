/// Imports a directory of images as a data set: scans it, decodes the files and caches their pixels. Start at
/// [ImageDirectoryDataSet].
@NullMarked
package capacitylab.data.imagedir;

import org.jspecify.annotations.NullMarked;
