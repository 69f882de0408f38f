package capacitylab.data.imagedir;

import com.drew.metadata.Directory;
import com.drew.metadata.exif.ExifDirectoryBase;
import java.awt.color.ColorSpace;
import java.awt.image.BufferedImage;
import java.awt.image.ColorModel;
import java.awt.image.ComponentColorModel;
import java.awt.image.DataBuffer;
import java.awt.image.Raster;
import java.io.IOException;
import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.apache.commons.io.function.IOSupplier;

/// Converts float, signed, 16-bit and 32-bit samples to 8 bits. The sample type does not determine the white level:
/// cameras store 10 or 12 bits in 16, and floats range up to 1 or 255. The range is therefore inferred from each
/// image's values.
final class SampleScaler {
    private static final double MAX_UINT16 = 65_535;
    private static final double[] FULL_SCALES = {1, 255, 1023, 4095, MAX_UINT16, 4_294_967_295.0};

    /// An image whose maximum is below this fraction of the next full scale would keep under 16 grey levels.
    private static final double MIN_SCALE_FRACTION = 1 / 16.0;

    /// Values of TIFF's SampleFormat and PhotometricInterpretation tags.
    private static final int SIGNED_INTEGER = 2;

    private static final int WHITE_IS_ZERO = 0;

    private final Raster raster;
    private final ColorModel model;
    private final boolean signed;

    /// The sample values that map to 0 and to 255.
    private record Range(double low, double high) {
        Range toInverted() {
            return new Range(/* low= */ high, /* high= */ low);
        }

        int convertToByte(double sample) {
            return Math.clamp(Math.round(255 * (sample - low) / (high - low)), 0, 255);
        }
    }

    private SampleScaler(Raster raster, ColorModel model, boolean signed) {
        this.raster = raster;
        this.model = model;
        this.signed = signed;
    }

    /// Returns `image` scaled to 8 bits per sample, or `image` itself if its samples already span their type's
    /// range.
    ///
    /// @param tiffTags empty unless the file is a TIFF
    /// @param rawSamples decodes a TIFF again, without the decoder's clipping of floats to 0–1 and its inversion
    static BufferedImage scaleSamples(BufferedImage image, Directory tiffTags, IOSupplier<Raster> rawSamples)
            throws IOException {
        ColorModel model = image.getColorModel();
        int colourSpace = model.getColorSpace().getType();
        boolean signed = hasTagValue(tiffTags, ExifDirectoryBase.TAG_SAMPLE_FORMAT, SIGNED_INTEGER);
        if (!(model instanceof ComponentColorModel)
                || (colourSpace != ColorSpace.TYPE_GRAY && colourSpace != ColorSpace.TYPE_RGB)
                || (model.getComponentSize(0) < Short.SIZE && !signed)) {
            return image;
        }
        boolean inverted = hasTagValue(tiffTags, ExifDirectoryBase.TAG_PHOTOMETRIC_INTERPRETATION, WHITE_IS_ZERO);
        var scaler = new SampleScaler(
                isFloatingPoint(model) || inverted ? rawSamples.get() : image.getRaster(), model, signed);
        Range range = inferRange(scaler.summariseBands(0, model.getNumColorComponents()));
        return model.getTransferType() == DataBuffer.TYPE_USHORT && range.equals(new Range(0, MAX_UINT16))
                ? image
                : scaler.convertImage(range, inverted);
    }

    static boolean isFloatingPoint(ColorModel model) {
        return model.getTransferType() == DataBuffer.TYPE_FLOAT || model.getTransferType() == DataBuffer.TYPE_DOUBLE;
    }

    private static boolean hasTagValue(Directory tags, int tag, int value) {
        int[] values = tags.getIntArray(tag);
        return values != null && values.length > 0 && values[0] == value;
    }

    /// Returns the range from 0 to the smallest full scale that contains `samples`, or else from their minimum to
    /// their maximum.
    private static Range inferRange(DoubleSummaryStatistics samples) {
        double fullScale = findFullScale(samples.getMax());
        boolean fitsFullScale = samples.getMin() >= 0
                && samples.getMax() <= fullScale
                && samples.getMax() >= MIN_SCALE_FRACTION * fullScale;
        return fitsFullScale || samples.getMin() >= samples.getMax()
                ? new Range(0, fullScale)
                : new Range(samples.getMin(), samples.getMax());
    }

    private static double findFullScale(double maximum) {
        return Arrays.stream(FULL_SCALES)
                .filter(scale -> maximum <= scale)
                .findFirst()
                .orElse(FULL_SCALES[FULL_SCALES.length - 1]);
    }

    private DoubleSummaryStatistics summariseBands(int fromBand, int toBand) {
        var statistics = new DoubleSummaryStatistics();
        for (int band = fromBand; band < toBand; band++) {
            for (int y = 0; y < raster.getHeight(); y++) {
                DoubleStream.of(readRow(y, band)).filter(Double::isFinite).forEach(statistics);
            }
        }
        return statistics;
    }

    private BufferedImage convertImage(Range range, boolean inverted) {
        int width = raster.getWidth();
        int colourCount = model.getNumColorComponents();
        var alphaRange = new Range(
                0,
                findFullScale(
                        summariseBands(colourCount, model.getNumComponents()).getMax()));
        int type = model.isAlphaPremultiplied() ? BufferedImage.TYPE_INT_ARGB_PRE : BufferedImage.TYPE_INT_ARGB;
        var result = new BufferedImage(width, raster.getHeight(), model.hasAlpha() ? type : BufferedImage.TYPE_INT_RGB);
        Range colourRange = inverted ? range.toInverted() : range;
        for (int y = 0; y < raster.getHeight(); y++) {
            for (int band = 0; band < result.getRaster().getNumBands(); band++) {
                boolean isAlphaBand = band == 3;
                int[] levels = DoubleStream.of(readRow(y, isAlphaBand ? colourCount : band % colourCount))
                        .mapToInt((isAlphaBand ? alphaRange : colourRange)::convertToByte)
                        .toArray();
                result.getRaster().setSamples(0, y, width, 1, band, levels);
            }
        }
        return result;
    }

    /// Returns one row of samples with the file's signedness. Java's rasters treat every byte as unsigned and
    /// every int as signed.
    private double[] readRow(int y, int band) {
        int width = raster.getWidth();
        if (raster.getTransferType() == (signed ? DataBuffer.TYPE_BYTE : DataBuffer.TYPE_INT)) {
            return IntStream.of(raster.getSamples(0, y, width, 1, band, new int[width]))
                    .mapToDouble(sample -> signed ? (byte) sample : Integer.toUnsignedLong(sample))
                    .toArray();
        }
        return raster.getSamples(0, y, width, 1, band, new double[width]);
    }
}
