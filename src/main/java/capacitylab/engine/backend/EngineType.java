package capacitylab.engine.backend;

import capacitylab.format.KeywordEnum;
import com.fasterxml.jackson.annotation.JsonCreator;

/// The engine that a user requests with `--engine`.
public enum EngineType implements KeywordEnum {
    AUTO,
    CPU,
    CUDA,
    OPENCL,
    DL4J;

    @JsonCreator
    public static EngineType parse(String text) {
        return KeywordEnum.parse(EngineType.class, "engine", text);
    }
}
