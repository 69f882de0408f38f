package capacitylab.ui.state;

import capacitylab.run.RunDirectory;
import capacitylab.run.RunResult;
/// A stored run that one view passes to another.
///
/// @param title identifies the run to the user

public record OpenedRun(String title, RunDirectory directory, RunResult result) {}
