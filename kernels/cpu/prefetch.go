package cpu

// #include "cpu.h"
import "C"

import "unsafe"

const cacheLine = 64

// Rough costs, which only have to be right relative to one another.
const (
	moveCycles  = 1 // for each lane
	denseCycles = C.PANEL_ROWS * C.PANEL_LINES / 2
)

func lineCycles(rows, cols int) float64 { return float64(rows*cols)/4 + float64(rows+cols)/2 }

// A pace says how many prefetches a step issues, and how many cycles lie between them.
type pace struct {
	prefetches int
	cycles     float64
}

// SetStream gives the program, once it has all its steps, blockBytes of a stream for each block.
func (p *Program) SetStream(stream unsafe.Pointer, blockBytes int) {
	p.program.stream, p.program.stream_block_bytes = (*C.char)(stream), C.int64_t(blockBytes)
}

// PrefetchStream spreads over the steps the prefetches for the next block's share of the stream.
func (p *Program) PrefetchStream() {
	var total float64
	for _, s := range p.pacing {
		total += float64(s.prefetches) * s.cycles
	}
	bytes := int(p.program.stream_block_bytes)
	at := bytes
	for i, s := range p.pacing {
		stride := int(float64(bytes)*s.cycles/total + 0.5)
		p.steps[i].prefetch_start, p.steps[i].prefetch_stride = C.int32_t(at), C.int32_t(stride)
		at += stride * s.prefetches
	}
}
