/// Reads representational dissimilarity matrices (RDMs) and stimuli from MAT, HDF5, NumPy, JSON and CSV files. Start
/// at [RdmFile].
@NullMarked
package capacitylab.rsa.io;

import org.jspecify.annotations.NullMarked;
