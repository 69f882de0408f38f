package capacitylab.network;

import capacitylab.format.Ranges;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.annotation.JsonTypeName;
import java.util.Optional;
import java.util.stream.Stream;

/// One layer of a user's network. Convolutions and dense layers include their batch norm, activation and noise.
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "type")
@JsonInclude(JsonInclude.Include.NON_DEFAULT)
public sealed interface Layer {
    int MAX_UNITS = 8192;
    int MAX_WINDOW_SIZE = 32;

    /// A convolution with `filters` filters of `size` × `size` pixels.
    @JsonTypeName("conv")
    record Conv(
            int filters,
            int size,
            @JsonProperty(required = true) int stride,
            Optional<LayerOverrides> overrides) implements Layer {
        public Conv {
            requireUnits("filters", filters);
            requireWindow(size, stride);
        }

        public Conv(int filters, int size, int stride) {
            this(filters, size, stride, Optional.empty());
        }
    }

    /// A convolution with one separate filter per channel.
    @JsonTypeName("depthwise")
    record Depthwise(
            int size, @JsonProperty(required = true) int stride, Optional<LayerOverrides> overrides) implements Layer {
        public Depthwise {
            Ranges.requireRange("size", size, 1, 11);
            requireWindow(size, stride);
        }

        public Depthwise(int size, int stride) {
            this(size, stride, Optional.empty());
        }
    }

    /// Max pooling.
    ///
    /// @param padded whether the input is padded in the same way as for the network's convolutions
    @JsonTypeName("max-pool")
    record MaxPool(int size, @JsonProperty(required = true) int stride, boolean padded) implements Layer {
        public MaxPool {
            requireWindow(size, stride);
        }

        public MaxPool(int size, int stride) {
            this(size, stride, false);
        }
    }

    /// Average pooling, without padding.
    @JsonTypeName("average-pool")
    record AveragePool(
            int size, @JsonProperty(required = true) int stride) implements Layer {
        public AveragePool {
            requireWindow(size, stride);
        }
    }

    /// Averages each channel over all pixels.
    @JsonTypeName("global-pool")
    record GlobalPool() implements Layer {}

    /// A fully connected layer, which flattens its input.
    @JsonTypeName("dense")
    record Dense(int units, Optional<LayerOverrides> overrides) implements Layer {
        public Dense {
            requireUnits("units", units);
        }

        public Dense(int units) {
            this(units, Optional.empty());
        }
    }

    /// In training, sets `percent` % of its input to zero and scales up the remainder.
    @JsonTypeName("dropout")
    record Dropout(int percent) implements Layer {
        public Dropout {
            Ranges.requireRange("percent", percent, 1, 99);
        }
    }

    /// Adds noise at a position that does not follow an activation.
    @JsonTypeName("noise")
    record Noise(Optional<LayerOverrides> overrides) implements Layer {}

    /// The concatenation of a 1×1 and a 3×3 convolution.
    @JsonTypeName("inception")
    record Inception(int filters1x1, int filters3x3, Optional<LayerOverrides> overrides) implements Layer {
        public Inception {
            requireUnits("filters1x1", filters1x1);
            requireUnits("filters3x3", filters3x3);
        }

        public Inception(int filters1x1, int filters3x3) {
            this(filters1x1, filters3x3, Optional.empty());
        }
    }

    /// The concatenation of a 3×3 convolution and a 3×3 max pool, both with stride 2.
    @JsonTypeName("downsample")
    record Downsample(int filters, Optional<LayerOverrides> overrides) implements Layer {
        public Downsample {
            requireUnits("filters", filters);
        }

        public Downsample(int filters) {
            this(filters, Optional.empty());
        }
    }

    /// ResNet-50's block: 1×1, 3×3 and 1×1 convolutions, added to the input, which is projected if its shape differs.
    @JsonTypeName("residual")
    record Residual(
            int filters,
            int outputs,
            @JsonProperty(required = true) int stride,
            Optional<LayerOverrides> overrides) implements Layer {
        public Residual {
            requireUnits("filters", filters);
            requireUnits("outputs", outputs);
            requireWindow(3, stride);
        }

        public Residual(int filters, int outputs, int stride) {
            this(filters, outputs, stride, Optional.empty());
        }
    }

    /// ResNet-18's block: two 3×3 convolutions, added to the input, which is projected if its shape differs.
    @JsonTypeName("basic-residual")
    record BasicResidual(
            int filters, @JsonProperty(required = true) int stride, Optional<LayerOverrides> overrides)
            implements Layer {
        public BasicResidual {
            requireUnits("filters", filters);
            requireWindow(3, stride);
        }

        public BasicResidual(int filters, int stride) {
            this(filters, stride, Optional.empty());
        }
    }

    /// DenseNet's block. Each repeat normalises and activates all earlier channels, and appends `growth` new
    /// channels, computed by a 1×1 convolution with four times as many filters and a 3×3 convolution.
    @JsonTypeName("dense-block")
    record DenseBlock(int repeats, int growth, Optional<LayerOverrides> overrides) implements Layer {
        public DenseBlock {
            Ranges.requireRange("repeats", repeats, 1, 64);
            Ranges.requireRange("growth", growth, 1, 256);
        }

        public DenseBlock(int repeats, int growth) {
            this(repeats, growth, Optional.empty());
        }
    }

    /// The layer after a dense block: batch norm, activation and noise, followed by a linear 1×1 convolution.
    @JsonTypeName("transition")
    record Transition(int filters, Optional<LayerOverrides> overrides) implements Layer {
        public Transition {
            requireUnits("filters", filters);
        }
    }

    /// Batch norm, activation and noise only, as after the last dense block.
    @JsonTypeName("normalise")
    record Normalise(Optional<LayerOverrides> overrides) implements Layer {}

    /// Crops to the central `size` × `size` pixels.
    @JsonTypeName("crop")
    record Crop(int size) implements Layer {
        public Crop {
            Ranges.requireRange("size", size, 1, NetworkDefinition.MAX_IMAGE_SIZE);
        }
    }

    /// Returns this layer's overrides, or empty if it has none or its type does not support them.
    default Optional<LayerOverrides> overrides() {
        return Optional.empty();
    }

    /// Returns whether this type of layer can have [#overrides].
    default boolean supportsOverrides() {
        return Stream.of(getClass().getRecordComponents())
                .anyMatch(component -> component.getName().equals("overrides"));
    }

    /// Returns this layer's overrides, or [LayerOverrides#NONE] if it has none.
    default LayerOverrides getEffectiveOverrides() {
        return overrides().orElse(LayerOverrides.NONE);
    }

    /// Returns the number of filters or units that a bottleneck would reduce, or 0 if there are none or a parallel
    /// branch bypasses them.
    default int getNarrowableWidth() {
        return switch (this) {
            case Conv conv -> conv.filters;
            case Dense dense -> dense.units;
            case Residual block -> block.filters;
            case BasicResidual block -> block.filters;
            case DenseBlock block -> 4 * block.growth;
            case Transition transition -> transition.filters;
            default -> 0;
        };
    }

    /// Returns a short label with this layer's type and dimensions, such as "Conv 16, 3×3 /2".
    default String getTitle() {
        return switch (this) {
            case Conv conv -> "Conv " + conv.filters + ", " + formatSize(conv.size) + formatStride(conv.stride);
            case Depthwise conv -> "Depthwise " + formatSize(conv.size) + formatStride(conv.stride);
            case MaxPool pool -> "Max pool " + formatSize(pool.size) + " /" + pool.stride;
            case AveragePool pool -> "Avg pool " + formatSize(pool.size) + " /" + pool.stride;
            case GlobalPool _ -> "Global pool";
            case Dense dense -> "Dense " + dense.units;
            case Dropout dropout -> "Dropout " + dropout.percent + " %";
            case Noise _ -> "Noise";
            case Inception block -> "Inception " + block.filters1x1 + "+" + block.filters3x3;
            case Downsample block -> "Downsample " + block.filters;
            case Residual block -> "Residual " + block.filters + "→" + block.outputs + formatStride(block.stride);
            case BasicResidual block -> "Basic residual " + block.filters + formatStride(block.stride);
            case DenseBlock block -> "Dense block " + block.repeats + "×" + block.growth;
            case Transition transition -> "Transition " + transition.filters;
            case Normalise _ -> "Normalise";
            case Crop crop -> "Crop to " + formatSize(crop.size);
        };
    }

    private static String formatSize(int size) {
        return size + "×" + size;
    }

    /// Returns a title's suffix for `stride`, such as " /2", which is empty for a stride of 1.
    static String formatStride(int stride) {
        return stride == 1 ? "" : " /" + stride;
    }

    private static void requireUnits(String name, int count) {
        Ranges.requireRange(name, count, 1, MAX_UNITS);
    }

    private static void requireWindow(int size, int stride) {
        Ranges.requireRange("size", size, 1, MAX_WINDOW_SIZE);
        Ranges.requireRange("stride", stride, 1, MAX_WINDOW_SIZE);
    }
}
