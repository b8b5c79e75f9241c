package trace

import (
	"encoding/json"
	"errors"
	"io"
)

// Read visits a trace's events in bounded memory. It accepts the unfinished file of a program that was killed.
func Read(file io.Reader, visit func(Event)) error {
	decoder := json.NewDecoder(file)
	start, err := decoder.Token()
	if err == nil && start != json.Delim('[') {
		return errors.New("a trace is a JSON array")
	}
	for err == nil && decoder.More() {
		var event Event
		if err = decoder.Decode(&event); err == nil {
			visit(event)
		}
	}
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return nil
	}
	return err
}
