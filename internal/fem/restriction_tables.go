package fem

import (
	"hash/maphash"
	"slices"
	"unsafe"

	"ceedgo/internal/memory"
	"ceedgo/internal/plan"
)

// A Table is one of the arrays that define a restriction.
type Table int

// The tables.
const (
	Offsets Table = iota
	Orients
	CurlOrients
	numTables
)

var tableNames = [numTables]string{"offsets", "orientations", "curl orientations"}

// tableSizes are in bytes, and negative for a table that this type lacks.
func (s *RestrictionSpec) tableSizes() [numTables]int {
	nodes := s.NumElem * s.ElemSize
	switch s.Type {
	case Strided:
		return [...]int{-1, -1, -1}
	case Oriented:
		return [...]int{4 * nodes, nodes, -1}
	case CurlOriented:
		return [...]int{4 * nodes, -1, 3 * nodes}
	case AtPoints:
		if s.NumElem == 0 && s.Tables[Offsets] == nil {
			return [...]int{0, -1, -1}
		}
		return [...]int{4 * (s.NumElem + 1 + s.NumPoints), -1, -1}
	default:
		return [...]int{4 * nodes, -1, -1}
	}
}

// load takes the tables, without owning them.
func (r *Restriction) load() error {
	s := &r.spec
	// As in libCEED, blocks and devices do not follow later changes to lent host memory. So they must not see some.
	if s.Mode == UsePointer && s.At == Host && (s.BlockSize > 1 || r.ceed.Location() == Device) {
		s.Mode = CopyValues
	}
	for t, size := range s.tableSizes() {
		if size < 0 {
			continue
		}
		if size > 0 && s.Tables[t] == nil {
			return Incompatible.Errorf("The %s of a CeedElemRestriction of %d elements are NULL",
				tableNames[t], s.NumElem)
		}
		r.tables[t] = memory.NewBuffer(size, r.ceed.spaces)
		if err := min(s.Mode, UsePointer).handOver(r.tables[t], s.At, s.Tables[t]); err != nil {
			return err
		}
		data, err := r.tables[t].Read(Host, r.tables[t].All(), "a restriction's tables")
		if err != nil {
			return err
		}
		r.onHost[t] = memory.Bytes(data, size)
	}
	return r.describe()
}

// describe checks the tables, and builds the plan. If it fails, nothing changes.
func (r *Restriction) describe() error {
	var arrays memory.Arena
	defer func() { arrays.Free() }()
	var p *plan.Restriction
	var points *pointLists
	var err error
	if r.spec.Type != AtPoints {
		p, err = r.describeNodes(&arrays)
	} else if points, err = newPointLists(&r.spec, viewAs[int32](r.onHost[Offsets])); err == nil {
		p, err = points.describe(&arrays)
	}
	if err != nil {
		return err
	}
	r.plan, r.points, r.sides, r.revision = p, points, nil, r.revision+1
	r.arrays, arrays = arrays, r.arrays
	if r.isLent() {
		r.checksum = r.sumTables()
	}
	return r.stages.close()
}

func (r *Restriction) describeNodes(arrays *memory.Arena) (*plan.Restriction, error) {
	s := &r.spec
	p := &plan.Restriction{
		NumElem: s.NumElem, ElemSize: s.ElemSize, NumComp: s.NumComp, LSize: s.LSize, Strides: s.Strides,
		Offsets: viewAs[int32](r.onHost[Offsets]),
	}
	if s.NumComp > 1 {
		p.CompStride = s.CompStride
	}
	if r.HasBackendStrides() {
		p.Strides = r.ELayout()
	}
	tridiagonal := viewAs[int8](r.onHost[CurlOrients])
	var err error
	if r.orientation == signed {
		p.Flips, p.Tridiagonal = viewAs[bool](r.onHost[Orients]), tridiagonal
	} else if r.orientation == unsigned && tridiagonal != nil {
		p.Tridiagonal, err = memory.AllocIn[int8](arrays, len(tridiagonal))
		for i := range p.Tridiagonal {
			p.Tridiagonal[i] = max(tridiagonal[i], -tridiagonal[i])
		}
	}
	if err != nil {
		return nil, err
	}
	return p, checkIndices(p, 0, p.NumElem)
}

func viewAs[T any](bytes []byte) []T {
	return unsafe.Slice((*T)(memory.Address(bytes)), len(bytes)/int(unsafe.Sizeof(*new(T))))
}

// checkIndices holds the elements from first up to end to the L-vector.
func checkIndices(r *plan.Restriction, first, end int) error {
	if first == end {
		return nil
	}
	if s := r.Strides; r.IsStrided() {
		if min(s.Node, s.Comp, s.Elem) < 0 || s.Index(end-1, r.NumComp-1, r.ElemSize-1) >= r.LSize {
			return Dimension.Errorf("Strides [%d, %d, %d] take %d elements of %d nodes and %d components "+
				"outside an L-vector of %d values", s.Node, s.Comp, s.Elem, r.NumElem, r.ElemSize, r.NumComp, r.LSize)
		}
		return nil
	}
	offsets, limit := r.Offsets[first*r.ElemSize:end*r.ElemSize], r.LSize-(r.NumComp-1)*r.CompStride
	if i := slices.IndexFunc(offsets, func(offset int32) bool { return offset < 0 || int(offset) >= limit }); i >= 0 {
		return Backend.Errorf("Node %d of element %d has the offset %d, out of range [0, %d) for %d components "+
			"in an L-vector of %d values", i%r.ElemSize, first+i/r.ElemSize, offsets[i], limit, r.NumComp, r.LSize)
	}
	return nil
}

// isLent reports whether the client may change the tables at any time.
func (r *Restriction) isLent() bool { return r.spec.Mode == UsePointer && r.spec.At == Host }

func (r *Restriction) sumTables() (sum uint64) {
	for _, table := range r.onHost {
		sum = 3*sum + maphash.Bytes(checksumSeed, table)
	}
	return sum
}

// refresh describes lent tables anew if they have changed. The revision counts the descriptions.
func (r *Restriction) refresh() (revision int, err error) {
	if !r.isLent() {
		return 0, nil
	}
	sum := r.sumTables()
	r.mu.Lock()
	defer r.mu.Unlock()
	if sum != r.checksum {
		err = r.describe()
	}
	return r.revision, err
}

// OpenTable gives the client read access to a table until CloseTable. A blocked restriction's is
// [block][entry][element of the block], and the last element pads the last block.
func (r *Restriction) OpenTable(t Table, at memory.Location) (unsafe.Pointer, error) {
	if r.tables[t] == nil {
		return nil, Unsupported.Errorf("This CeedElemRestriction has no %s", tableNames[t])
	}
	if err := r.ceed.checkLocation(at, "provide"); err != nil {
		return nil, err
	}
	owner := r
	for owner.parent != nil {
		owner = owner.parent
	}
	owner.mu.Lock()
	defer owner.mu.Unlock()
	table, err := owner.blockedTable(t)
	if err != nil {
		return nil, err
	}
	data, err := table.Read(at, table.All(), "the program asked for a restriction's tables")
	if err == nil {
		r.readers.Add(1)
	}
	return data, err
}

func (r *Restriction) blockedTable(t Table) (*memory.Buffer, error) {
	s := &r.spec
	if s.BlockSize == 1 || s.NumElem == 0 {
		return r.tables[t], nil
	}
	if r.blocked[t] != nil {
		return r.blocked[t], nil
	}
	entryBytes := [...]int{Offsets: 4, Orients: 1, CurlOrients: 1}[t]
	rowBytes := len(r.onHost[t]) / s.NumElem
	blocked := memory.NewBuffer(r.NumBlocks()*s.BlockSize*rowBytes, r.ceed.spaces)
	data, err := blocked.Reserve(Host)
	if err != nil {
		return nil, err
	}
	next := memory.Bytes(data, blocked.All().Len())[:0]
	for first := 0; first < s.NumElem; first += s.BlockSize {
		for entry := 0; entry < rowBytes; entry += entryBytes {
			for lane := range s.BlockSize {
				next = append(next, r.onHost[t][min(first+lane, s.NumElem-1)*rowBytes+entry:][:entryBytes]...)
			}
		}
	}
	blocked.Wrote(Host, blocked.All())
	r.blocked[t] = blocked
	return blocked, nil
}

// CloseTable ends one access to a table.
func (r *Restriction) CloseTable() error {
	if r.readers.Load() == 0 {
		return Access.Errorf("None of this CeedElemRestriction's tables is out, so none can be restored")
	}
	r.readers.Add(-1)
	return nil
}
