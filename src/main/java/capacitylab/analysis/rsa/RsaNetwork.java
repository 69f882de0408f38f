package capacitylab.analysis.rsa;

import capacitylab.rsa.io.ExternalModel;
import java.util.List;

/// One line of a comparison: either networks that are run on the stimuli, or the saved responses of an external model.
public sealed interface RsaNetwork {
    /// Returns the name for legends and tables.
    String getName();

    /// Returns the networks to run, one for each seed; empty for an external model.
    List<RsaModel> listSeeds();

    /// The networks of one configuration.
    ///
    /// @param models at least one
    record Seeds(List<RsaModel> models) implements RsaNetwork {
        @Override
        public String getName() {
            return models.getFirst().name() + (models.size() > 1 ? ", " + models.size() + " seeds" : "");
        }

        @Override
        public List<RsaModel> listSeeds() {
            return models;
        }
    }

    /// A model whose activations or RDMs were read from files.
    record External(ExternalModel model) implements RsaNetwork {
        @Override
        public String getName() {
            return model.name();
        }

        @Override
        public List<RsaModel> listSeeds() {
            return List.of();
        }
    }
}
