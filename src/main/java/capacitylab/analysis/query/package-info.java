/// Queries over stored runs: a table of runs from any directories, filters, the numbers of a plot, and comparisons of
/// groups. Start at [capacitylab.analysis.query.RunTable], and then [capacitylab.analysis.query.PlotData].
package capacitylab.analysis.query;
