package clapi

// #include "api.h"
import "C"

import (
	"strings"
	"sync"
	"unsafe"

	"ceedgo/backends/opencl"
	"ceedgo/internal/cl"
	"ceedgo/internal/device/icd"
	"ceedgo/internal/diag"
	"ceedgo/libceedgo/boundary"
	"ceedgo/libceedgo/refusal"
)

var thePlatform = sync.OnceValue(func() *cl.Platform {
	drivers, err := opencl.Drivers()
	if err != nil {
		diag.Log.Warn("the OpenCL platform has no devices", "reason", err)
	}
	return cl.NewPlatform(drivers)
})

var published struct {
	sync.Mutex
	complete bool
}

// ownPlatform gives the platform and its devices their handles on first use.
func ownPlatform() *cl.Platform {
	p := thePlatform()
	published.Lock()
	defer published.Unlock()
	if !published.complete {
		for _, d := range p.Devices {
			if d.Handle() == nil {
				devices.publish(d)
			}
		}
		p.Publish(refusal.Must(boundary.New(p, dispatch)), nil)
		published.complete = true
	}
	return p
}

// platformOrDefault takes NULL for our platform, as loaders take it for their first.
func platformOrDefault(handle C.cl_platform_id) *cl.Platform {
	if handle == nil {
		return ownPlatform()
	}
	return platforms.get(handle, "platform")
}

func listPlatforms(capacity C.cl_uint, out *C.cl_platform_id, total *C.cl_uint, withVendors bool) error {
	require(out != nil || total != nil, "platforms and num_platforms are both NULL")
	all := []C.cl_platform_id{platforms.handleOf(ownPlatform())}
	if withVendors {
		vendors, _ := opencl.Drivers() // Our platform has logged why there are none.
		for _, vendor := range vendors {
			all = append(all, C.cl_platform_id(vendor.Platform().Handle()))
		}
	}
	giveList(all, capacity, out, total)
	return nil
}

//export clGetPlatformIDs
func clGetPlatformIDs(capacity C.cl_uint, out *C.cl_platform_id, total *C.cl_uint) C.cl_int {
	return guard(nil, func() error { return listPlatforms(capacity, out, total, true) })
}

// goIcdGetPlatformIDs is for a loader, which lists the vendors' platforms itself.
//
//export goIcdGetPlatformIDs
func goIcdGetPlatformIDs(capacity C.cl_uint, out *C.cl_platform_id, total *C.cl_uint) C.cl_int {
	return guard(nil, func() error { return listPlatforms(capacity, out, total, false) })
}

//export clGetPlatformInfo
func clGetPlatformInfo(platform C.cl_platform_id, param C.cl_platform_info, size C.size_t, value unsafe.Pointer,
	needed *C.size_t) C.cl_int {
	return guard(nil, func() error {
		return reply{size, value, needed}.give(platformOrDefault(platform).Info(uint32(param)))
	})
}

//export clGetExtensionFunctionAddress
func clGetExtensionFunctionAddress(name *C.const_char) (function unsafe.Pointer) {
	guard(nil, func() error {
		require(name != nil, "func_name is NULL")
		if function = C.own_extension_function(name); function == nil {
			function = vendorExtensionFunction(text(name))
		}
		return nil
	})
	return function
}

// vendorExtensionFunction asks the vendor whose suffix ends the name, as a loader does.
func vendorExtensionFunction(name string) unsafe.Pointer {
	if strings.HasSuffix(name, "KHR") || strings.HasSuffix(name, "EXT") {
		return nil // A loader probes for these while it opens drivers, which is no time to open them ourselves.
	}
	vendors, _ := opencl.Drivers()
	for _, vendor := range vendors {
		if suffix := icd.Text(vendor.Platform().Info(C.CL_PLATFORM_ICD_SUFFIX_KHR)); suffix != "" &&
			strings.HasSuffix(name, suffix) {
			return vendor.Platform().ExtensionFunction(name)
		}
	}
	return nil
}

//export clGetExtensionFunctionAddressForPlatform
func clGetExtensionFunctionAddressForPlatform(platform C.cl_platform_id, name *C.const_char) (function unsafe.Pointer) {
	platforms.call(platform, func(*cl.Platform) error {
		require(name != nil, "func_name is NULL")
		function = C.own_extension_function(name)
		return nil
	})
	return function
}

// Unloading is a hint, and the drivers' compilers may be serving others in this process.
//
//export clUnloadCompiler
func clUnloadCompiler() C.cl_int { return C.CL_SUCCESS }

//export clUnloadPlatformCompiler
func clUnloadPlatformCompiler(platform C.cl_platform_id) C.cl_int {
	return platforms.call(platform, func(*cl.Platform) error { return nil })
}

//export clGetDeviceIDs
func clGetDeviceIDs(platform C.cl_platform_id, kinds C.cl_device_type, capacity C.cl_uint, out *C.cl_device_id,
	total *C.cl_uint) C.cl_int {
	return guard(nil, func() error {
		p := platformOrDefault(platform)
		require(out != nil || total != nil, "devices and num_devices are both NULL")
		found, err := p.DevicesOfType(uint64(kinds))
		handles := make([]C.cl_device_id, len(found))
		for i, d := range found {
			handles[i] = devices.handleOf(d)
		}
		giveList(handles, capacity, out, total)
		return err
	})
}

//export clGetDeviceInfo
func clGetDeviceInfo(device C.cl_device_id, param C.cl_device_info, size C.size_t, value unsafe.Pointer,
	needed *C.size_t) C.cl_int {
	return devices.info(device, param, reply{size, value, needed})
}

// partitionList is a partition's properties with the 0 that ends them.
func partitionList(list unsafe.Pointer) []int {
	require(list != nil, "properties is NULL")
	last := func(n int) int { return view[int](list, n)[n-1] }
	require(last(1) != 0, "properties is empty")
	n := 2
	for last(1) == icd.DEVICE_PARTITION_BY_COUNTS && last(n) != icd.DEVICE_PARTITION_BY_COUNTS_LIST_END {
		n++
	}
	return append(view[int](list, n)[:n:n], 0)
}

//export clCreateSubDevices
func clCreateSubDevices(device C.cl_device_id, properties *C.const_intptr, capacity C.cl_uint, out *C.cl_device_id,
	total *C.cl_uint) C.cl_int {
	return devices.call(device, func(d *cl.Device) error {
		partition := partitionList(unsafe.Pointer(properties))
		n := refusal.Must(d.CountParts(partition))
		if out != nil {
			if int(capacity) < n {
				return cl.Refuse(icd.INVALID_VALUE, "num_devices is %d, and the partition makes %d", capacity, n)
			}
			devices.publishAll(refusal.Must(d.Partition(partition, n)), out)
		}
		set(total, C.cl_uint(n))
		return nil
	})
}

//export clRetainDevice
func clRetainDevice(device C.cl_device_id) C.cl_int { return devices.retain(device) }

//export clReleaseDevice
func clReleaseDevice(device C.cl_device_id) C.cl_int { return devices.release(device) }

//export clRetainDeviceEXT
func clRetainDeviceEXT(device C.cl_device_id) C.cl_int { return devices.retain(device) }

//export clReleaseDeviceEXT
func clReleaseDeviceEXT(device C.cl_device_id) C.cl_int { return devices.release(device) }
