/// The panes of the Results view that plot runs, compare groups of them, and compose figures. Start at
/// [capacitylab.ui.results.plot.RunExplorer].
package capacitylab.ui.results.plot;
