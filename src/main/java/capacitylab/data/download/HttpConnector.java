package capacitylab.data.download;

import capacitylab.error.UserFacingException;
import java.io.IOException;
import java.net.Authenticator;
import java.net.HttpURLConnection;
import java.net.InetSocketAddress;
import java.net.PasswordAuthentication;
import java.net.ProtocolException;
import java.net.Proxy;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/// Sends GET requests through the proxy that the environment names, and follows redirects. Without such a variable,
/// Java uses the system's proxy, which `jvm.options` enables.
///
/// It uses `HttpURLConnection`, whose timeout covers a body that stalls; `HttpClient`'s does not.
record HttpConnector(Environment environment) {
    private static final int TIMEOUT_MILLISECONDS = 30_000;
    private static final int MAX_REDIRECT_COUNT = 10;
    private static final Set<Integer> REDIRECT_STATUSES = Set.of(301, 302, 303, 307, 308);
    private static final Set<String> SCHEMES = Set.of("http", "https");

    /// Returns the first response that is not a redirect. The caller disconnects it.
    ///
    /// @param offset the index of the first byte to request
    HttpURLConnection sendRequest(URI uri, long offset) throws IOException {
        URI target = uri;
        for (int redirectCount = 0; redirectCount <= MAX_REDIRECT_COUNT; redirectCount++) {
            HttpURLConnection connection = openConnection(target);
            connection.setInstanceFollowRedirects(false);
            connection.setConnectTimeout(TIMEOUT_MILLISECONDS);
            connection.setReadTimeout(TIMEOUT_MILLISECONDS);
            if (offset > 0) {
                connection.setRequestProperty("Range", "bytes=" + offset + "-");
            }
            if (!REDIRECT_STATUSES.contains(connection.getResponseCode())) {
                return connection;
            }
            String location = StringUtils.defaultString(connection.getHeaderField("Location"));
            connection.disconnect();
            try {
                target = target.resolve(new URI(location));
            } catch (URISyntaxException e) {
                throw new IOException("the server redirects to an invalid URL", e);
            }
        }
        throw new ProtocolException("the server redirects more than " + MAX_REDIRECT_COUNT + " times");
    }

    /// Returns the proxy that the environment specifies for `uri`, unless `no_proxy` excludes its host.
    Optional<URI> findProxy(URI uri) {
        String variableName = uri.getScheme().toLowerCase(Locale.ROOT) + "_proxy";
        return environment
                .findFirst(variableName, variableName.toUpperCase(Locale.ROOT), "all_proxy", "ALL_PROXY")
                .filter(_ -> !isExcluded(uri))
                .map(value -> parseProxy(variableName, value));
    }

    private HttpURLConnection openConnection(URI uri) throws IOException {
        if (uri.getHost() == null
                || !SCHEMES.contains(StringUtils.lowerCase(String.valueOf(uri.getScheme()), Locale.ROOT))) {
            throw new ProtocolException(uri + " is not an http or https URL");
        }
        Optional<URI> proxy = findProxy(uri);
        if (proxy.isEmpty()) {
            return (HttpURLConnection)
                    (isExcluded(uri)
                            ? uri.toURL().openConnection(Proxy.NO_PROXY)
                            : uri.toURL().openConnection());
        }
        boolean socks = isSocks(proxy.get());
        int defaultPort = socks ? 1080 : 80;
        var proxyAddress = new InetSocketAddress(
                proxy.get().getHost(),
                proxy.get().getPort() < 0 ? defaultPort : proxy.get().getPort());
        var connection = (HttpURLConnection)
                uri.toURL().openConnection(new Proxy(socks ? Proxy.Type.SOCKS : Proxy.Type.HTTP, proxyAddress));
        if (proxy.get().getUserInfo() != null) {
            connection.setAuthenticator(new ProxyAuthenticator(proxy.get().getUserInfo()));
        }
        return connection;
    }

    private boolean isExcluded(URI uri) {
        String host = "." + StringUtils.lowerCase(String.valueOf(uri.getHost()), Locale.ROOT);
        return environment.findFirst("no_proxy", "NO_PROXY").stream()
                .flatMap(list -> Stream.of(StringUtils.split(list.toLowerCase(Locale.ROOT), ", ")))
                .map(entry -> entry.equals("*") ? "" : "." + StringUtils.stripStart(entry, "*."))
                .anyMatch(suffix -> host.endsWith(suffix) || (host + ":" + uri.getPort()).endsWith(suffix));
    }

    /// Parses a proxy variable. The error message omits `value`, which may contain a password.
    private static URI parseProxy(String variableName, String value) {
        var error = new UserFacingException(
                variableName + " must have the form http://[user:password@]host:port or socks5://host:port");
        try {
            var proxy = new URI(value.contains("://") ? value : "http://" + value);
            if (proxy.getHost() == null
                    || proxy.getPort() > 65_535
                    || !(isSocks(proxy)
                            || StringUtils.defaultString(proxy.getScheme()).matches("(?i)https?"))) {
                throw error;
            }
            return proxy;
        } catch (URISyntaxException _) {
            throw error;
        }
    }

    private static boolean isSocks(URI proxy) {
        return StringUtils.defaultString(proxy.getScheme()).matches("(?i)socks.*");
    }

    /// Responds only to the proxy's challenge, so that the server never receives the credentials.
    private static final class ProxyAuthenticator extends Authenticator {
        private final String userInfo;

        ProxyAuthenticator(String userInfo) {
            this.userInfo = userInfo;
        }

        @Override
        protected @Nullable PasswordAuthentication getPasswordAuthentication() {
            return getRequestorType() == RequestorType.PROXY
                    ? new PasswordAuthentication(
                            StringUtils.substringBefore(userInfo, ":"),
                            StringUtils.substringAfter(userInfo, ":").toCharArray())
                    : null;
        }
    }
}
