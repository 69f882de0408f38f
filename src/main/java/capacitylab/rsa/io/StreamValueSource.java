package capacitylab.rsa.io;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.function.IOSupplier;

/// Decodes values from a stream, which it reopens to read an earlier index.
final class StreamValueSource implements StoredArray.ValueSource, Closeable {
    private static final int BUFFER_VALUE_COUNT = 1 << 14;

    private final IOSupplier<InputStream> opener;
    private final long headerByteCount;
    private final ElementType type;
    private final ByteBuffer buffer;
    private InputStream in = InputStream.nullInputStream();
    private long nextIndex = Long.MAX_VALUE;

    /// @param headerByteCount the number of bytes before the first value in each stream that `opener` returns
    StreamValueSource(IOSupplier<InputStream> opener, long headerByteCount, ElementType type, ByteOrder byteOrder) {
        this.opener = opener;
        this.headerByteCount = headerByteCount;
        this.type = type;
        buffer = ByteBuffer.allocate(BUFFER_VALUE_COUNT * type.byteCount()).order(byteOrder);
    }

    @Override
    public void readValues(long firstIndex, float[] target) throws IOException {
        if (firstIndex < nextIndex) {
            in.close();
            in = opener.get();
            in.skipNBytes(headerByteCount);
            nextIndex = 0;
        }
        in.skipNBytes((firstIndex - nextIndex) * type.byteCount());
        for (int offset = 0; offset < target.length; offset += BUFFER_VALUE_COUNT) {
            int count = Math.min(BUFFER_VALUE_COUNT, target.length - offset);
            IOUtils.readFully(in, buffer.array(), 0, count * type.byteCount());
            type.readFloats(buffer.clear(), target, offset, count);
        }
        nextIndex = firstIndex + target.length;
    }

    @Override
    public void close() throws IOException {
        in.close();
    }
}
