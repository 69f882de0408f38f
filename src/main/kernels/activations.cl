// The activation functions. For each Java `Activation`, KernelSource.java adds CASE(code, name) to
// FOR_EACH_ACTIVATION(CASE), so the source compiles only if apply_<name> and backpropagate_<name> are defined here.
// Both take the pre-activation `x`, and the `ceiling` that only ReLU uses. The second returns `gradient` times the
// derivative at `x`.

FUNCTION float apply_relu(float x, float ceiling) { return x < 0 ? 0.0f : x > ceiling ? ceiling : x; }

FUNCTION float backpropagate_relu(float x, float ceiling, float gradient) {
    return x > 0 && x < ceiling ? gradient : 0.0f;
}

FUNCTION float apply_leaky_relu(float x, float ceiling) { return x < 0 ? LEAKY_SLOPE * x : x; }

FUNCTION float backpropagate_leaky_relu(float x, float ceiling, float gradient) {
    return x > 0 ? gradient : LEAKY_SLOPE * gradient;
}

FUNCTION float apply_sigmoid(float x, float ceiling) { return fast_reciprocal(1.0f + fast_exp(-x)); }

FUNCTION float backpropagate_sigmoid(float x, float ceiling, float gradient) {
    float y = apply_sigmoid(x, ceiling);
    return gradient * (y * (1.0f - y));
}

FUNCTION float apply_tanh(float x, float ceiling) { return 2.0f * apply_sigmoid(2.0f * x, ceiling) - 1.0f; }

FUNCTION float backpropagate_tanh(float x, float ceiling, float gradient) {
    return 4.0f * backpropagate_sigmoid(2.0f * x, ceiling, gradient);
}

// An `activation` of 0 is the identity, here and in backpropagate_activation.
FUNCTION void apply_activation(const int width, int activation, float ceiling, float *values) {
#define APPLY_CASE(code, name)                                         \
    if (activation == code) {                                          \
        FOR_WIDTH(k) { values[k] = apply_##name(values[k], ceiling); } \
        return;                                                        \
    }
    FOR_EACH_ACTIVATION(APPLY_CASE)
}

FUNCTION void backpropagate_activation(const int width, int activation, float ceiling, const float *x,
                                       float *gradients) {
#define BACKPROPAGATE_CASE(code, name)                                                     \
    if (activation == code) {                                                              \
        FOR_WIDTH(k) { gradients[k] = backpropagate_##name(x[k], ceiling, gradients[k]); } \
        return;                                                                            \
    }
    FOR_EACH_ACTIVATION(BACKPROPAGATE_CASE)
}
