package capacitylab.data.imagedir;

import java.awt.Graphics2D;
import java.awt.Rectangle;
import java.awt.image.BufferedImage;
import java.io.IOException;
import javax.imageio.ImageReader;
import javax.imageio.metadata.IIOMetadata;
import org.w3c.dom.Element;

/// A GIF's logical screen, of which its first frame may cover only a part.
///
/// @param width the width in pixels, enlarged to contain the frame
/// @param height the height in pixels, enlarged to contain the frame
record GifCanvas(int width, int height, Rectangle frame) {
    static GifCanvas readMetadata(ImageReader reader) throws IOException {
        Element screen = findElement(reader.getStreamMetadata(), "LogicalScreenDescriptor");
        Element descriptor = findElement(reader.getImageMetadata(0), "ImageDescriptor");
        var frame = new Rectangle(
                Integer.parseInt(descriptor.getAttribute("imageLeftPosition")),
                Integer.parseInt(descriptor.getAttribute("imageTopPosition")),
                reader.getWidth(0),
                reader.getHeight(0));
        return new GifCanvas(
                Math.max(frame.x + frame.width, Integer.parseInt(screen.getAttribute("logicalScreenWidth"))),
                Math.max(frame.y + frame.height, Integer.parseInt(screen.getAttribute("logicalScreenHeight"))),
                frame);
    }

    /// Returns the canvas's centre crop, which is transparent outside the frame.
    ///
    /// @param subsampling the subsampling period that `image` was decoded with
    BufferedImage drawFrame(BufferedImage image, int subsampling) {
        if (frame.equals(new Rectangle(width, height))) {
            return image;
        }
        int cropSize = Math.min(width, height);
        int scaledSize = Math.ceilDiv(cropSize, subsampling);
        var crop = new BufferedImage(scaledSize, scaledSize, BufferedImage.TYPE_INT_ARGB);
        Graphics2D graphics = crop.createGraphics();
        graphics.drawImage(
                image,
                (frame.x - (width - cropSize) / 2) / subsampling,
                (frame.y - (height - cropSize) / 2) / subsampling,
                null);
        graphics.dispose();
        return crop;
    }

    private static Element findElement(IIOMetadata metadata, String name) {
        return (Element) ((Element) metadata.getAsTree(metadata.getNativeMetadataFormatName()))
                .getElementsByTagName(name)
                .item(0);
    }
}
