package capacitylab.cli;

import capacitylab.error.UserFacingException;
import capacitylab.format.KeywordEnum;
import capacitylab.rsa.BootstrapConfig;
import java.util.Optional;
import picocli.CommandLine.Option;

/// The options of the bootstrap in `rsa compare` and `rsa networks`.
final class BootstrapOptions {
    @Option(
            names = "--bootstrap",
            paramLabel = "FACTOR",
            description = "Computes intervals and tests by resampling subjects, stimuli or both, as rsatoolbox does.")
    private Optional<String> factor = Optional.empty();

    @Option(names = "--resamples", paramLabel = "N", description = "The number of bootstrap resamples (1000).")
    private Optional<Integer> resampleCount = Optional.empty();

    @Option(names = "--seed", paramLabel = "N", description = "The seed of the bootstrap (1).")
    private Optional<Long> seed = Optional.empty();

    /// Returns the bootstrap's settings, or empty without `--bootstrap`.
    Optional<BootstrapConfig> parseConfig() {
        if (factor.isEmpty() && (resampleCount.isPresent() || seed.isPresent())) {
            throw new UserFacingException("--resamples and --seed need --bootstrap subjects, stimuli or both");
        }
        return factor.map(keyword -> new BootstrapConfig(
                KeywordEnum.parse(BootstrapConfig.Factor.class, "--bootstrap", keyword),
                resampleCount.orElse(BootstrapConfig.DEFAULT_RESAMPLE_COUNT),
                seed.orElse(BootstrapConfig.DEFAULT_SEED)));
    }
}
