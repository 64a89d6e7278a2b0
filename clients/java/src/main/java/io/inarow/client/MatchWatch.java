package io.inarow.client;

import com.google.rpc.RetryInfo;
import io.grpc.Context;
import io.grpc.Deadline;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.inarow.v1.Match;
import io.inarow.v1.MatchServiceGrpc.MatchServiceBlockingStub;
import io.inarow.v1.WatchMatchRequest;
import io.inarow.v1.WatchMatchResponse;
import java.util.Iterator;
import java.util.NoSuchElementException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;

/**
 * The changes of a match, for one thread to loop over. Once open, it reconnects for as long as it
 * takes, and neither skips nor repeats a change. It goes on past the game's end, when a rematch may
 * still be agreed, so break out of it. A failure is thrown as a {@link StatusRuntimeException}.
 */
public final class MatchWatch implements Iterable<Match>, AutoCloseable {
  private static final long FIRST_PAUSE_MILLIS = 100;
  private static final long LONGEST_PAUSE_MILLIS = 2000;

  private final MatchServiceBlockingStub matches;
  private final BooleanSupplier clientClosed;
  private final WatchMatchRequest.Builder request;
  private final Context.CancellableContext context = Context.current().withCancellation();
  private final CountDownLatch cancelled = new CountDownLatch(1);
  private volatile boolean closed;

  private Iterator<WatchMatchResponse> stream;
  private Match pending;
  // A watch that never opened is more likely a wrong address than a restart, so it fails.
  private boolean opened;
  private long pauseMillis = FIRST_PAUSE_MILLIS;

  MatchWatch(
      MatchServiceBlockingStub matches,
      BooleanSupplier clientClosed,
      WatchMatchRequest.Builder request) {
    this.matches = matches;
    this.clientClosed = clientClosed;
    this.request = request;
    context.addListener(ended -> cancelled.countDown(), Runnable::run);
  }

  /** Returns the changes that have not been read yet. */
  @Override
  public Iterator<Match> iterator() {
    return new Iterator<>() {
      @Override
      public boolean hasNext() {
        if (pending == null) {
          pending = awaitChange();
        }
        return pending != null;
      }

      @Override
      public Match next() {
        if (!hasNext()) {
          throw new NoSuchElementException();
        }
        Match match = pending;
        pending = null;
        return match;
      }
    };
  }

  /** Ends the call. Any thread may, and a loop that is waiting then ends without an error. */
  @Override
  public void close() {
    closed = true;
    context.close();
  }

  /** Returns null when there will be no more. */
  private Match awaitChange() {
    while (!closed) {
      try {
        if (stream == null) {
          context.run(() -> stream = matches.watchMatch(request.build()));
        }
        if (!stream.hasNext()) {
          close();
          break;
        }
        WatchMatchResponse response = stream.next();
        opened = true;
        pauseMillis = FIRST_PAUSE_MILLIS;
        if (response.hasMatch()) {
          request.setAfterVersion(response.getMatch().getVersion());
          return response.getMatch();
        }
      } catch (StatusRuntimeException error) {
        stream = null;
        if (opened && isPassing(error) && !isCalledOff()) {
          pauseAfter(error);
        } else if (!closed) {
          throw error;
        }
      }
    }
    return null;
  }

  private boolean isCalledOff() {
    return context.isCancelled()
        || clientClosed.getAsBoolean()
        || Thread.currentThread().isInterrupted();
  }

  private static boolean isPassing(StatusRuntimeException error) {
    return switch (error.getStatus().getCode()) {
      case UNAVAILABLE, RESOURCE_EXHAUSTED -> true;
      // How a stream ends when a proxy resets it. With a reason, it is the server's last word.
      case CANCELLED, INTERNAL, UNKNOWN -> InarowClient.reason(error).isEmpty();
      default -> false;
    };
  }

  private void pauseAfter(StatusRuntimeException error) {
    long millis =
        ErrorDetails.find(error, RetryInfo.class)
            .map(RetryInfo::getRetryDelay)
            .map(delay -> delay.getSeconds() * 1000 + delay.getNanos() / 1_000_000)
            .orElse((long) (pauseMillis * ThreadLocalRandom.current().nextDouble(0.8, 1.2)));
    pauseMillis = Math.min(3 * pauseMillis, LONGEST_PAUSE_MILLIS);
    long nanos = TimeUnit.MILLISECONDS.toNanos(millis);
    Deadline deadline = matches.getCallOptions().getDeadline();
    if (deadline != null) {
      nanos = Math.min(nanos, deadline.timeRemaining(TimeUnit.NANOSECONDS));
    }
    try {
      cancelled.await(nanos, TimeUnit.NANOSECONDS);
    } catch (InterruptedException interrupted) {
      Thread.currentThread().interrupt();
      throw Status.CANCELLED.withCause(interrupted).asRuntimeException();
    }
  }
}
