package capacitylab.io.numpy;

import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import capacitylab.error.UserFacingException;
import capacitylab.io.file.AtomicFiles;
import capacitylab.task.CancellationToken;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.zip.CRC32;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;

/// Writes an uncompressed `.npz` file that `numpy.load` reads without pickles. Each array is buffered in a temporary
/// file in the output's directory, so several arrays can grow together and memory use does not depend on their size.
/// Equal arrays give an identical file.
public final class NpzWriter implements AutoCloseable {
    private static final LocalDateTime ENTRY_TIME = LocalDateTime.of(2000, 1, 1, 0, 0);
    private static final int HEADER_ALIGNMENT = 64;

    /// The magic string, the version and the length field of an `.npy` file take this many bytes.
    private static final int PREAMBLE_BYTES = 10;

    private static final int COPY_BUFFER_BYTES = 1 << 20;

    /// An array of float32 values that is filled in row-major order.
    @FunctionalInterface
    public interface FloatArray {
        void appendValues(float[] values);
    }

    private final Path file;
    private final Path directory;
    private final List<BufferedArray> arrays = new ArrayList<>();

    /// Creates a writer for `file`, which is not changed until [#writeFile].
    public NpzWriter(Path file) {
        this.file = file;
        directory = file.toAbsolutePath().resolveSibling("");
    }

    /// Adds an array of `shape`, which the caller must fill completely before [#writeFile].
    public FloatArray addFloatArray(String name, List<Integer> shape) {
        BufferedArray array = addArray(name, "<f4", Float.BYTES, shape);
        return values -> {
            ByteBuffer bytes = allocateBuffer(Math.multiplyExact(Float.BYTES, values.length));
            bytes.asFloatBuffer().put(values);
            array.appendBytes(bytes);
        };
    }

    /// Adds a one-dimensional int32 array.
    public void addIntegers(String name, int[] values) {
        addArray(name, "<i4", Integer.BYTES, List.of(values.length)).appendBytes(encodeIntegers(values));
    }

    /// Adds a one-dimensional array of Unicode strings.
    public void addStrings(String name, List<String> values) {
        int width = values.stream()
                .mapToInt(text -> text.codePointCount(0, text.length()))
                .reduce(1, Math::max);
        BufferedArray array = addArray(name, "<U" + width, Integer.BYTES * width, List.of(values.size()));
        values.forEach(text ->
                array.appendBytes(encodeIntegers(Arrays.copyOf(text.codePoints().toArray(), width))));
    }

    /// Returns the peak disk space for the arrays that have been added: all of them, and a copy of the largest.
    public long computeRequiredBytes() {
        var sizes = arrays.stream().mapToLong(array -> array.byteCount).summaryStatistics();
        return sizes.getSum() + Math.max(0, sizes.getMax());
    }

    /// Returns the free space on the output's disk, after creating its directory.
    public long getFreeBytes() {
        try {
            return Files.getFileStore(Files.createDirectories(directory)).getUsableSpace();
        } catch (IOException e) {
            throw UserFacingException.fromIoError("write " + file, e);
        }
    }

    /// Replaces the file atomically with the arrays, in the order in which they were added.
    ///
    /// @throws java.util.concurrent.CancellationException if `token` is cancelled; the file is then unchanged
    public void writeFile(CancellationToken token) {
        AtomicFiles.replace(file, out -> {
            try (var zip = new ZipOutputStream(out)) {
                for (BufferedArray array : arrays) {
                    array.moveTo(zip, token);
                }
            }
        });
    }

    /// Deletes the temporary files.
    @Override
    public void close() {
        arrays.forEach(array -> IOUtils.closeQuietly(array.channel));
    }

    private BufferedArray addArray(String name, String typeCode, int elementBytes, List<Integer> shape) {
        var array = new BufferedArray(
                name,
                encodeHeader(typeCode, shape),
                shape.stream().mapToLong(length -> length).reduce(elementBytes, Math::multiplyExact));
        arrays.add(array);
        return array;
    }

    private static byte[] encodeHeader(String typeCode, List<Integer> shape) {
        String dictionary = "{'descr': '%s', 'fortran_order': False, 'shape': (%s), }"
                .formatted(typeCode, shape.stream().map(length -> length + ",").collect(Collectors.joining(" ")));
        String text = dictionary
                + " ".repeat(Math.floorMod(-(PREAMBLE_BYTES + dictionary.length() + 1), HEADER_ALIGNMENT)) + "\n";
        return allocateBuffer(PREAMBLE_BYTES + text.length())
                .put("\u0093NUMPY\1\0".getBytes(StandardCharsets.ISO_8859_1))
                .putShort((short) text.length())
                .put(text.getBytes(StandardCharsets.ISO_8859_1))
                .array();
    }

    private static ByteBuffer encodeIntegers(int[] values) {
        ByteBuffer bytes = allocateBuffer(Integer.BYTES * values.length);
        bytes.asIntBuffer().put(values);
        return bytes;
    }

    private static ByteBuffer allocateBuffer(int byteCount) {
        return ByteBuffer.allocate(byteCount).order(ByteOrder.LITTLE_ENDIAN);
    }

    /// One `.npy` entry, whose values are in a temporary file that is created at the first write.
    private final class BufferedArray {
        private final String name;
        private final byte[] header;
        private final long byteCount;
        private final CRC32 checksum = new CRC32();
        private @Nullable FileChannel channel;

        BufferedArray(String name, byte[] header, long byteCount) {
            this.name = name;
            this.header = header;
            this.byteCount = byteCount;
            checksum.update(header);
        }

        void appendBytes(ByteBuffer bytes) {
            checksum.update(bytes.duplicate());
            try {
                while (bytes.hasRemaining()) {
                    getOrOpenChannel().write(bytes);
                }
            } catch (IOException e) {
                throw UserFacingException.fromIoError("write " + file, e);
            }
        }

        /// Writes this array to `zip`, which verifies its size and checksum, and deletes the temporary file.
        void moveTo(ZipOutputStream zip, CancellationToken token) throws IOException {
            var entry = new ZipEntry(name + ".npy");
            entry.setMethod(ZipEntry.STORED);
            entry.setSize(header.length + byteCount);
            entry.setCrc(checksum.getValue());
            entry.setTimeLocal(ENTRY_TIME);
            zip.putNextEntry(entry);
            zip.write(header);
            try (InputStream in = Channels.newInputStream(getOrOpenChannel().position(0))) {
                byte[] buffer = new byte[COPY_BUFFER_BYTES];
                for (int count = in.read(buffer); count > 0; count = in.read(buffer)) {
                    token.throwIfCancelled();
                    zip.write(buffer, 0, count);
                }
            }
            zip.closeEntry();
        }

        private FileChannel getOrOpenChannel() throws IOException {
            if (channel == null) {
                channel = FileChannel.open(
                        Files.createDirectories(directory).resolve("." + UUID.randomUUID() + ".part"),
                        CREATE_NEW,
                        READ,
                        WRITE,
                        DELETE_ON_CLOSE);
            }
            return channel;
        }
    }
}
