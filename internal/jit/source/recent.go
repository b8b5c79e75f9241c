package source

import (
	"slices"
	"sync"
)

// A program's operators share a few sources, which take a hundred times longer to translate than to read. So the
// latest translations are kept, and one is used again while every file that it looked for is as it was.
const maxRecent = 32

var recent struct {
	sync.Mutex
	translations []*translation
}

type translation struct {
	request, text string
	reads         map[string]content
}

func recall(request string) (text string, isCurrent bool) {
	recent.Lock()
	var found *translation
	if i := slices.IndexFunc(recent.translations, func(t *translation) bool { return t.request == request }); i >= 0 {
		found = recent.translations[i]
	}
	recent.Unlock()
	if found == nil {
		return "", false
	}
	for name, before := range found.reads {
		if now, _ := readFile(name); now != before {
			return "", false
		}
	}
	return found.text, true
}

func remember(t *translation) {
	recent.Lock()
	defer recent.Unlock()
	recent.translations = slices.Insert(recent.translations[:min(len(recent.translations), maxRecent-1)], 0, t)
}
