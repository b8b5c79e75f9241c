package pool

import "time"

// savings is the time that helpers have saved a job, and decides whether it gets them. Where cores are oversubscribed,
// a helper that loses its core in the middle of a task holds the caller up for a whole time slice. The result is the
// same either way.
//
// Once they have lost more than they saved, the job runs alone until the loss is a small share of its time, and then
// tries them again.
type savings struct {
	// net is negative while the job runs alone.
	net time.Duration
}

const (
	// mostSaved covers a stray interruption, and is what is lost when a quiet machine becomes busy.
	mostSaved = 30 * time.Millisecond
	// alonePerLoss is the time alone that makes up for a unit of loss.
	alonePerLoss = 50
)

func (s *savings) wantsHelp() bool { return s.net >= 0 }

func (s *savings) ranAlone(took time.Duration) { s.net = min(s.net+took/alonePerLoss+1, 0) }

// ranWithHelp is told how long the caller would have taken by itself on a free core.
func (s *savings) ranWithHelp(took, alone time.Duration) {
	// A longer delay is no time slice: the process was stopped.
	s.net = min(max(s.net+alone-took, -alone-mostSaved), mostSaved)
}
