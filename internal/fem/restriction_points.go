package fem

import (
	"math"
	"slices"

	"ceedgo/internal/memory"
	"ceedgo/internal/plan"
)

// pointLists says which points lie in each element. An E-vector has one element after another, each as
// [component][point].
type pointLists struct {
	spec *RestrictionSpec
	// table is the client's: the points of element e are table[table[e]:table[e+1]].
	table        []int32
	fewest, most int
}

func newPointLists(s *RestrictionSpec, table []int32) (*pointLists, error) {
	if s.LSize < s.NumPoints*s.NumComp || s.LSize > math.MaxInt32 {
		return nil, Dimension.Errorf("The L-vector of %d points with %d components must have from %d to 2^31 values, "+
			"and has %d", s.NumPoints, s.NumComp, s.NumPoints*s.NumComp, s.LSize)
	}
	p := &pointLists{spec: s, table: table}
	for elem := range s.NumElem {
		if err := p.check(elem); err != nil {
			return nil, err
		}
		count := len(p.in(elem))
		p.most = max(p.most, count)
		if elem == 0 || count < p.fewest {
			p.fewest = count
		}
	}
	return p, nil
}

func (p *pointLists) check(elem int) error {
	s, start, end := p.spec, int(p.table[elem]), int(p.table[elem+1])
	if start <= s.NumElem || start > end || end > len(p.table) {
		return Backend.Errorf("The points of element %d are at offsets [%d, %d), out of range [%d, %d)",
			elem, start, end, s.NumElem+1, len(p.table))
	}
	limit := int32(s.LSize / s.NumComp)
	if i := slices.IndexFunc(p.in(elem), func(point int32) bool { return point < 0 || point >= limit }); i >= 0 {
		return Backend.Errorf("Point %d of element %d is %d, out of range [0, %d)", i, elem, p.in(elem)[i], limit)
	}
	return nil
}

// describe returns the restriction that has each point as an element.
func (p *pointLists) describe(arrays *memory.Arena) (*plan.Restriction, error) {
	s := p.spec
	offsets, err := memory.AllocIn[int32](arrays, p.count())
	for i := range offsets {
		offsets[i] = p.table[int(p.table[0])+i] * int32(s.NumComp)
	}
	return &plan.Restriction{
		NumElem: len(offsets), ElemSize: 1, NumComp: s.NumComp, LSize: s.LSize, Offsets: offsets, CompStride: 1,
	}, err
}

// starts is what plan.Points takes.
func (p *pointLists) starts() []int32 { return p.table[:min(p.spec.NumElem+1, len(p.table))] }

// in lists the points of an element.
func (p *pointLists) in(elem int) []int32 { return p.table[p.table[elem]:p.table[elem+1]] }

// before counts the points of the earlier elements.
func (p *pointLists) before(elem int) int {
	if elem == 0 {
		return 0
	}
	return int(p.table[elem] - p.table[0])
}

func (p *pointLists) count() int { return p.before(p.spec.NumElem) }

// paddedCount lets a client read the most points that any element has from the last one too.
func (p *pointLists) paddedCount() int {
	if p.spec.NumElem == 0 {
		return 0
	}
	return p.before(p.spec.NumElem-1) + p.most
}

func (r *Restriction) checkAtPoints() error {
	if r.points == nil {
		return Incompatible.Errorf("This CeedElemRestriction is not at points")
	}
	return nil
}

// PointCounts are the fewest and the most points in an element.
func (r *Restriction) PointCounts() (fewest, most int, err error) {
	if err := r.checkAtPoints(); err != nil {
		return 0, 0, err
	}
	return r.points.fewest, r.points.most, nil
}

// PointsIn returns the number of points in an element, and where its values start in an E-vector.
func (r *Restriction) PointsIn(elem int) (count, offset int, err error) {
	if err := r.checkAtPoints(); err != nil {
		return 0, 0, err
	}
	if elem < 0 || elem >= r.spec.NumElem {
		return 0, 0, Dimension.Errorf("A CeedElemRestriction of %d elements has no element %d", r.spec.NumElem, elem)
	}
	if r.isLent() {
		if err := r.points.check(elem); err != nil {
			return 0, 0, err
		}
	}
	return len(r.points.in(elem)), r.points.before(elem) * r.spec.NumComp, nil
}

// HasSamePoints reports whether two restrictions at points put the same points in each element.
func (r *Restriction) HasSamePoints(other *Restriction) (bool, error) {
	if r.points == nil || other.points == nil {
		return false, Unsupported.Errorf("A CeedElemRestriction that is not at points has none to compare")
	}
	return r.hasPointsOf(other), nil
}

func (r *Restriction) hasPointsOf(other *Restriction) bool {
	return r.spec.NumElem == other.spec.NumElem && slices.Equal(r.points.table, other.points.table)
}

// pointSides sees each value of the E-vector as an element of one node.
func (r *Restriction) pointSides() (*restrictionSides, error) {
	s := &r.spec
	offsets, err := memory.AllocIn[int32](&r.arrays, r.points.count()*s.NumComp)
	if err != nil {
		return nil, err
	}
	next := offsets[:0]
	for elem := range s.NumElem {
		for comp := range s.NumComp {
			for _, point := range r.points.in(elem) {
				next = append(next, point*int32(s.NumComp)+int32(comp))
			}
		}
	}
	l := &plan.Restriction{NumElem: len(offsets), ElemSize: 1, NumComp: 1, LSize: s.LSize, Offsets: offsets}
	return &restrictionSides{l, plan.Strided(len(offsets), 1, 1, plan.Strides{Elem: 1})}, nil
}

// ApplyInElement is Apply for the points of one element. It runs on the host.
func (r *Restriction) ApplyInElement(elem int, transpose bool, u, v *Vector) error {
	count, _, err := r.PointsIn(elem)
	if err != nil {
		return err
	}
	numComp := r.spec.NumComp
	return r.applyToPart(count*numComp, transpose, u, v, func(l, e []float64) {
		for i, point := range r.points.in(elem) {
			for comp := range numComp {
				if transpose {
					l[int(point)*numComp+comp] += e[comp*count+i]
				} else {
					e[comp*count+i] = l[int(point)*numComp+comp]
				}
			}
		}
	})
}
