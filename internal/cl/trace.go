package cl

import (
	"cmp"

	"ceedgo/internal/device"
	"ceedgo/internal/device/icd"
	"ceedgo/internal/trace"
)

// A commandKind is how messages and the trace show a type of command.
type commandKind struct {
	name      string
	category  trace.Category // none for one that only orders others
	direction string         // of a transfer
}

var (
	hostToDevice   = device.HostToDevice.String()
	deviceToHost   = device.DeviceToHost.String()
	deviceToDevice = device.DeviceToDevice.String()
)

var commandKinds = map[uint32]commandKind{
	icd.COMMAND_NDRANGE_KERNEL:       {"clEnqueueNDRangeKernel", trace.Kernel, ""},
	icd.COMMAND_TASK:                 {"clEnqueueTask", trace.Kernel, ""},
	icd.COMMAND_NATIVE_KERNEL:        {"clEnqueueNativeKernel", trace.Kernel, ""},
	icd.COMMAND_READ_BUFFER:          {"clEnqueueReadBuffer", trace.Transfer, deviceToHost},
	icd.COMMAND_WRITE_BUFFER:         {"clEnqueueWriteBuffer", trace.Transfer, hostToDevice},
	icd.COMMAND_COPY_BUFFER:          {"clEnqueueCopyBuffer", trace.Transfer, deviceToDevice},
	icd.COMMAND_READ_BUFFER_RECT:     {"clEnqueueReadBufferRect", trace.Transfer, deviceToHost},
	icd.COMMAND_WRITE_BUFFER_RECT:    {"clEnqueueWriteBufferRect", trace.Transfer, hostToDevice},
	icd.COMMAND_COPY_BUFFER_RECT:     {"clEnqueueCopyBufferRect", trace.Transfer, deviceToDevice},
	icd.COMMAND_READ_IMAGE:           {"clEnqueueReadImage", trace.Transfer, deviceToHost},
	icd.COMMAND_WRITE_IMAGE:          {"clEnqueueWriteImage", trace.Transfer, hostToDevice},
	icd.COMMAND_COPY_IMAGE:           {"clEnqueueCopyImage", trace.Transfer, deviceToDevice},
	icd.COMMAND_COPY_IMAGE_TO_BUFFER: {"clEnqueueCopyImageToBuffer", trace.Transfer, deviceToDevice},
	icd.COMMAND_COPY_BUFFER_TO_IMAGE: {"clEnqueueCopyBufferToImage", trace.Transfer, deviceToDevice},
	icd.COMMAND_SVM_MEMCPY:           {"clEnqueueSVMMemcpy", trace.Transfer, "shared virtual memory"},
	icd.COMMAND_FILL_BUFFER:          {"clEnqueueFillBuffer", trace.Memory, ""},
	icd.COMMAND_FILL_IMAGE:           {"clEnqueueFillImage", trace.Memory, ""},
	icd.COMMAND_MAP_BUFFER:           {"clEnqueueMapBuffer", trace.Memory, ""},
	icd.COMMAND_MAP_IMAGE:            {"clEnqueueMapImage", trace.Memory, ""},
	icd.COMMAND_UNMAP_MEM_OBJECT:     {"clEnqueueUnmapMemObject", trace.Memory, ""},
	icd.COMMAND_MIGRATE_MEM_OBJECTS:  {"clEnqueueMigrateMemObjects", trace.Memory, ""},
	icd.COMMAND_SVM_MEMFILL:          {"clEnqueueSVMMemFill", trace.Memory, ""},
	icd.COMMAND_SVM_MAP:              {"clEnqueueSVMMap", trace.Memory, ""},
	icd.COMMAND_SVM_UNMAP:            {"clEnqueueSVMUnmap", trace.Memory, ""},
	icd.COMMAND_SVM_MIGRATE_MEM:      {"clEnqueueSVMMigrateMem", trace.Memory, ""},
	icd.COMMAND_SVM_FREE:             {name: "clEnqueueSVMFree"},
	icd.COMMAND_MARKER:               {name: "clEnqueueMarkerWithWaitList"},
	icd.COMMAND_BARRIER:              {name: "clEnqueueBarrierWithWaitList"},
}

// enqueueTraced makes the driver's call, and gives the command a span on its device.
func (q *Queue) enqueueTraced(w *work, result *icd.Result) (err error) {
	kind, driver := commandKinds[w.kind], q.device.driver
	if kind.category == "" || w.call.Kind == icd.COMMAND_MARKER {
		*result, err = driver.Submit(w.call)
		return err
	}
	name, args := cmp.Or(kind.direction, kind.name), trace.Args{}
	if w.kernel != nil {
		name = w.kernel.name
	}
	if kind.category == trace.Transfer {
		args = trace.Args{Bytes: w.bytes, Cause: kind.name}
	}
	return trace.OnDevice(q, kind.category, name, args, func() (timing device.Timing, err error) {
		*result, timing, err = driver.Time(w.call, q.device.name)
		return timing, err
	})
}

// endWait ends the span of a wait for the queue, and records the commands that have run.
func (q *Queue) endWait(wait trace.Span) {
	wait.End()
	trace.Collect(q)
}
