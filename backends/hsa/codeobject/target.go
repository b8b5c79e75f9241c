package codeobject

import (
	"slices"
	"strings"
)

// A TargetID is a processor with the settings of its features, as in "gfx90a:sramecc+:xnack-".
// Code that leaves a feature out runs with either setting.
type TargetID struct {
	Processor string
	Features  []string
}

// ParseTargetID takes a target ID with or without its triple.
func ParseTargetID(text string) TargetID {
	fields := strings.Split(strings.TrimPrefix(text, "amdgcn-amd-amdhsa--"), ":")
	return TargetID{fields[0], fields[1:]}
}

func (t TargetID) String() string {
	return strings.Join(append([]string{t.Processor}, t.Features...), ":")
}

// RunsOn reports whether code for this target runs on an agent.
func (t TargetID) RunsOn(agent TargetID) bool {
	unmet := func(feature string) bool { return !slices.Contains(agent.Features, feature) }
	return t.Processor == agent.Processor && !slices.ContainsFunc(t.Features, unmet)
}
