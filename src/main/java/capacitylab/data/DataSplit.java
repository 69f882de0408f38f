package capacitylab.data;

import capacitylab.format.KeywordEnum;

/// The training or the test partition of a data set.
public enum DataSplit implements KeywordEnum {
    TRAINING,
    TEST
}
