package io.inarow.client;

import com.google.protobuf.Any;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.Message;
import com.google.rpc.Status;
import io.grpc.protobuf.StatusProto;
import java.util.List;
import java.util.Optional;

/** Reads the messages that the server attaches to an error. */
final class ErrorDetails {
  private ErrorDetails() {}

  static <T extends Message> Optional<T> find(Throwable error, Class<T> type) {
    try {
      Status status = StatusProto.fromThrowable(error);
      for (Any detail : status == null ? List.<Any>of() : status.getDetailsList()) {
        if (detail.is(type)) {
          return Optional.of(detail.unpack(type));
        }
      }
    } catch (InvalidProtocolBufferException | IllegalArgumentException mangled) {
      // Details that a proxy mangled must not hide the failure that the caller is handling.
    }
    return Optional.empty();
  }
}
