// The element-wise updates of the batch-norm running averages and of the weights.

KERNEL update_running_average(STEP_PARAMETERS, int value_count, FLOATS(average), FLOATS(value)) {
    if (ELEMENT < value_count) {
        float decayed = AVERAGING_WEIGHT == 1 ? 0.0f : (1 - AVERAGING_WEIGHT) * AT(average, ELEMENT);
        AT(average, ELEMENT) = decayed + AVERAGING_WEIGHT * AT(value, ELEMENT);
    }
}

// Weight decay applies to the first `decayed_count` weights.
#define UPDATE STEP_PARAMETERS, int value_count, int decayed_count, float weight_decay, FLOATS(weights), \
               FLOATS(gradient), FLOATS(velocity)
#define TOTAL_GRADIENT (AT(gradient, ELEMENT) + (ELEMENT < decayed_count ? weight_decay : 0.0f) * AT(weights, ELEMENT))

KERNEL apply_sgd_update(UPDATE) {
    if (ELEMENT < value_count) {
        float update = MOMENTUM * AT(velocity, ELEMENT) - LEARNING_RATE * TOTAL_GRADIENT;
        AT(velocity, ELEMENT) = update;
        AT(weights, ELEMENT) += update;
    }
}

// `velocity` holds the first moment. KernelSource.java defines the moments' decays and weights.
KERNEL apply_adam_update(UPDATE, FLOATS(second_moment)) {
    if (ELEMENT < value_count) {
        float total = TOTAL_GRADIENT;
        float first = FIRST_DECAY * AT(velocity, ELEMENT) + FIRST_WEIGHT * total;
        float second = SECOND_DECAY * AT(second_moment, ELEMENT) + SECOND_WEIGHT * (total * total);
        AT(velocity, ELEMENT) = first;
        AT(second_moment, ELEMENT) = second;
        AT(weights, ELEMENT) -= ADAM_STEP_SIZE * first / (sqrt(second) + ADAM_EPSILON);
    }
}
