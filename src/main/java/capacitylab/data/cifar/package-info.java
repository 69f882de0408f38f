/// Reads CIFAR-10 and CIFAR-100 from their binary and Python distributions. Start at [CifarReader].
@NullMarked
package capacitylab.data.cifar;

import org.jspecify.annotations.NullMarked;
