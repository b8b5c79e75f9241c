package hsa

import (
	"encoding/binary"
	"fmt"
	"math"
	"unsafe"

	"ceedgo/backends/hsa/codeobject"
	"ceedgo/internal/device"
)

// A launch is a kernel on its way to a queue.
type launch struct {
	*kernel
	device.Geometry
	queue *queue
}

func (s *stream) Launch(entry device.Kernel, g device.Geometry, args []device.Arg) error {
	l := launch{entry.(*kernel), g, s.queue}
	if err := s.launch(&l, args); err != nil {
		return fmt.Errorf("cannot launch %s with %v blocks of %v threads and %d bytes of shared memory: %w",
			l.metadata.Name, g.Grid, g.Block, g.SharedBytes, err)
	}
	return nil
}

func (s *stream) launch(l *launch, args []device.Arg) error {
	packet, err := l.packet()
	if err != nil {
		return err
	}
	segment, err := s.device.takeBlock(l.metadata.ArgsSize)
	if err != nil {
		return err
	}
	if err := l.fill(segment, args); err != nil {
		s.device.putBlock(segment)
		return err
	}
	packet.arguments = uintptr(segment.address())
	return s.enqueue(command{block: segment}, func(c command, followsCopy bool) error {
		if followsCopy { // The ring orders only its own packets.
			if err := s.queue.barrier(c.after, nil); err != nil {
				return err
			}
		}
		return s.queue.dispatch(packet, c.done)
	})
}

// packet checks every limit first, because a packet that the hardware refuses ends its queue.
func (l *launch) packet() (dispatchPacket, error) {
	d, descriptor := l.queue.device, l.metadata.Descriptor
	p := dispatchPacket{dimensions: l.dimensions(), descriptor: l.descriptor, privateSize: descriptor.PrivateSegmentSize}
	maxBlockSize := min(l.MaxBlockSize(), d.info.MaxBlockSize)
	for axis, threads := range l.Block {
		if threads < 1 || threads > maxBlockSize || l.Block[0]*l.Block[1]*l.Block[2] > maxBlockSize {
			return p, fmt.Errorf("a block has 1 to %d threads", maxBlockSize)
		}
		if blocks := l.Grid[axis]; blocks < 1 || blocks > math.MaxUint32/threads {
			return p, fmt.Errorf("an axis has 1 to %d threads in all", uint32(math.MaxUint32))
		}
		p.block[axis], p.grid[axis] = uint16(threads), uint32(threads*l.Grid[axis])
	}
	if room := d.info.MaxSharedSize - int(descriptor.GroupSegmentSize); l.SharedBytes < 0 || l.SharedBytes > room {
		return p, fmt.Errorf("the kernel leaves room for %d", room)
	}
	p.groupSize = descriptor.GroupSegmentSize + uint32(l.SharedBytes)
	if descriptor.UsesDynamicStack() {
		p.privateSize = max(p.privateSize, uint32(d.stackSize.Load()))
	}
	return p, nil
}

func (l *launch) dimensions() uint16 {
	axes := 3
	for axes > 1 && l.Grid[axes-1] == 1 && l.Block[axes-1] == 1 {
		axes--
	}
	return uint16(axes)
}

// fill lays out the argument segment as the metadata says.
func (l *launch) fill(segment []byte, args []device.Arg) (err error) {
	clear(segment[:l.metadata.ArgsSize])
	explicit := 0
	for i, arg := range l.metadata.Args {
		var value uint64
		switch {
		case arg.IsHidden():
			if value, err = l.hidden(arg); err != nil {
				return err
			}
		case arg.Size > 8:
			return fmt.Errorf("argument %d has %d bytes, which is more than a word", i, arg.Size)
		default:
			if explicit < len(args) {
				value = args[explicit].Bits
			}
			explicit++
		}
		var word [8]byte
		binary.LittleEndian.PutUint64(word[:], value)
		copy(segment[arg.Offset:][:arg.Size], word[:])
	}
	if explicit != len(args) {
		return fmt.Errorf("it takes %d arguments, not %d", explicit, len(args))
	}
	return nil
}

// hidden is 0 for the global offsets, for the remainders of a grid of whole blocks, and for services that we lack.
func (l *launch) hidden(arg codeobject.Argument) (uint64, error) {
	axis := int(arg.Kind[len(arg.Kind)-1]) - 'x'
	switch arg.Kind {
	case "hidden_block_count_x", "hidden_block_count_y", "hidden_block_count_z":
		return uint64(l.Grid[axis]), nil
	case "hidden_group_size_x", "hidden_group_size_y", "hidden_group_size_z":
		return uint64(l.Block[axis]), nil
	case "hidden_grid_dims":
		return uint64(l.dimensions()), nil
	case "hidden_dynamic_lds_size":
		return uint64(l.SharedBytes), nil
	case "hidden_queue_ptr":
		return uint64(uintptr(unsafe.Pointer(l.queue.ring))), nil
	case "hidden_shared_base":
		return uint64(l.queue.ring.groupAperture), nil
	case "hidden_private_base":
		return uint64(l.queue.ring.privateAperture), nil
	case "hidden_hostcall_buffer":
		if l.callsHost {
			return l.queue.hostcallBuffer()
		}
	}
	return 0, nil
}
