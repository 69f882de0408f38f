package capacitylab.evaluation;

import capacitylab.data.DataSplit;
import capacitylab.format.KeywordEnum;
import java.util.List;

/// The part of a data set that a network is evaluated on.
public enum EvaluationSplit implements KeywordEnum {
    TRAIN,
    TEST,
    /// Every image of the data set with its true label, whatever the run was trained on.
    ALL;

    /// Returns the split whose keyword is `text`.
    public static EvaluationSplit parse(String text) {
        return KeywordEnum.parse(EvaluationSplit.class, "split", text);
    }

    List<DataSplit> listDataSplits() {
        return switch (this) {
            case TRAIN -> List.of(DataSplit.TRAINING);
            case TEST -> List.of(DataSplit.TEST);
            case ALL -> List.of(DataSplit.values());
        };
    }
}
