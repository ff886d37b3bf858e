// Package ordered does work in parallel, and hands the results on in the order of the items.
package ordered

import (
	"context"
	"iter"

	"golang.org/x/sync/errgroup"
)

// lead is how many results per worker may wait for an earlier, slower one. It bounds the memory.
const lead = 16

// Map calls work for each item, atOnce at a time, and emit for each result, one at a time.
// The error is that of the first item that has one.
func Map[T, R any](ctx context.Context, atOnce int, items iter.Seq[T], work func(context.Context, T) (R, error), emit func(R) error) error {
	type outcome struct {
		result R
		err    error
	}
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	waiting := make(chan chan outcome, lead*atOnce)
	var workers, emitter errgroup.Group
	workers.SetLimit(atOnce)
	emitter.Go(func() (err error) {
		for next := range waiting {
			done := <-next
			if err != nil {
				continue // the rest is only waited for
			}
			err = done.err
			if err == nil {
				err = emit(done.result)
			}
			if err != nil {
				stop()
			}
		}
		return err
	})
	for item := range items {
		if ctx.Err() != nil {
			break
		}
		next := make(chan outcome, 1)
		waiting <- next
		workers.Go(func() error {
			result, err := work(ctx, item)
			next <- outcome{result, err}
			return nil
		})
	}
	close(waiting)
	if err := emitter.Wait(); err != nil {
		return err
	}
	return ctx.Err()
}
