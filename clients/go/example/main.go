// Plays a whole game of Connect Four on a Klein bottle: a naive player against the AI.
//
// Usage: go run ./example [ADDRESS]
package main

import (
	"context"
	"fmt"
	"log"
	"os"
	"strings"
	"time"

	"github.com/inarow/inarow/clients/go/inarow"
	pb "github.com/inarow/inarow/clients/go/inarowv1"
)

func main() {
	address := "127.0.0.1:50051"
	if len(os.Args) > 1 {
		address = os.Args[1]
	}
	if err := play(address); err != nil {
		log.Fatal(err)
	}
}

func play(address string) error {
	client, err := inarow.NewClient(address)
	if err != nil {
		return err
	}
	defer client.Close()

	// One deadline for the whole game.
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()

	start := &pb.Position{Rules: &pb.Rules{Topology: pb.Topology_TOPOLOGY_KLEIN}}

	// An illegal move is an answer, not an error, and leaves the state as it was.
	tried, err := client.ValidateMove(ctx, &pb.ValidateMoveRequest{Position: start, Move: &pb.Cell{Column: 8}})
	if err != nil {
		return err
	}
	if !tried.Legal {
		fmt.Printf("Refused (%s): %s\n", tried.Reason, tried.Message)
	}

	state := tried.State
	for state.Outcome == pb.Outcome_OUTCOME_ONGOING {
		if state, err = takeTurn(ctx, client, state); err != nil {
			return err
		}
	}
	fmt.Println(strings.ReplaceAll(state.Board, "/", "\n"))
	fmt.Printf("%s after %s\n", state.Outcome, state.Position.GetMoves())

	// A request that cannot be answered is an error with a stable reason.
	if _, err := client.BestMove(ctx, &pb.BestMoveRequest{Position: state.Position}); err != nil {
		fmt.Println("No more moves:", inarow.Reason(err))
	}
	return nil
}

func takeTurn(ctx context.Context, client *inarow.Client, state *pb.GameState) (*pb.GameState, error) {
	if state.ToMove == pb.Side_SIDE_FIRST {
		played, err := client.ValidateMove(ctx, &pb.ValidateMoveRequest{
			Position: state.Position,
			Move:     state.LegalMoves[0],
		})
		return played.GetState(), err
	}
	reply, err := client.BestMove(ctx, &pb.BestMoveRequest{
		Position: state.Position,
		Strength: &pb.BestMoveRequest_Depth{Depth: 6},
	})
	return reply.GetState(), err
}
