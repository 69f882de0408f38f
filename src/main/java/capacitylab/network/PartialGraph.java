package capacitylab.network;

/// A network's graph up to its first invalid layer.
///
/// @param graph has no output node if there is an error
/// @param builtLayerCount the number of valid layers, including the output layer
/// @param error describes the first invalid layer; empty if there is none
public record PartialGraph(OperationGraph graph, int builtLayerCount, String error) {}
