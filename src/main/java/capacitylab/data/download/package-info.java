/// Verified, resumable downloads through the user's proxy. Start at [Downloader].
@NullMarked
package capacitylab.data.download;

import org.jspecify.annotations.NullMarked;
