package capacitylab.data.imagedir;

import capacitylab.data.RejectedFile;
import capacitylab.error.UserFacingException;
import capacitylab.format.TextFormats;
import capacitylab.io.file.AtomicFiles;
import capacitylab.io.json.JsonFiles;
import capacitylab.task.TaskMonitor;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.apache.commons.codec.digest.DigestUtils;
import org.apache.commons.io.input.CloseShieldInputStream;
import org.apache.commons.io.output.CloseShieldOutputStream;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.DeserializationFeature;

/// One file of decoded images: their pixels, the index as JSON, and the pixels' length in bytes. It is memory-mapped,
/// so it may be larger than memory.
record DecodedImageCache(ImageCacheIndex index, MemorySegment pixels) {
    /// Increment this when decoding changes, to invalidate existing caches.
    private static final int VERSION = 2;

    private static final int SAMPLED_FILE_COUNT = 500;
    private static final int SAMPLED_BYTES = 16 << 10;

    private static final int DECODE_CHUNK_SIZE = 16 * Runtime.getRuntime().availableProcessors();

    private sealed interface DecodeResult {}

    @SuppressWarnings("ArrayRecordComponent") // It is never compared.
    private record Decoded(ImageCacheIndex.CachedImage image, byte[] pixels) implements DecodeResult {}

    private record Rejected(RejectedFile rejection) implements DecodeResult {}

    /// Opens the cache for the files of `scanner`, after decoding them if there is none. A cache file is named by
    /// its fingerprint and never replaced, because Windows cannot replace a file that is mapped.
    ///
    /// @param baseName the prefix shared by all versions of this cache in `directory`
    /// @param monitor receives the completed fraction
    static DecodedImageCache openOrCreate(
            ImageDirectoryScanner scanner,
            int imageSize,
            ImportRules rules,
            CacheDirectory directory,
            String baseName,
            TaskMonitor monitor) {
        String fingerprint = computeFingerprint(scanner);
        Path file = directory.resolveVersion(baseName, fingerprint);
        directory.deleteOtherVersions(baseName, file);
        return tryOpen(file, fingerprint, imageSize).orElseGet(() -> {
            try {
                writeCache(scanner, imageSize, rules, fingerprint, file, monitor);
            } catch (UserFacingException e) {
                // Another process may have written and mapped the same file in the meantime.
                return tryOpen(file, fingerprint, imageSize).orElseThrow(() -> e);
            }
            return tryOpen(file, fingerprint, imageSize)
                    .orElseThrow(() -> new UserFacingException(file + " changed while it was written. Try again"));
        });
    }

    /// Hashes the files' names, sizes and modification times. Those do not change when two directories of similar
    /// files swap names, so the hash also covers some content: that of the first file of each class and split, and
    /// of evenly spaced other files.
    private static String computeFingerprint(ImageDirectoryScanner scanner) {
        MessageDigest digest = DigestUtils.getSha256Digest();
        String rejections = scanner.rejectedFiles.stream()
                .map(rejected -> rejected.file() + ": " + rejected.reason())
                .collect(Collectors.joining(", ", "[", "]"));
        DigestUtils.updateDigest(digest, VERSION + " " + rejections);
        int stride = Math.max(1, scanner.entries.size() / SAMPLED_FILE_COUNT);
        var groups = new HashSet<String>();
        for (int i = 0; i < scanner.entries.size(); i++) {
            ImageDirectoryScanner.FileEntry entry = scanner.entries.get(i);
            String group = entry.className() + " " + entry.split();
            DigestUtils.updateDigest(digest, entry.relativePath() + " " + group + " " + entry.fingerprint() + "\n");
            if (groups.add(group) || i % stride == 0) {
                digest.update(readMiddleBytes(entry.file()));
            }
        }
        return HexFormat.of().formatHex(digest.digest());
    }

    /// Returns no bytes if `file` is unreadable; decoding then rejects it with the cause.
    private static byte[] readMiddleBytes(Path file) {
        try (SeekableByteChannel channel = Files.newByteChannel(file)) {
            return Channels.newInputStream(channel.position(Math.max(0, channel.size() - SAMPLED_BYTES) / 2))
                    .readNBytes(SAMPLED_BYTES);
        } catch (IOException _) {
            return new byte[0];
        }
    }

    private static Optional<DecodedImageCache> tryOpen(Path file, String fingerprint, int imageSize) {
        try (FileChannel channel = FileChannel.open(file)) {
            ByteBuffer trailer = ByteBuffer.allocate(Long.BYTES);
            channel.read(trailer, channel.size() - Long.BYTES);
            long pixelBytes = trailer.getLong(0);
            ImageCacheIndex cacheIndex = JsonFiles.MAPPER
                    .readerFor(ImageCacheIndex.class)
                    .without(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
                    .readValue(CloseShieldInputStream.wrap(Channels.newInputStream(channel.position(pixelBytes))));
            return cacheIndex.stamp().equals(fingerprint)
                            && pixelBytes
                                    == 3L
                                            * imageSize
                                            * imageSize
                                            * cacheIndex.images().size()
                    ? Optional.of(new DecodedImageCache(
                            cacheIndex, channel.map(FileChannel.MapMode.READ_ONLY, 0, pixelBytes, Arena.ofAuto())))
                    : Optional.empty();
        } catch (IOException | IllegalArgumentException | JacksonException _) {
            return Optional.empty();
        }
    }

    private static void writeCache(
            ImageDirectoryScanner scanner,
            int imageSize,
            ImportRules rules,
            String fingerprint,
            Path file,
            TaskMonitor monitor) {
        List<ImageDirectoryScanner.FileEntry> entries = scanner.entries;
        AtomicFiles.replace(file, out -> {
            long requiredBytes = 3L * imageSize * imageSize * entries.size();
            if (requiredBytes > Files.getFileStore(file.resolveSibling("")).getUsableSpace()) {
                throw new UserFacingException("Importing needs %s GB in %s. Free some disk space"
                        .formatted(TextFormats.formatFixed(requiredBytes / 1e9, 1), file.getParent()));
            }
            var images = new ArrayList<ImageCacheIndex.CachedImage>();
            var rejected = new ArrayList<>(scanner.rejectedFiles);
            for (int chunkStart = 0; chunkStart < entries.size(); chunkStart += DECODE_CHUNK_SIZE) {
                monitor.reportProgress((double) chunkStart / entries.size());
                monitor.token().throwIfCancelled();
                List<ImageDirectoryScanner.FileEntry> chunk =
                        entries.subList(chunkStart, Math.min(entries.size(), chunkStart + DECODE_CHUNK_SIZE));
                for (DecodeResult result : chunk.parallelStream()
                        .map(entry -> decodeFile(entry, imageSize, rules))
                        .toList()) {
                    switch (result) {
                        case Rejected(RejectedFile rejection) -> rejected.add(rejection);
                        case Decoded(ImageCacheIndex.CachedImage image, byte[] bytes) -> {
                            images.add(image);
                            out.write(bytes);
                        }
                    }
                }
            }
            JsonFiles.MAPPER.writeValue(
                    CloseShieldOutputStream.wrap(out), new ImageCacheIndex(fingerprint, images, rejected));
            out.write(ByteBuffer.allocate(Long.BYTES)
                    .putLong(3L * imageSize * imageSize * images.size())
                    .array());
        });
    }

    private static DecodeResult decodeFile(ImageDirectoryScanner.FileEntry entry, int imageSize, ImportRules rules) {
        try {
            byte[] pixels = PhotoDecoder.readPixels(entry.file(), imageSize, rules);
            long hash = ByteBuffer.wrap(DigestUtils.digest(DigestUtils.getSha256Digest(), entry.file()))
                    .getLong();
            long pixelHash = ByteBuffer.wrap(DigestUtils.sha256(pixels)).getLong();
            return new Decoded(
                    new ImageCacheIndex.CachedImage(
                            entry.relativePath(), entry.className(), entry.split(), hash, pixelHash),
                    pixels);
        } catch (IOException e) {
            return new Rejected(new RejectedFile(
                    entry.relativePath(),
                    UserFacingException.describeError(UserFacingException.fromIoError("read it", e))));
        } catch (UserFacingException e) {
            return new Rejected(new RejectedFile(entry.relativePath(), UserFacingException.describeError(e)));
        }
    }
}
