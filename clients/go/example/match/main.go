// Plays a hosted match against the AI. The server needs --store.
//
// Usage: go run ./example/match [ADDRESS]
package main

import (
	"context"
	"fmt"
	"log"
	"os"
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

	// One deadline for the whole match.
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Minute)
	defer cancel()

	player := client.Player("")
	created, err := player.CreateMatch(ctx, &pb.CreateMatchRequest{
		Opponent: &pb.CreateMatchRequest_Ai{Ai: &pb.AiOpponent{Level: pb.AiLevel_AI_LEVEL_NORMAL}},
	})
	if err != nil {
		return err
	}
	for match, err := range player.WatchMatch(ctx, created.Id) {
		if err != nil {
			return err
		}
		if match.Status != pb.MatchStatus_MATCH_STATUS_PLAYING {
			fmt.Printf("%s after %s\n", match.Outcome, match.State.Position.GetMoves())
			break
		}
		if match.State.ToMove == match.YourSide {
			if _, err := player.SubmitMove(ctx, match, match.State.LegalMoves[0]); err != nil {
				return err
			}
		}
	}
	return nil
}
