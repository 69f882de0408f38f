package capacitylab.data.imagedir;

/// The version of the rules that turn a directory into labelled pixels. A run's ID hashes those pixels and labels, so
/// a stored run can be resumed or inspected only under the rules that it was trained with.
enum ImportRules {
    CURRENT,

    /// The rules of the first release: only `train` and `test` or `val` are splits, samples are scaled by their
    /// type's range, a GIF's canvas is ignored, and duplicate test images are kept.
    LEGACY
}
