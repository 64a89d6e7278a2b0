package io.inarow.client;

import com.google.protobuf.Duration;
import com.google.protobuf.Message;
import io.inarow.v1.BestMoveRequest;
import io.inarow.v1.BestMoveResponse;
import io.inarow.v1.Cell;
import io.inarow.v1.GameState;
import io.inarow.v1.Outcome;
import io.inarow.v1.Position;
import io.inarow.v1.RankMovesRequest;
import io.inarow.v1.RankMovesResponse;
import io.inarow.v1.Rules;
import io.inarow.v1.Topology;
import io.inarow.v1.ValidateMoveRequest;
import io.inarow.v1.ValidateMoveResponse;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;

/** The game of tests/clients/test_plain_http.py, by the JDK's HttpClient, which offers h2c. */
public final class HttpClientGame {
  private static final Duration AMPLE = Duration.newBuilder().setSeconds(30).build();

  private final HttpClient http = HttpClient.newBuilder().proxy(HttpClient.Builder.NO_PROXY).build();
  private final String service;

  private HttpClientGame(String address) {
    service = address + "/inarow.v1.EngineService/";
  }

  public static void main(String[] args) throws IOException, InterruptedException {
    HttpClientGame game = new HttpClientGame(args[0]);
    Rules rules = Rules.newBuilder().setTopology(Topology.TOPOLOGY_KLEIN).build();
    GameState state = game.followHint(Position.newBuilder().setRules(rules).build());
    while (state.getOutcome() == Outcome.OUTCOME_ONGOING) {
      Position position = state.getPosition();
      state = state.getPly() % 2 == 0 ? game.followHint(position) : game.reply(position);
    }
    System.out.printf("%s after %s%n", state.getOutcome(), state.getPosition().getMoves());
  }

  private GameState followHint(Position position) throws IOException, InterruptedException {
    var ask = RankMovesRequest.newBuilder().setPosition(position).setDepth(2).setTimeLimit(AMPLE);
    Cell hint = RankMovesResponse.parseFrom(post("RankMoves", ask)).getCandidates(0).getMove();
    var move = ValidateMoveRequest.newBuilder().setPosition(position).setMove(hint);
    return ValidateMoveResponse.parseFrom(post("ValidateMove", move)).getState();
  }

  private GameState reply(Position position) throws IOException, InterruptedException {
    var ask = BestMoveRequest.newBuilder().setPosition(position).setDepth(6).setTimeLimit(AMPLE);
    return BestMoveResponse.parseFrom(post("BestMove", ask)).getState();
  }

  private byte[] post(String method, Message.Builder message)
      throws IOException, InterruptedException {
    HttpRequest request =
        HttpRequest.newBuilder(URI.create(service + method))
            .header("content-type", "application/proto")
            .POST(HttpRequest.BodyPublishers.ofByteArray(message.build().toByteArray()))
            .build();
    HttpResponse<byte[]> response = http.send(request, HttpResponse.BodyHandlers.ofByteArray());
    if (response.statusCode() != 200) {
      throw new IOException(method + " got the status " + response.statusCode());
    }
    return response.body();
  }
}
