package fem

import (
	"cmp"
	"errors"
	"math"
	"math/bits"
	"slices"
	"sync"
	"sync/atomic"
	"unsafe"

	"ceedgo/internal/memory"
	"ceedgo/internal/plan"
)

// A RestrictionType says how a restriction was given. The values are libCEED's.
type RestrictionType int

// The types.
const (
	Standard RestrictionType = iota + 1
	Oriented
	CurlOriented
	Strided
	AtPoints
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

// A RestrictionSpec is a restriction as the client describes it.
type RestrictionSpec struct {
	Type                       RestrictionType
	NumElem, ElemSize, NumComp int
	CompStride, LSize          int
	// BlockSize is the number of elements that an E-vector interleaves.
	BlockSize int
	// NumPoints takes the place of ElemSize at points.
	NumPoints int
	// Strides, if all zero, leaves the layout of a strided restriction to the engine.
	Strides plan.Strides

	// Tables are in the memory of At, and are handed over as Mode says.
	Tables [numTables]unsafe.Pointer
	At     memory.Location
	Mode   CopyMode
}

// A Restriction maps an L-vector to each element's nodal values, an E-vector. It does not change.
type Restriction struct {
	Object
	spec RestrictionSpec
	// plan is the map that operators use. It has no blocks, and is nil at points.
	plan *plan.Restriction
	// points is nil unless the restriction is at points.
	points *pointLists
	tables [numTables]*memory.Buffer
	// uploading guards the tables' copies on the device, which are made on request.
	uploading sync.Mutex
	// parent lends its tables to an unsigned or unoriented copy.
	parent  *Restriction
	readers atomic.Int32
	scratch hostArrays
	// sides is built on the first Apply, under the lock of stages.
	sides  *restrictionSides
	stages stageCache[bool]
}

// NewRestriction checks every index. If it fails, the tables stay the client's.
func (c *Ceed) NewRestriction(spec RestrictionSpec) (*Restriction, error) {
	if err := cmp.Or(spec.check(), spec.Mode.check(), c.checkLocation(spec.At, "set")); err != nil {
		return nil, err
	}
	r := &Restriction{spec: spec}
	r.start(c)
	if err := r.load(); err != nil {
		return nil, errors.Join(err, Release(r))
	}
	for _, table := range r.tables {
		if table != nil && spec.Mode == OwnPointer {
			table.Own(spec.At)
		}
	}
	return r, nil
}

// product is the product of sizes that are not negative, or math.MaxInt if it is more.
func product(sizes ...int) int {
	total := uint64(1)
	for _, size := range sizes {
		high, low := bits.Mul64(total, uint64(size))
		if total = min(low, math.MaxInt); high != 0 {
			total = math.MaxInt
		}
	}
	return int(total)
}

// maxValues bounds the size of an E-vector or a Q-vector, so that their sizes in bytes cannot overflow.
const maxValues = 1 << 48

func (s *RestrictionSpec) check() error {
	perElem := s.Type != AtPoints
	switch {
	case s.NumElem < 0 || s.NumPoints < 0 || s.LSize < 0:
		return Dimension.Errorf("A CeedElemRestriction cannot have %d elements, %d points and an L-vector of %d values", s.NumElem, s.NumPoints, s.LSize)
	case perElem && s.ElemSize < 1:
		return Dimension.Errorf("A CeedElemRestriction's element size must be at least 1, and is %d", s.ElemSize)
	case s.BlockSize < 1:
		return Dimension.Errorf("A CeedElemRestriction's block size must be at least 1, and is %d", s.BlockSize)
	case s.NumComp < 1:
		return Dimension.Errorf("A CeedElemRestriction must have at least 1 component, and has %d", s.NumComp)
	case perElem && s.Type != Strided && s.NumComp > 1 && s.CompStride < 1:
		return Dimension.Errorf("A CeedElemRestriction's component stride must be at least 1, and is %d", s.CompStride)
	case product(s.NumElem+s.BlockSize, s.ElemSize, s.NumComp) > maxValues:
		return Dimension.Errorf("%d elements of %d nodes and %d components are more than 2^48 values", s.NumElem, s.ElemSize, s.NumComp)
	}
	return nil
}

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

// load takes the tables without owning them, and builds the plan.
func (r *Restriction) load() error {
	s := &r.spec
	var onHost [numTables][]byte
	for t, size := range s.tableSizes() {
		if size < 0 {
			continue
		}
		if size > 0 && s.Tables[t] == nil {
			return Incompatible.Errorf("The %s of a CeedElemRestriction of %d elements are NULL", tableNames[t], s.NumElem)
		}
		r.tables[t] = memory.NewBuffer(size, r.ceed.spaces)
		if err := min(s.Mode, UsePointer).handOver(r.tables[t], s.At, s.Tables[t]); err != nil {
			return err
		}
		data, err := r.tables[t].Read(Host, r.tables[t].All(), "a restriction's tables")
		if err != nil {
			return err
		}
		onHost[t] = memory.Bytes(data, size)
	}

	if s.Type == AtPoints {
		var err error
		r.points, err = newPointLists(s, viewAs[int32](onHost[Offsets]))
		return err
	}
	r.plan = &plan.Restriction{
		NumElem: s.NumElem, ElemSize: s.ElemSize, NumComp: s.NumComp, LSize: s.LSize, Strides: s.Strides,
		Offsets: viewAs[int32](onHost[Offsets]), Flips: viewAs[bool](onHost[Orients]), Tridiagonal: viewAs[int8](onHost[CurlOrients]),
	}
	if s.NumComp > 1 {
		r.plan.CompStride = s.CompStride
	}
	if r.HasBackendStrides() {
		r.plan.Strides = r.ELayout()
	}
	return checkIndices(r.plan)
}

func viewAs[T any](bytes []byte) []T {
	return unsafe.Slice((*T)(memory.Address(bytes)), len(bytes)/int(unsafe.Sizeof(*new(T))))
}

func checkIndices(r *plan.Restriction) error {
	if r.NumElem == 0 {
		return nil
	}
	if s := r.Strides; r.IsStrided() {
		if min(s.Node, s.Comp, s.Elem) < 0 || s.Index(r.NumElem-1, r.NumComp-1, r.ElemSize-1) >= r.LSize {
			return Dimension.Errorf("Strides [%d, %d, %d] take %d elements of %d nodes and %d components outside an L-vector of %d values",
				s.Node, s.Comp, s.Elem, r.NumElem, r.ElemSize, r.NumComp, r.LSize)
		}
		return nil
	}
	limit := r.LSize - (r.NumComp-1)*r.CompStride
	if i := slices.IndexFunc(r.Offsets, func(offset int32) bool { return offset < 0 || int(offset) >= limit }); i >= 0 {
		return Backend.Errorf("Restriction offset %d (node %d of element %d) is %d, out of range [0, %d) for %d components in an L-vector of %d values",
			i, i%r.ElemSize, i/r.ElemSize, r.Offsets[i], limit, r.NumComp, r.LSize)
	}
	return nil
}

// Unoriented returns the same restriction without its orientation.
func (r *Restriction) Unoriented() *Restriction {
	c := &Restriction{spec: r.spec, points: r.points, tables: r.tables, parent: Retain(r)}
	c.start(r.ceed)
	if r.plan != nil {
		plain := *r.plan
		plain.Flips, plain.Tridiagonal = nil, nil
		c.plan = &plain
	}
	return c
}

// Unsigned returns the same restriction with the magnitudes of its orientation.
func (r *Restriction) Unsigned() (*Restriction, error) {
	c := r.Unoriented()
	if r.plan == nil || r.plan.Tridiagonal == nil {
		return c, nil
	}
	var err error
	if c.plan.Tridiagonal, err = allocate[int8](&c.scratch, len(r.plan.Tridiagonal)); err != nil {
		return nil, errors.Join(err, Release(c))
	}
	for i, entry := range r.plan.Tridiagonal {
		c.plan.Tridiagonal[i] = max(entry, -entry)
	}
	return c, nil
}

// Kind implements Counted.
func (*Restriction) Kind() string { return "CeedElemRestriction" }

// Spec holds the sizes that the restriction was made with.
func (r *Restriction) Spec() *RestrictionSpec { return &r.spec }

// HasBackendStrides reports whether the engine chose the layout.
func (r *Restriction) HasBackendStrides() bool {
	return r.spec.Type == Strided && r.spec.Strides == plan.Strides{}
}

// NumBlocks counts the last block too, which may not be full.
func (r *Restriction) NumBlocks() int {
	return (r.spec.NumElem + r.spec.BlockSize - 1) / r.spec.BlockSize
}

// ESize is the length of an E-vector.
func (r *Restriction) ESize() int {
	if r.points != nil {
		return r.points.paddedCount() * r.spec.NumComp
	}
	return r.NumBlocks() * r.blockLen()
}

func (r *Restriction) blockLen() int { return r.spec.BlockSize * r.spec.ElemSize * r.spec.NumComp }

// LLayout is the layout of a strided restriction's L-vector.
func (r *Restriction) LLayout() (plan.Strides, error) {
	if r.spec.Type != Strided {
		return plan.Strides{}, Minor.Errorf("Only a strided CeedElemRestriction has strides")
	}
	return r.plan.Strides, nil
}

// ELayout is the layout of an E-vector, which is libCEED's on the same kind of resource.
func (r *Restriction) ELayout() plan.Strides {
	s := &r.spec
	if s.BlockSize == 1 && r.points == nil {
		return r.ceed.Engine.Strides(s.NumElem, s.ElemSize, s.NumComp)
	}
	return plan.Strides{Node: 1, Comp: s.ElemSize, Elem: s.ElemSize * s.NumComp}
}

// OpenTable gives the client read access to a table until CloseTable.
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
	owner.uploading.Lock()
	defer owner.uploading.Unlock()
	data, err := r.tables[t].Read(at, r.tables[t].All(), "the program asked for a restriction's tables")
	if err == nil {
		r.readers.Add(1)
	}
	return data, err
}

// CloseTable ends one access to a table.
func (r *Restriction) CloseTable() error {
	if r.readers.Load() == 0 {
		return Access.Errorf("Cannot restore CeedElemRestriction data, access was not granted")
	}
	r.readers.Add(-1)
	return nil
}

func (r *Restriction) checkIdle() error {
	if r.readers.Load() > 0 {
		return Access.Errorf("Cannot destroy CeedElemRestriction, a process has read access to the offset data")
	}
	return nil
}

func (r *Restriction) free() error {
	err := r.stages.close()
	r.scratch.free()
	if r.parent != nil {
		return errors.Join(err, Release(r.parent))
	}
	for _, table := range r.tables {
		if table != nil {
			err = errors.Join(err, table.Release())
		}
	}
	return err
}
