package pool

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

// simulate returns the time of some runs over their time alone. With help, run i takes helped(i).
func simulate(l *savings, runs int, helped func(i int) time.Duration) float64 {
	const alone = time.Millisecond
	var total time.Duration
	for i := range runs {
		if l.wantsHelp() {
			total += helped(i)
			l.ranWithHelp(helped(i), alone)
		} else {
			total += alone
			l.ranAlone(alone)
		}
	}
	return float64(total) / float64(time.Duration(runs)*alone)
}

func TestHelpersAreUsedWhileTheyPay(t *testing.T) {
	var l savings
	quiet := func(i int) time.Duration {
		if i%200 == 199 {
			return 10 * time.Millisecond
		}
		return time.Millisecond / 2
	}
	busy := func(i int) time.Duration { return time.Duration(1+i%7) * time.Millisecond }
	require.Less(t, simulate(&l, 10_000, quiet), 0.55)
	require.Less(t, simulate(&l, 10_000, busy), 1.05)
	require.Less(t, simulate(&l, 20_000, quiet), 0.57)

	l.ranWithHelp(time.Hour, time.Millisecond)
	require.Less(t, simulate(&l, 20_000, quiet), 0.6, "after the process was stopped")
}
