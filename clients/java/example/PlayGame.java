import io.grpc.StatusRuntimeException;
import io.inarow.client.InarowClient;
import io.inarow.v1.BestMoveRequest;
import io.inarow.v1.Cell;
import io.inarow.v1.EngineServiceGrpc.EngineServiceBlockingStub;
import io.inarow.v1.GameState;
import io.inarow.v1.Outcome;
import io.inarow.v1.Position;
import io.inarow.v1.Rules;
import io.inarow.v1.Side;
import io.inarow.v1.Topology;
import io.inarow.v1.ValidateMoveRequest;
import io.inarow.v1.ValidateMoveResponse;
import java.util.concurrent.TimeUnit;

/** Plays a whole game of Connect Four on a Klein bottle: a naive player against the AI. */
public final class PlayGame {
  public static void main(String[] args) {
    try (InarowClient client = InarowClient.create(args.length > 0 ? args[0] : "127.0.0.1:50051")) {
      // One deadline for the whole game.
      EngineServiceBlockingStub engine = client.engine().withDeadlineAfter(1, TimeUnit.MINUTES);

      Rules rules = Rules.newBuilder().setTopology(Topology.TOPOLOGY_KLEIN).build();
      Position start = Position.newBuilder().setRules(rules).build();

      // An illegal move is an answer, not an error, and leaves the state as it was.
      ValidateMoveResponse tried = play(engine, start, Cell.newBuilder().setColumn(8).build());
      if (!tried.getLegal()) {
        System.out.printf("Refused (%s): %s%n", tried.getReason(), tried.getMessage());
      }

      GameState state = tried.getState();
      while (state.getOutcome() == Outcome.OUTCOME_ONGOING) {
        state =
            state.getToMove() == Side.SIDE_FIRST
                ? play(engine, state.getPosition(), state.getLegalMoves(0)).getState()
                : reply(engine, state.getPosition());
      }
      System.out.println(state.getBoard().replace('/', '\n'));
      System.out.printf("%s after %s%n", state.getOutcome(), state.getPosition().getMoves());

      // A request that cannot be answered is an error with a stable reason.
      try {
        reply(engine, state.getPosition());
      } catch (StatusRuntimeException error) {
        System.out.println("No more moves: " + InarowClient.reason(error));
      }
    }
  }

  static ValidateMoveResponse play(EngineServiceBlockingStub engine, Position position, Cell move) {
    return engine.validateMove(
        ValidateMoveRequest.newBuilder().setPosition(position).setMove(move).build());
  }

  static GameState reply(EngineServiceBlockingStub engine, Position position) {
    return engine
        .bestMove(BestMoveRequest.newBuilder().setPosition(position).setDepth(6).build())
        .getState();
  }
}
