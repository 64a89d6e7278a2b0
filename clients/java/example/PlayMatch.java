import io.inarow.client.InarowClient;
import io.inarow.client.MatchWatch;
import io.inarow.client.Player;
import io.inarow.v1.AiLevel;
import io.inarow.v1.AiOpponent;
import io.inarow.v1.CreateMatchRequest;
import io.inarow.v1.GameState;
import io.inarow.v1.Match;
import io.inarow.v1.MatchStatus;
import java.util.concurrent.TimeUnit;

/** Plays a hosted match against the AI. The server needs --store. */
public final class PlayMatch {
  public static void main(String[] args) {
    try (InarowClient client = InarowClient.create(args.length > 0 ? args[0] : "127.0.0.1:50051")) {
      // One deadline for the whole match.
      Player player = client.player().withDeadlineAfter(5, TimeUnit.MINUTES);

      AiOpponent ai = AiOpponent.newBuilder().setLevel(AiLevel.AI_LEVEL_NORMAL).build();
      Match created = player.createMatch(CreateMatchRequest.newBuilder().setAi(ai).build());
      try (MatchWatch watch = player.watchMatch(created.getId())) {
        for (Match match : watch) {
          GameState state = match.getState();
          if (match.getStatus() != MatchStatus.MATCH_STATUS_PLAYING) {
            System.out.printf("%s after %s%n", match.getOutcome(), state.getPosition().getMoves());
            break;
          }
          if (state.getToMove() == match.getYourSide()) {
            player.submitMove(match, state.getLegalMoves(0));
          }
        }
      }
    }
  }
}
