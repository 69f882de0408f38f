// The softmax cross-entropy loss, its gradient and the accuracy.

// Runs as one work-group, first with a thread for each image and then with a column of threads for each class.
KERNEL compute_loss(STEP_PARAMETERS, int image_count, int class_count, MAP(logits), FLOATS(bias),
                    FLOATS(loss_sums), FLOATS(correct_flags), MAP(gradient), FLOATS(bias_gradient)) {
    SHARED float scratch[THREADS];
#define LOGIT(k) (to_float(AT(logits, image * class_count + (k))) + AT(bias, k))
    for (int image = THREAD; image < image_count; image += THREADS) {
        int prediction = 0;
        float max_logit = LOGIT(0);
        for (int k = 1; k < class_count; k++) {
            float logit = LOGIT(k);
            prediction = logit > max_logit ? k : prediction;
            max_logit = logit > max_logit ? logit : max_logit;
        }
        float total = 0;
        for (int k = 0; k < class_count; k++) {
            total += exp(LOGIT(k) - max_logit);
        }
        AT(loss_sums, image) += log(total) + (max_logit - LOGIT(LABEL(image)));
        AT(correct_flags, FIRST_FLAG_INDEX + image) = prediction == LABEL(image) ? 1.0f : 0.0f;
        for (int k = 0; k < class_count; k++) {
            float logit = LOGIT(k);
            float error = exp(logit - max_logit) / total - (k == LABEL(image) ? 1.0f : 0.0f);
            AT(gradient, image * class_count + k) = to_value(error / image_count);
            AT(logits, image * class_count + k) = to_value(logit);
        }
    }
    BARRIER();
    for (int first_class = 0; first_class < class_count; first_class += GROUP_DIM) {
        int k = first_class + THREAD % GROUP_DIM;
        float total = 0;
        for (int image = THREAD / GROUP_DIM; image < image_count && k < class_count; image += GROUP_DIM) {
            total += to_float(AT(gradient, image * class_count + k));
        }
        total = reduce_sum(total, GROUP_DIM, scratch);
        if (THREAD < GROUP_DIM && k < class_count) {
            AT(bias_gradient, k) = total;
        }
    }
}
