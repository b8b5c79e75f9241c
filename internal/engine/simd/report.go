package simd

import (
	"fmt"
	"strings"

	"ceedgo/internal/engine"
)

func (o *operator) report() engine.Report {
	r := engine.Report{Target: o.set.Name, Basis: engine.BasisOf(o.plan), QFunction: "the program's"}
	switch {
	case o.compiled.code != nil:
		r.QFunction = "compiled"
	case o.plan.QFunction.Identity:
		r.QFunction = "none"
	}
	var reasons []string
	if why := o.compiled.why; why != nil {
		reasons = append(reasons, fmt.Sprint("the QFunction is not compiled: ", why))
	}
	if why := o.kernels.why; why != nil {
		reasons = append(reasons, fmt.Sprint("no contraction of this size is compiled: ", why))
	} else if o.kernels.module != nil {
		r.Basis += ", compiled"
	}
	r.Why = strings.Join(reasons, "; ")
	return r
}
