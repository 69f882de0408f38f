/// The observable state and background services that several views share. Start at [RunSettingsModel] and
/// [BackgroundExecutor].
@NullMarked
package capacitylab.ui.state;

import org.jspecify.annotations.NullMarked;
