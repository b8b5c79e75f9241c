package cl

import (
	"bytes"
	"slices"
	"testing"
	"unsafe"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"ceedgo/internal/device/icd"
	"ceedgo/internal/memory"
)

const (
	modelBytes = 4096
	partBytes  = 1024 // a multiple of every driver's alignment
	imageSide  = 8
)

var rgba8 = icd.ImageFormat{Order: icd.RGBA, Type: icd.UNSIGNED_INT8}

// A modelled object has a byte array that does at once what its commands will do.
type modelled struct {
	*Mem
	want []byte
}

// A machine enqueues random commands on random queues. Each waits for the one before, and some for a user event too,
// so they have one valid order while many are held.
type machine struct {
	context *Context
	kernel  *Kernel
	spin    *Kernel
	queues  []*Queue
	buffers []modelled
	image   modelled
	last    *Event
	gates   []*Event
	checks  []func() // to run once all commands are complete
	owned   [][]byte
}

func (m *machine) host(t *rapid.T, size int) []byte {
	block, err := memory.Alloc[byte](size)
	require.NoError(t, err)
	seed := rapid.Byte().Draw(t, "seed")
	for i := range block {
		block[i] = seed + byte(i%251)
	}
	m.owned = append(m.owned, block)
	return block
}

func newMachine(t *rapid.T, c *Context, k, spin *Kernel) *machine {
	m := &machine{context: c, kernel: k, spin: spin}
	for _, d := range c.devices {
		for _, properties := range []uint64{0, icd.QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE} {
			q, err := c.NewQueue(d, properties)
			require.NoError(t, err)
			m.queues = append(m.queues, q)
		}
	}
	placement := rapid.SampledFrom([]uint64{icd.MEM_COPY_HOST_PTR, icd.MEM_USE_HOST_PTR,
		icd.MEM_COPY_HOST_PTR | icd.MEM_ALLOC_HOST_PTR})
	for range 2 {
		initial := m.host(t, modelBytes)
		want := slices.Clone(initial)
		whole, err := c.NewBuffer(nil, placement.Draw(t, "flags"), modelBytes, memory.Address(initial))
		require.NoError(t, err)
		part, err := whole.SubBuffer(0, partBytes, 2*partBytes)
		require.NoError(t, err)
		m.buffers = append(m.buffers, modelled{whole, want}, modelled{part, want[partBytes : 3*partBytes]})
	}
	pixels := m.host(t, 4*imageSide*imageSide)
	m.image.want = slices.Clone(pixels)
	var err error
	m.image.Mem, err = c.NewImage(nil, icd.MEM_COPY_HOST_PTR, rgba8,
		icd.ImageShape{Type: icd.MEM_OBJECT_IMAGE2D, Width: imageSide, Height: imageSide}, nil, memory.Address(pixels))
	require.NoError(t, err)
	return m
}

// enqueue runs one command after all earlier ones, and reports whether it was accepted.
func (m *machine) enqueue(t *rapid.T, blocking bool, run func(Command) error) error {
	c := Command{Queue: m.queues[rapid.IntRange(0, len(m.queues)-1).Draw(t, "queue")], Blocking: blocking,
		Done: new(Event)}
	if m.last != nil {
		c.After = append(c.After, m.last)
	}
	if blocking {
		m.openGates(t)
	} else if rapid.IntRange(0, 5).Draw(t, "gate") == 0 {
		m.gates = append(m.gates, m.context.NewUserEvent())
		c.After = append(c.After, m.gates[len(m.gates)-1])
	}
	if err := run(c); err != nil {
		return err
	}
	require.NoError(t, c.Queue.Flush())
	if m.last != nil {
		m.last.Release()
	}
	m.last = c.Done
	return nil
}

func (m *machine) do(t *rapid.T, run func(Command) error) {
	require.NoError(t, m.enqueue(t, false, run))
}

func (m *machine) openGates(t *rapid.T) {
	for _, gate := range slices.Backward(m.gates) {
		require.NoError(t, gate.SetStatus(icd.COMPLETE))
		gate.Release()
	}
	m.gates = nil
}

func (m *machine) settle(t *rapid.T) {
	m.openGates(t)
	if m.last != nil {
		require.NoError(t, Wait([]*Event{m.last}))
	}
	checks := m.checks
	m.checks = nil
	for _, check := range checks {
		check()
	}
}

func (m *machine) expect(t *rapid.T, want, got []byte) {
	want = slices.Clone(want)
	m.checks = append(m.checks, func() {
		for i := range want {
			if got[i] != want[i] {
				t.Fatalf("byte %d of a read of %d is %d, not %d", i, len(want), got[i], want[i])
			}
		}
	})
}

func (m *machine) buffer(t *rapid.T) modelled {
	return m.buffers[rapid.IntRange(0, len(m.buffers)-1).Draw(t, "buffer")]
}

func (m *machine) span(t *rapid.T) (b modelled, offset, size int) {
	b = m.buffer(t)
	offset = rapid.IntRange(0, b.size-1).Draw(t, "offset")
	return b, offset, rapid.IntRange(1, b.size-offset).Draw(t, "size")
}

func (m *machine) write(t *rapid.T) {
	b, offset, size := m.span(t)
	data := m.host(t, size)
	copy(b.want[offset:], data)
	require.NoError(t, m.enqueue(t, rapid.Bool().Draw(t, "blocking"), func(c Command) error {
		return c.WriteBuffer(b.Mem, offset, size, memory.Address(data))
	}))
}

func (m *machine) read(t *rapid.T) {
	b, offset, size := m.span(t)
	m.readRange(t, b, offset, size)
}

func (m *machine) readRange(t *rapid.T, b modelled, offset, size int) {
	got := m.host(t, size)
	m.do(t, func(c Command) error { return c.ReadBuffer(b.Mem, offset, size, memory.Address(got)) })
	m.expect(t, b.want[offset:offset+size], got)
}

func (m *machine) fill(t *rapid.T) {
	b, offset, size := m.span(t)
	pattern := m.host(t, 1<<rapid.IntRange(0, 7).Draw(t, "log pattern"))
	offset, size = offset&-len(pattern), size&-len(pattern)
	copy(b.want[offset:], bytes.Repeat(pattern, size/len(pattern)))
	m.do(t, func(c Command) error { return c.FillBuffer(b.Mem, memory.Address(pattern), len(pattern), offset, size) })
	clear(pattern)
}

func shift(offsets []int, by int) (shifted []int) {
	for _, offset := range offsets {
		shifted = append(shifted, offset+by)
	}
	return shifted
}

func scatter(dst []byte, to []int, src []byte, from []int) {
	for i := range to {
		dst[to[i]] = src[from[i]]
	}
}

// copyBetween expects a copy to be refused exactly if its two sides share a byte.
func (m *machine) copyBetween(t *rapid.T, src, dst modelled, from, to []int, run func(Command) error) {
	err := m.enqueue(t, false, run)
	if src.store == dst.store && shareAByte(shift(from, src.offset), shift(to, dst.offset)) {
		require.ErrorIs(t, err, icd.MEM_COPY_OVERLAP)
		return
	}
	require.NoError(t, err)
	scatter(dst.want, to, src.want, from)
}

func (m *machine) copy(t *rapid.T) {
	src, from, size := m.span(t)
	dst, to, limit := m.span(t)
	size = min(size, limit)
	run := bytesOf(icd.Window{}, icd.Point{size, 1, 1})
	m.copyBetween(t, src, dst, shift(run, from), shift(run, to), func(c Command) error {
		return c.CopyBuffer(src.Mem, dst.Mem, from, to, size)
	})
}

func (m *machine) copyRect(t *rapid.T) {
	src, dst, region := m.buffer(t), m.buffer(t), drawRegion(t)
	from, to := drawWindow(t, region), drawWindow(t, region)
	if src.Mem == dst.Mem {
		to.Pitch = from.Pitch
	}
	m.copyBetween(t, src, dst, bytesOf(from, region), bytesOf(to, region), func(c Command) error {
		return c.CopyBufferRect(src.Mem, dst.Mem, from, to, region)
	})
}

func (m *machine) transferRect(t *rapid.T) {
	b, region, host := m.buffer(t), drawRegion(t), m.host(t, partBytes)
	in, onHost := drawWindow(t, region), drawWindow(t, region)
	if rapid.Bool().Draw(t, "write") {
		scatter(b.want, bytesOf(in, region), host, bytesOf(onHost, region))
		m.do(t, func(c Command) error { return c.WriteBufferRect(b.Mem, in, onHost, region, memory.Address(host)) })
		return
	}
	want := slices.Clone(host)
	scatter(want, bytesOf(onHost, region), b.want, bytesOf(in, region))
	m.do(t, func(c Command) error { return c.ReadBufferRect(b.Mem, in, onHost, region, memory.Address(host)) })
	m.expect(t, want, host)
}

var mapFlags = rapid.SampledFrom([]uint64{icd.MAP_READ, icd.MAP_WRITE, icd.MAP_READ | icd.MAP_WRITE,
	icd.MAP_WRITE_INVALIDATE_REGION})

// useMapping checks a mapping's bytes and changes them, as its flags allow. The offsets pair it with the model.
func (m *machine) useMapping(t *rapid.T, b modelled, flags uint64, p unsafe.Pointer, inModel, inMapping []int) {
	m.settle(t)
	mapped, data := memory.Bytes(p, slices.Max(inMapping)+1), m.host(t, len(inModel))
	for i := range inModel {
		if flags != icd.MAP_WRITE_INVALIDATE_REGION && b.want[inModel[i]] != mapped[inMapping[i]] {
			t.Fatalf("byte %d is mapped as %d, not %d", inModel[i], mapped[inMapping[i]], b.want[inModel[i]])
		}
		if flags != icd.MAP_READ {
			b.want[inModel[i]], mapped[inMapping[i]] = data[i], data[i]
		}
	}
	m.do(t, func(c Command) error { return c.Unmap(b.Mem, p) })
}

func (m *machine) mapBuffer(t *rapid.T) {
	b, offset, size := m.span(t)
	flags := mapFlags.Draw(t, "flags")
	var p unsafe.Pointer
	require.NoError(t, m.enqueue(t, rapid.Bool().Draw(t, "blocking"), func(c Command) (err error) {
		p, err = c.MapBuffer(b.Mem, flags, offset, size)
		return err
	}))
	if b.host != nil {
		require.Equal(t, unsafe.Add(b.host, offset), p)
	}
	run := bytesOf(icd.Window{}, icd.Point{size, 1, 1})
	m.useMapping(t, b, flags, p, shift(run, offset), run)
}

func (m *machine) migrate(t *rapid.T) {
	b, flags := m.buffer(t), rapid.Uint64Range(0, 3).Draw(t, "flags")
	m.do(t, func(c Command) error { return c.Migrate([]*Mem{b.Mem}, flags) })
	if flags&icd.MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED != 0 {
		data := m.host(t, b.size)
		copy(b.want, data)
		m.do(t, func(c Command) error { return c.WriteBuffer(b.Mem, 0, b.size, memory.Address(data)) })
	}
}

func (m *machine) launch(t *rapid.T) {
	b, amount := m.buffer(t), rapid.Byte().Draw(t, "amount")
	for i := range b.want {
		b.want[i] += amount
	}
	m.do(t, func(c Command) error { return add(t, c, m.kernel, b.Mem, amount) })
}

// stall gives time in which a command that does not wait for an earlier one overtakes it.
func (m *machine) stall(t *rapid.T) {
	m.do(t, func(c Command) error { return c.Task(m.spin) })
}

// pixels draws a region of the image, and returns the offsets of its bytes in the model.
func (m *machine) pixels(t *rapid.T) (origin, region icd.Point, offsets []int) {
	for axis := range 2 {
		origin[axis] = rapid.IntRange(0, imageSide-1).Draw(t, "origin")
		region[axis] = rapid.IntRange(1, imageSide-origin[axis]).Draw(t, "extent")
	}
	region[2] = 1
	w := icd.Window{Origin: icd.Point{4 * origin[0], origin[1]}, Pitch: icd.Pitch{Row: 4 * imageSide}}
	return origin, region, bytesOf(w, icd.Point{4 * region[0], region[1], 1})
}

func (m *machine) copyPixels(t *rapid.T) {
	origin, region, inImage := m.pixels(t)
	b, offset := m.buffer(t), 4*rapid.IntRange(0, partBytes/4).Draw(t, "offset")
	inBuffer := bytesOf(icd.Window{Origin: icd.Point{offset}}, icd.Point{len(inImage), 1, 1})
	if rapid.Bool().Draw(t, "to the image") {
		scatter(m.image.want, inImage, b.want, inBuffer)
		m.do(t, func(c Command) error { return c.CopyBufferToImage(b.Mem, m.image.Mem, offset, origin, region) })
	} else {
		scatter(b.want, inBuffer, m.image.want, inImage)
		m.do(t, func(c Command) error { return c.CopyImageToBuffer(m.image.Mem, b.Mem, origin, region, offset) })
	}
}

func (m *machine) mapImage(t *rapid.T) {
	origin, region, inImage := m.pixels(t)
	flags := mapFlags.Draw(t, "flags")
	var p unsafe.Pointer
	var w icd.Window
	require.NoError(t, m.enqueue(t, rapid.Bool().Draw(t, "blocking"), func(c Command) (err error) {
		p, w.Pitch, err = c.MapImage(m.image.Mem, flags, origin, region)
		return err
	}))
	m.useMapping(t, m.image, flags, p, inImage, bytesOf(w, icd.Point{4 * region[0], region[1], 1}))
}

func (m *machine) close(t *rapid.T) {
	m.openGates(t)
	for _, q := range m.queues {
		require.NoError(t, q.Finish())
		q.Release()
	}
	for _, b := range append(m.buffers, m.image) {
		b.Release()
	}
	if m.last != nil {
		m.last.Release()
	}
	for _, block := range m.owned {
		memory.Free(block)
	}
}

func TestRandomTransfersMatchAByteArray(t *testing.T) {
	for name, devices := range map[string]func(*testing.T) []*Device{
		"two vendors": twoVendors, "one device": oneDevice,
	} {
		t.Run(name, func(t *testing.T) {
			c := newContext(t, devices(t))
			k, spin := newKernel(t, c, "add", addSource), newSpin(t, c)
			check(t, 150, func(t *rapid.T) {
				m := newMachine(t, c, k, spin)
				defer m.close(t)
				t.Repeat(map[string]func(*rapid.T){
					"write": m.write, "read": m.read, "fill": m.fill, "copy": m.copy, "copy a box": m.copyRect,
					"transfer a box": m.transferRect, "map": m.mapBuffer, "migrate": m.migrate, "launch": m.launch,
					"copy pixels": m.copyPixels, "map pixels": m.mapImage, "stall": m.stall,
				})
				for _, b := range m.buffers {
					m.readRange(t, b, 0, b.size)
				}
				m.settle(t)
			})
		})
	}
}
