/// Compares a study with the paper's claims and protocol, and writes its methods paragraph. Start at
/// [ReplicationReport].
@NullMarked
package capacitylab.analysis.replication;

import org.jspecify.annotations.NullMarked;
