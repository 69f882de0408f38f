package capacitylab.engine.plan;

import capacitylab.engine.ModelState;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/// The part of a [ModelState] that training changes, on a device.
record TrainedState(
        FlatTensorBuffer weights,
        FlatTensorBuffer velocities,
        Optional<FlatTensorBuffer> secondMoments,
        FlatTensorBuffer statistics) {
    /// Returns new buffers with the same layout.
    TrainedState allocateLike() {
        return new TrainedState(
                weights.allocateLike(),
                velocities.allocateLike(),
                secondMoments.map(FlatTensorBuffer::allocateLike),
                statistics.allocateLike());
    }

    void copyTo(TrainedState target) {
        weights.copyTo(target.weights);
        velocities.copyTo(target.velocities);
        secondMoments.ifPresent(moments -> moments.copyTo(target.secondMoments.orElseThrow()));
        statistics.copyTo(target.statistics);
    }

    /// Returns the complete state in host memory.
    ///
    /// @param fixedValues the frozen weights and fixed statistics
    ModelState readState(Map<String, float[]> fixedValues) {
        var tensors = new HashMap<>(fixedValues);
        tensors.putAll(weights.readTensors());
        tensors.putAll(statistics.readTensors());
        velocities.readTensors().forEach((name, values) -> tensors.put(ModelState.getVelocityName(name), values));
        secondMoments.ifPresent(moments -> moments.readTensors()
                .forEach((name, values) -> tensors.put(ModelState.getSecondMomentName(name), values)));
        return new ModelState(tensors);
    }

    void writeState(ModelState state) {
        weights.writeTensors(state::getTensor);
        statistics.writeTensors(state::getTensor);
        velocities.writeTensors(name -> state.getTensor(ModelState.getVelocityName(name)));
        secondMoments.ifPresent(
                moments -> moments.writeTensors(name -> state.getTensor(ModelState.getSecondMomentName(name))));
    }
}
