package capacitylab.data;

/// Images with their target class labels.
public final class LabelledImages {
    private final ImageSource images;
    private final int[] labels;

    public LabelledImages(ImageSource images, int[] labels) {
        this.images = images;
        this.labels = labels.clone();
    }

    public ImageSource getImages() {
        return images;
    }

    public int getImageCount() {
        return labels.length;
    }

    public int getLabel(int index) {
        return labels[index];
    }
}
