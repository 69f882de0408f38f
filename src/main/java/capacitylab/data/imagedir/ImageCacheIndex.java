package capacitylab.data.imagedir;

import capacitylab.data.DataSplit;
import capacitylab.data.RejectedFile;
import java.util.List;
import java.util.Optional;

/// The index of a decoded image cache: the imported images and the rejected files.
///
/// @param stamp the fingerprint of the files that the cache was built from
/// @param images the images in file order, which is also the order of their pixels in the cache
record ImageCacheIndex(String stamp, List<CachedImage> images, List<RejectedFile> rejected) {
    /// One image in the cache.
    ///
    /// @param hash the hash of the file's bytes
    /// @param pixelHash the hash of its decoded pixels
    record CachedImage(String file, String className, Optional<DataSplit> split, long hash, long pixelHash) {}
}
