package cpu

import "time"

// A ledger decides whether a job gets helpers. Where cores are oversubscribed, a helper that loses its core in the
// middle of a task holds the caller up for a whole time slice. The result is the same either way.
//
// It banks the time that helpers save. Once they have lost more than that, the job runs alone until the loss is a small
// share of its time, and then tries them again.
type ledger struct {
	// credit is negative while the job runs alone.
	credit time.Duration
}

const (
	// mostCredit covers a stray interruption, and is what is lost when a quiet machine becomes busy.
	mostCredit = 30 * time.Millisecond
	// repayment is the time alone that makes up for a unit of loss.
	repayment = 50
)

func (l *ledger) wantsHelp() bool { return l.credit >= 0 }

func (l *ledger) ranAlone(took time.Duration) { l.credit = min(l.credit+took/repayment+1, 0) }

// ranWithHelp is told how long the caller would have taken by itself on a free core.
func (l *ledger) ranWithHelp(took, alone time.Duration) {
	// A longer delay is no time slice: the process was stopped.
	l.credit = min(max(l.credit+alone-took, -alone-mostCredit), mostCredit)
}
