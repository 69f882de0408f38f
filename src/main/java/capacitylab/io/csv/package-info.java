/// Reads the tables that users save, as delimited text or workbooks, and writes CSV. Start at [DelimitedTextFile] and
/// [ExportTable].
@NullMarked
package capacitylab.io.csv;

import org.jspecify.annotations.NullMarked;
