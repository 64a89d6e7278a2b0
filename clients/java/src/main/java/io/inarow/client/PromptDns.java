package io.inarow.client;

import io.grpc.EquivalentAddressGroup;
import io.grpc.NameResolver;
import io.grpc.NameResolverProvider;
import io.grpc.NameResolverRegistry;
import io.grpc.ProxiedSocketAddress;
import io.grpc.Status;
import io.grpc.StatusOr;
import io.grpc.Uri;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.UnknownHostException;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.TimeUnit;

/**
 * Looks a name up again as soon as a connection is lost.
 *
 * <p>gRPC's resolver and the JVM each keep an answer for 30 s, during which a client would dial
 * only replicas that a rolling restart has replaced. Their settings would change every connection
 * in the program. The JVM's cache heeds letter case and DNS does not, so this reaches the system's
 * resolver by spelling the name differently each time.
 */
final class PromptDns extends NameResolver {
  private static final long MIN_INTERVAL_MILLIS = 250;
  // Enough that a spelling has left the JVM's cache before it comes round again.
  private static final int SPELLINGS = 256;

  private final URI address;
  private final Args args;

  // Used only in the channel's synchronization context.
  private Listener2 listener;
  private int lookups;
  private boolean busy;
  private boolean wanted;

  private PromptDns(URI address, Args args) {
    this.address = address;
    this.args = args;
  }

  /** Returns a registry with this resolver if gRPC would use DNS for the target, or else its own. */
  static NameResolverRegistry registryFor(String target) {
    NameResolverRegistry standard = NameResolverRegistry.getDefaultRegistry();
    String scheme = target.split(":", 2)[0];
    if (standard.getProviderForScheme(scheme) == null) {
      scheme = standard.getDefaultScheme();
    }
    if (!scheme.equals("dns")) {
      return standard;
    }
    NameResolverRegistry registry = new NameResolverRegistry();
    registry.register(new Provider(standard.getProviderForScheme("dns")));
    return registry;
  }

  @Override
  public String getServiceAuthority() {
    return address.getAuthority();
  }

  @Override
  public void start(Listener2 listener) {
    this.listener = listener;
    refresh();
  }

  @Override
  public void refresh() {
    wanted = busy;
    if (busy || listener == null) {
      return;
    }
    busy = true;
    int spelling = lookups++ % SPELLINGS;
    args.getOffloadExecutor()
        .execute(
            () -> {
              StatusOr<List<EquivalentAddressGroup>> found = lookUp(spelling);
              args.getSynchronizationContext().execute(() -> report(found));
            });
  }

  @Override
  public void shutdown() {
    listener = null;
  }

  private void report(StatusOr<List<EquivalentAddressGroup>> found) {
    if (listener == null) {
      return;
    }
    listener.onResult2(ResolutionResult.newBuilder().setAddressesOrError(found).build());
    Runnable rested =
        () -> {
          busy = false;
          if (wanted) {
            refresh();
          }
        };
    args.getSynchronizationContext()
        .schedule(
            rested, MIN_INTERVAL_MILLIS, TimeUnit.MILLISECONDS, args.getScheduledExecutorService());
  }

  private StatusOr<List<EquivalentAddressGroup>> lookUp(int spelling) {
    String host = address.getHost();
    int port = address.getPort() < 0 ? args.getDefaultPort() : address.getPort();
    try {
      ProxiedSocketAddress proxied =
          args.getProxyDetector().proxyFor(InetSocketAddress.createUnresolved(host, port));
      if (proxied != null) {
        return StatusOr.fromValue(List.of(new EquivalentAddressGroup(proxied)));
      }
      return StatusOr.fromValue(
          Arrays.stream(addressesOf(host, spelling))
              .map(ip -> new EquivalentAddressGroup(new InetSocketAddress(ip, port)))
              .toList());
    } catch (IOException | RuntimeException error) {
      return StatusOr.fromStatus(
          Status.UNAVAILABLE.withDescription("Unable to resolve host " + host).withCause(error));
    }
  }

  private static InetAddress[] addressesOf(String host, int spelling) throws UnknownHostException {
    // Each bit of the spelling flips the case of one letter.
    char[] name = host.toCharArray();
    for (int i = 0; i < name.length; i++) {
      if (Character.isLetter(name[i])) {
        name[i] ^= (char) ((spelling & 1) * ('a' ^ 'A'));
        spelling >>= 1;
      }
    }
    try {
      return InetAddress.getAllByName(new String(name));
    } catch (UnknownHostException unknown) {
      // Some readers of hosts files heed case after all.
      return InetAddress.getAllByName(host);
    }
  }

  private static final class Provider extends NameResolverProvider {
    private final NameResolverProvider standard;

    Provider(NameResolverProvider standard) {
      this.standard = standard;
    }

    @Override
    public NameResolver newNameResolver(URI target, Args args) {
      return inPlaceOf(standard.newNameResolver(target, args), args);
    }

    @Override
    public NameResolver newNameResolver(Uri target, Args args) {
      return inPlaceOf(standard.newNameResolver(target, args), args);
    }

    // gRPC's resolver is made only to read the target, and is never started.
    private static NameResolver inPlaceOf(NameResolver unused, Args args) {
      return unused == null
          ? null
          : new PromptDns(URI.create("//" + unused.getServiceAuthority()), args);
    }

    @Override
    public String getDefaultScheme() {
      return "dns";
    }

    @Override
    protected boolean isAvailable() {
      return true;
    }

    @Override
    protected int priority() {
      return 5;
    }
  }
}
