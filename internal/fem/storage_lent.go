package fem

import (
	"bytes"
	"unsafe"

	"ceedgo/internal/memory"
)

// fetchLent is fetch where one of the two copies is the client's memory, which it may have written to since.
//
// Lent device memory is copied anew for each access from the host. Lent host memory is compared with what it held
// before, but only a context's: to read a whole vector on the host would take many times as long as an apply.
func (s *storage) fetchLent(at memory.Location, cause string) (unsafe.Pointer, error) {
	s.reading.Lock()
	defer s.reading.Unlock()
	all := s.buffer.All()
	if s.buffer.IsBorrowed(Device) && at == Host && s.readers.Load() == 0 {
		s.buffer.Distrust(Host)
	}
	if s.seen == nil || !s.buffer.IsBorrowed(Host) {
		return s.buffer.Read(at, all, cause)
	}
	lent, _ := s.buffer.Reserve(Host) // It exists.
	now := memory.Bytes(lent, all.Len())
	if !bytes.Equal(now, s.seen) {
		s.noteChanges(now)
	}
	data, err := s.buffer.Read(at, all, cause)
	if at == Host {
		copy(s.seen, now)
	}
	return data, err
}

// noteChanges takes only the words that differ as the host's, so that what a QFunction stored beside them survives.
func (s *storage) noteChanges(now []byte) {
	const word = 8
	for start := 0; start < len(now); start += word {
		r := memory.Range{Start: start, End: min(start+word, len(now))}
		if !bytes.Equal(now[r.Start:r.End], s.seen[r.Start:r.End]) {
			s.buffer.Wrote(Host, r)
		}
	}
	copy(s.seen, now)
	s.state.Add(2)
}
