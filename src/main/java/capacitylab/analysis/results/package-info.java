/// Aggregates finished runs into series and tables. Start at [ResultAggregator] and [ResultTables].
@NullMarked
package capacitylab.analysis.results;

import org.jspecify.annotations.NullMarked;
