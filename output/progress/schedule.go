package progress

import (
	"fmt"
	"strconv"
	"time"

	"github.com/runhpc/runhpc/harness/result"
)

// A schedule counts iterations, and estimates those to come from those that have run.
type schedule struct {
	total, done int
	jobs        map[result.Subject]*job
}

type job struct {
	left int
	// last is 0 until the job has run.
	reference, last float64
}

func (s *schedule) note(event result.Event) {
	switch e := event.(type) {
	case result.Scheduled:
		*s = schedule{total: len(e.Runs), jobs: map[result.Subject]*job{}}
		for _, run := range e.Runs {
			if s.jobs[run.Subject] == nil {
				s.jobs[run.Subject] = &job{reference: run.Reference}
			}
			s.jobs[run.Subject].left++
		}
	case result.IterationFinished:
		s.done++
		if j := s.jobs[e.Subject]; j != nil {
			j.left--
			j.last = e.Iteration.Seconds
		}
	}
}

// position gives "[ 3 of 18]", counting ahead iterations as well as the finished ones.
func (s *schedule) position(ahead int) string {
	return fmt.Sprintf("[%*d of %d]", len(strconv.Itoa(s.total)), s.done+ahead, s.total)
}

// estimate gives how long the iteration now starting will take, and all after it.
func (s *schedule) estimate(now result.Subject) (current, later time.Duration, known bool) {
	var ran, ranWithReference, references, count float64
	for _, j := range s.jobs {
		if j.last > 0 {
			ran, count = ran+j.last, count+1
			if j.reference > 0 {
				ranWithReference, references = ranWithReference+j.last, references+j.reference
			}
		}
	}
	if count == 0 {
		return 0, 0, false
	}
	for subject, j := range s.jobs {
		seconds := j.last
		if seconds == 0 && j.reference > 0 && references > 0 {
			seconds = j.reference * ranWithReference / references
		} else if seconds == 0 {
			seconds = ran / count
		}
		each := time.Duration(seconds * float64(time.Second))
		later += time.Duration(j.left) * each
		if subject == now {
			current = each
		}
	}
	return current, later - current, true
}
