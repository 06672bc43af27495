package batch

import (
	"context"
	"math/rand/v2"
	"time"
)

// Each question is work for a controller that the whole site shares, so the pauses between them double.
const (
	hurriedPause = 250 * time.Millisecond
	firstPause   = time.Second
	longestPause = 30 * time.Second
)

// A Watch asks about one job no more often than is polite, however often it is polled.
type Watch struct {
	client  Client
	id      string
	last    Status
	asked   bool
	failing bool
	pause   time.Duration
	next    time.Time
}

// Watch starts to watch a job.
func (c Client) Watch(id string) *Watch {
	return &Watch{client: c, id: id, pause: firstPause, next: time.Now().Add(firstPause)}
}

// Hurry shortens the pauses again, for a job that is about to end.
func (w *Watch) Hurry() { w.pause, w.next = hurriedPause, time.Now().Add(hurriedPause) }

// Poll gives the latest that is known. Of a row of failed questions, only the first gives an error.
func (w *Watch) Poll(ctx context.Context) (status Status, changed bool, err error) {
	if time.Now().Before(w.next) {
		return w.last, false, nil
	}
	status, err = w.client.Status(ctx, w.id)
	// The jitter keeps jobs that were submitted together from asking together.
	w.next = time.Now().Add(w.pause + rand.N(w.pause/4))
	w.pause = min(2*w.pause, longestPause)
	failedBefore := w.failing
	switch w.failing = err != nil; {
	case w.failing && failedBefore:
		return w.last, false, nil
	case w.failing:
		return w.last, false, err
	}
	changed = !w.asked || status != w.last
	w.last, w.asked = status, true
	return status, changed, nil
}
