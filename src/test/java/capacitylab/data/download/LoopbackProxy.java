package capacitylab.data.download;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Base64;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.commons.io.IOUtils;

/// An HTTP proxy that requires a password, tunnels every CONNECT to one loopback port, and can disconnect its tunnels.
final class LoopbackProxy implements AutoCloseable {
    private static final String CREDENTIALS = Base64.getEncoder().encodeToString("student:p@ss".getBytes(ISO_8859_1));

    /// The number of tunnels still to disconnect, each after [#disconnectAfterBytes] from the server.
    final AtomicInteger remainingDisconnectCount = new AtomicInteger();

    private final ServerSocket listener = new ServerSocket(0, 0, InetAddress.getLoopbackAddress());
    private final int serverPort;
    private final int disconnectAfterBytes;

    LoopbackProxy(int serverPort, int disconnectAfterBytes) throws IOException {
        this.serverPort = serverPort;
        this.disconnectAfterBytes = disconnectAfterBytes;
        Thread.startVirtualThread(() -> {
            try {
                while (true) {
                    Socket client = listener.accept();
                    Thread.startVirtualThread(() -> serveClient(client));
                }
            } catch (IOException _) {
                // The listener was closed.
            }
        });
    }

    /// Returns the value for `https_proxy`.
    String getUrl() {
        return "http://student:p%40ss@localhost:" + listener.getLocalPort();
    }

    private void serveClient(Socket client) {
        try (client) {
            if (!readHeaders(client.getInputStream()).contains(CREDENTIALS)) {
                client.getOutputStream()
                        .write(
                                "HTTP/1.1 407 Denied\r\nProxy-Authenticate: Basic realm=\"test\"\r\nConnection: close\r\n\r\n"
                                        .getBytes(ISO_8859_1));
                return;
            }
            try (var server = new Socket(InetAddress.getLoopbackAddress(), serverPort)) {
                client.getOutputStream().write("HTTP/1.1 200 OK\r\n\r\n".getBytes(ISO_8859_1));
                Thread.startVirtualThread(() -> forwardRequests(client, server));
                long limit = remainingDisconnectCount.get() > 0 ? disconnectAfterBytes : Long.MAX_VALUE;
                if (IOUtils.copyLarge(server.getInputStream(), client.getOutputStream(), 0, limit) == limit) {
                    remainingDisconnectCount.decrementAndGet();
                }
            }
        } catch (IOException _) {
            // The client disconnected.
        }
    }

    private static void forwardRequests(Socket client, Socket server) {
        try {
            client.getInputStream().transferTo(server.getOutputStream());
            server.shutdownOutput();
        } catch (IOException _) {
            // The tunnel was disconnected.
        }
    }

    private static String readHeaders(InputStream in) throws IOException {
        var headers = new StringBuilder();
        for (int next = in.read(); next >= 0; next = in.read()) {
            if (headers.append((char) next).toString().endsWith("\r\n\r\n")) {
                break;
            }
        }
        return headers.toString();
    }

    @Override
    public void close() throws IOException {
        listener.close();
    }
}
