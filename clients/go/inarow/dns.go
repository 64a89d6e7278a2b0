package inarow

import (
	"context"
	"time"

	"google.golang.org/grpc/resolver"
)

const minLookupInterval = 250 * time.Millisecond

// promptDNS is gRPC's DNS resolver without its 30 s between lookups, during which a client would
// dial only replicas that a rolling restart has replaced. gRPC's setting for that would change
// every connection in the program. But a new resolver looks up at once, so this makes a new one
// each time that gRPC asks for a lookup.
type promptDNS struct {
	resolver.Builder
}

func (p promptDNS) Build(target resolver.Target, conn resolver.ClientConn, options resolver.BuildOptions) (resolver.Resolver, error) {
	lookUp := func() (*lookup, error) {
		l := &lookup{ClientConn: conn, answered: make(chan struct{}, 1)}
		var err error
		l.resolver, err = p.Builder.Build(target, l, options)
		return l, err
	}
	first, err := lookUp()
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithCancel(context.Background())
	r := &renewingResolver{wanted: make(chan struct{}, 1), closed: make(chan struct{}), cancel: cancel}
	go func() {
		defer close(r.closed)
		for current := first; ; {
			// Replacing a resolver before it has answered would starve a slow lookup.
			again := await(ctx, current.answered) && await(ctx, time.After(minLookupInterval)) && await(ctx, r.wanted)
			current.resolver.Close()
			if !again {
				return
			}
			var err error
			if current, err = lookUp(); err != nil {
				conn.ReportError(err)
				return
			}
		}
	}()
	return r, nil
}

type renewingResolver struct {
	wanted, closed chan struct{}
	cancel         context.CancelFunc
}

func (r *renewingResolver) ResolveNow(resolver.ResolveNowOptions) {
	signal(r.wanted)
}

func (r *renewingResolver) Close() {
	r.cancel()
	<-r.closed
}

// lookup stands between one of gRPC's resolvers and the connection, to see when it has answered.
type lookup struct {
	resolver.ClientConn
	resolver resolver.Resolver
	answered chan struct{}
}

func (l *lookup) UpdateState(state resolver.State) error {
	defer signal(l.answered)
	return l.ClientConn.UpdateState(state)
}

func (l *lookup) ReportError(err error) {
	defer signal(l.answered)
	l.ClientConn.ReportError(err)
}

func signal(event chan<- struct{}) {
	select {
	case event <- struct{}{}:
	default:
	}
}

// await reports whether the event came before the context ended.
func await[T any](ctx context.Context, event <-chan T) bool {
	select {
	case <-event:
		return true
	case <-ctx.Done():
		return false
	}
}
