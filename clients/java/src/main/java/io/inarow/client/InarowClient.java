package io.inarow.client;

import com.google.protobuf.Any;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.rpc.ErrorInfo;
import io.grpc.Channel;
import io.grpc.ChannelCredentials;
import io.grpc.Grpc;
import io.grpc.InsecureChannelCredentials;
import io.grpc.ManagedChannel;
import io.grpc.ManagedChannelBuilder;
import io.grpc.Metadata;
import io.grpc.protobuf.StatusProto;
import io.grpc.stub.MetadataUtils;
import io.inarow.v1.EngineServiceGrpc;
import io.inarow.v1.MatchServiceGrpc;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** A connection to an inarow server, with retries. It is safe to share between threads. */
public final class InarowClient implements AutoCloseable {
  // Every call may be retried: the engine keeps nothing, and a match change carries a request id.
  private static final Map<String, ?> RETRY_POLICY =
      Map.of(
          "maxAttempts", 5.0,
          "initialBackoff", "0.1s",
          "maxBackoff", "2s",
          "backoffMultiplier", 3.0,
          "retryableStatusCodes", List.of("UNAVAILABLE", "RESOURCE_EXHAUSTED"));

  private static final List<?> SERVICES =
      List.of(
          Map.of("service", EngineServiceGrpc.SERVICE_NAME),
          Map.of("service", MatchServiceGrpc.SERVICE_NAME));

  private static final Map<String, ?> SERVICE_CONFIG =
      Map.of(
          "loadBalancingConfig", List.of(Map.of("round_robin", Map.of())),
          "methodConfig", List.of(Map.of("name", SERVICES, "retryPolicy", RETRY_POLICY)));

  private final ManagedChannel channel;

  private InarowClient(ManagedChannel channel) {
    this.channel = channel;
  }

  /** Returns a plain-text client for a gRPC target, such as {@code 127.0.0.1:50051}. */
  public static InarowClient create(String target) {
    return create(target, InsecureChannelCredentials.create(), null);
  }

  /**
   * Returns a client that connects at its first call.
   *
   * @param credentials {@code TlsChannelCredentials.create()} trusts the system's authorities
   * @param token a bearer token to send with every call; null or empty sends none
   */
  public static InarowClient create(String target, ChannelCredentials credentials, String token) {
    ManagedChannelBuilder<?> builder =
        Grpc.newChannelBuilder(target, credentials)
            .defaultServiceConfig(SERVICE_CONFIG)
            .keepAliveTime(30, TimeUnit.SECONDS);
    if (token != null && !token.isBlank()) {
      Metadata headers = new Metadata();
      // A token that was read from a file ends in a line break.
      headers.put(
          Metadata.Key.of("authorization", Metadata.ASCII_STRING_MARSHALLER),
          "Bearer " + token.strip());
      builder.intercept(MetadataUtils.newAttachHeadersInterceptor(headers));
    }
    return new InarowClient(builder.build());
  }

  /** Returns the engine's calls. {@code withDeadlineAfter} on the result sets a deadline. */
  public EngineServiceGrpc.EngineServiceBlockingStub engine() {
    return EngineServiceGrpc.newBlockingStub(channel);
  }

  /** Returns the calls of a server that hosts matches. */
  public MatchServiceGrpc.MatchServiceBlockingStub matches() {
    return MatchServiceGrpc.newBlockingStub(channel);
  }

  /** Returns the channel, for building future or asynchronous stubs. */
  public Channel channel() {
    return channel;
  }

  /**
   * Returns the server's stable reason for a failed call, or "" if the failure did not come from
   * the server. {@code Status.fromThrowable} gives its code.
   */
  public static String reason(Throwable error) {
    try {
      com.google.rpc.Status status = StatusProto.fromThrowable(error);
      for (Any detail : status == null ? List.<Any>of() : status.getDetailsList()) {
        if (detail.is(ErrorInfo.class)) {
          return detail.unpack(ErrorInfo.class).getReason();
        }
      }
    } catch (InvalidProtocolBufferException | IllegalArgumentException mangled) {
      // Details that a proxy mangled must not hide the failure that the caller is handling.
    }
    return "";
  }

  /** Ends the connection and every call on it. */
  @Override
  public void close() {
    channel.shutdownNow();
  }
}
