package simd

// An array is a place in the scratch area for values indexed [instance][plane][entry]. An instance is one component
// of one batch, and a plane is the nodes or points that share a z. All three numbers count vectors.
type array struct {
	base            int
	instance, plane int // strides
	planeSize       int
}

// slot is the position of one of an instance's values, from the instance's start.
func (a array) slot(index int) int { return index/a.planeSize*a.plane + index%a.planeSize }

// slab is the array from a slab on. Its slab is contiguous, as a QFunction's argument has to be.
func (a array) slab(k int) array { return a.shifted(k * a.plane) }

func (a array) shifted(by int) array {
	a.base += by
	return a
}

// A scratch lays out the scratch area. The less of it that a block touches, the more stays in the first-level cache.
type scratch struct {
	blocking
	size int
	// spent has the arrays that the inputs are done with, slab by slab, when the QFunction is called.
	spent map[extent][]int
	// temporaries last only from one step to the next.
	temporaries map[int]int
}

type extent struct{ instances, planes, planeSize int }

func (e extent) size() int { return e.instances * e.planes * e.planeSize }

func newScratch(k blocking) *scratch {
	return &scratch{blocking: k, spent: map[extent][]int{}, temporaries: map[int]int{}}
}

func (s *scratch) reserve(size int) int {
	s.size += size
	return s.size - size
}

func (s *scratch) arrayAt(base int, e extent) array {
	if s.slabs > 1 {
		return array{base, e.planeSize, e.instances * e.planeSize, e.planeSize}
	}
	return array{base, e.planes * e.planeSize, e.planeSize, e.planeSize}
}

// array returns an array that nothing else uses.
func (s *scratch) array(e extent) array { return s.arrayAt(s.reserve(e.size()), e) }

// intermediate returns an array that the QFunction does not see. An output takes over one of an input's.
func (s *scratch) intermediate(e extent, output bool) array {
	if bases := s.spent[e]; output && len(bases) > 0 {
		s.spent[e] = bases[1:]
		return s.arrayAt(bases[0], e)
	}
	a := s.array(e)
	if !output {
		s.spent[e] = append(s.spent[e], a.base)
	}
	return a
}

func (s *scratch) temporary(e extent) array {
	if _, ok := s.temporaries[e.size()]; !ok {
		s.temporaries[e.size()] = s.reserve(e.size())
	}
	return s.arrayAt(s.temporaries[e.size()], e)
}

// gradient returns the x, y and z derivatives of a hexahedron, placed so that each slab's three are contiguous.
//
// Only the z derivative is ever whole. The window of three slides along it, so an input's x and y replace the
// z of the two slabs before, and an output's lie where the z of the next two will go.
func (s *scratch) gradient(e extent, output bool) (parts [3]array) {
	part := e.size() / s.slabs
	x := s.arrayAt(s.reserve((s.slabs+2)*part), e)
	if output && s.slabs > 1 {
		x = x.slab(s.slabs - 1)
		x.plane = -x.plane
	}
	return [3]array{x, x.shifted(part), x.shifted(2 * part)}
}
