// A tour of opencl.hpp, the Khronos C++ bindings, with nothing in it that is particular to libceedgo.
#define CL_HPP_TARGET_OPENCL_VERSION 300
#define CL_HPP_MINIMUM_OPENCL_VERSION 200
#define CL_HPP_ENABLE_EXCEPTIONS
#include <CL/opencl.hpp>
#include <future>
#include <iostream>
#include <numeric>
#include <stdexcept>

namespace {

constexpr cl::size_type size = 256;
using Values = std::vector<cl_int>;

const char *const source = R"(
  int scaled(int x);

  kernel void scale(global int *x) { x[get_global_id(0)] = scaled(x[get_global_id(0)]); }

  kernel void reverse(global int *x, local int *group) {
    group[get_local_id(0)] = x[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    x[get_global_id(0)] = group[get_local_size(0) - 1 - get_local_id(0)];
  }

  kernel void sample(read_only image2d_t image, sampler_t sampler, global int *x) {
    *x = read_imagei(image, sampler, (int2)(1000, 0)).x;
  }
)";

void expect(bool holds, const std::string &what) {
  if (!holds) throw std::runtime_error("wrong: " + what);
  std::cout << what << '\n';
}

Values counting() {
  Values values(size);
  std::iota(values.begin(), values.end(), 0);
  return values;
}

Values contents(const cl::Buffer &buffer) {
  Values values(buffer.getInfo<CL_MEM_SIZE>() / sizeof(cl_int));
  cl::copy(buffer, values.begin(), values.end());
  return values;
}

cl::Program programs() {
  try {
    cl::Program("kernel void broken(void) { misspelt = 1; }").build();
    expect(false, "a broken program does not build");
  } catch (const cl::BuildError &error) {
    expect(error.getBuildLog().at(0).second.find("misspelt") != std::string::npos, "BuildError has the log");
  }
  const cl::Program kernels(source), library("int scaled(int x) { return 3 * x; }");
  kernels.compile();
  library.compile();
  const cl::Program linked = cl::linkProgram(kernels, library);
  const cl::Program loaded(cl::Context::getDefault(), {cl::Device::getDefault()},
                           linked.getInfo<CL_PROGRAM_BINARIES>());
  loaded.build();
  expect(loaded.getInfo<CL_PROGRAM_NUM_KERNELS>() == 3, "Program compiles, links and loads from a binary");
  return linked;
}

void buffers(const cl::Program &program) {
  Values values = counting();
  cl::Buffer buffer(values.begin(), values.end(), false);
  cl::KernelFunctor<cl::Buffer>(program, "scale")(cl::EnqueueArgs(cl::NDRange(size)), buffer).wait();
  expect(contents(buffer)[100] == 300, "KernelFunctor runs on the default queue");

  const cl_buffer_region region{size / 2 * sizeof(cl_int), size / 2 * sizeof(cl_int)};
  const cl::Buffer half = buffer.createSubBuffer(CL_MEM_READ_WRITE, CL_BUFFER_CREATE_TYPE_REGION, &region);
  cl::Kernel reverse(program, "reverse");
  reverse.setArg(0, half);
  reverse.setArg(1, cl::Local(4 * sizeof(cl_int)));
  cl::CommandQueue::getDefault().enqueueNDRangeKernel(reverse.clone(), cl::NullRange, size / 2, 4);
  expect(contents(buffer)[size - 1] == 3 * (size - 4), "a cloned Kernel works on a sub-buffer with local memory");
}

void events() {
  const cl::Context context = cl::Context::getDefault();
  const cl::CommandQueue queue(context, cl::QueueProperties::OutOfOrder | cl::QueueProperties::Profiling);
  const cl::Buffer buffer(CL_MEM_READ_WRITE, size * sizeof(cl_int));
  cl::UserEvent start(context);
  const std::vector<cl::Event> after{start};
  cl::Event filled;
  queue.enqueueFillBuffer(buffer, cl_int{7}, 0, size * sizeof(cl_int), &after, &filled);
  static std::promise<cl_int> heard;
  filled.setCallback(CL_COMPLETE, [](cl_event, cl_int status, void *) { heard.set_value(status); });
  expect(filled.getInfo<CL_EVENT_COMMAND_EXECUTION_STATUS>() == CL_QUEUED, "a UserEvent holds a command back");
  start.setStatus(CL_COMPLETE);
  expect(heard.get_future().get() == CL_COMPLETE && contents(buffer)[9] == 7, "an Event calls back");
  expect(filled.getProfilingInfo<CL_PROFILING_COMMAND_END>() >= filled.getProfilingInfo<CL_PROFILING_COMMAND_START>(),
         "an Event has its times");
}

void round_trip(const cl::Image &image, const cl::array<cl::size_type, 3> &region, const std::string &name) {
  const cl::CommandQueue queue = cl::CommandQueue::getDefault();
  Values written = counting(), read(size);
  queue.enqueueWriteImage(image, CL_TRUE, {0, 0, 0}, region, 0, 0, written.data());
  queue.enqueueReadImage(image, CL_TRUE, {0, 0, 0}, region, 0, 0, read.data());
  expect(read == written, name + " keeps its pixels");
}

void images(const cl::Program &program) {
  const cl::Context context = cl::Context::getDefault();
  const cl::ImageFormat format(CL_RGBA, CL_SIGNED_INT32);
  const cl_mem_flags flags = CL_MEM_READ_WRITE;
  const cl::Buffer buffer(flags, size * sizeof(cl_int));
  const cl::Image2D plane(context, flags, format, 16, 4);
  round_trip(cl::Image1D(context, flags, format, 64), {64, 1, 1}, "Image1D");
  round_trip(cl::Image1DBuffer(context, flags, format, 64, buffer), {64, 1, 1}, "Image1DBuffer");
  round_trip(cl::Image1DArray(context, flags, format, 4, 16, 0), {16, 4, 1}, "Image1DArray");
  round_trip(plane, {16, 4, 1}, "Image2D");
  round_trip(cl::Image2DArray(context, flags, format, 2, 8, 4, 0, 0), {8, 4, 2}, "Image2DArray");
  round_trip(cl::Image3D(context, flags, format, 4, 4, 4), {4, 4, 4}, "Image3D");

  const cl::Sampler clamp(context, CL_FALSE, CL_ADDRESS_CLAMP_TO_EDGE, CL_FILTER_NEAREST);
  cl::KernelFunctor<cl::Image2D, cl::Sampler, cl::Buffer>(program, "sample")(cl::EnqueueArgs(1), plane, clamp, buffer);
  expect(contents(buffer)[0] == 4 * 15, "a Sampler clamps to the edge");
}

void shared_virtual_memory(const cl::Program &program) {
  const auto capabilities = cl::Device::getDefault().getInfo<CL_DEVICE_SVM_CAPABILITIES>();
  if (capabilities & CL_DEVICE_SVM_COARSE_GRAIN_BUFFER) {
    cl::coarse_svm_vector<cl_int> values(size, 5);
    cl::unmapSVM(values);
    cl::KernelFunctor<cl::coarse_svm_vector<cl_int> &>(program, "scale")(cl::EnqueueArgs(size), values);
    cl::mapSVM(values);
    expect(values.back() == 15, "SVMAllocator serves a coarse-grained vector");
  }
  if (capabilities & CL_DEVICE_SVM_FINE_GRAIN_BUFFER) {
    auto value = cl::allocate_svm<cl_int, cl::SVMTraitFine<>>(4);
    cl::KernelFunctor<cl_int *>(program, "scale")(cl::EnqueueArgs(1), value.get()).wait();
    expect(*value == 12, "a fine-grained pointer needs no mapping");
  }
}

void sub_devices() {
  cl::Device device = cl::Device::getDefault();
  if (device.getInfo<CL_DEVICE_PARTITION_MAX_SUB_DEVICES>() < 2) return;
  const cl_device_partition_property equally[] = {CL_DEVICE_PARTITION_EQUALLY, 1, 0};
  std::vector<cl::Device> parts;
  device.createSubDevices(equally, &parts);
  expect(parts.at(1).getInfo<CL_DEVICE_PARENT_DEVICE>() == device, "a Device splits into parts");
}

}  // namespace

int main() try {
  std::cout << "platform: " << cl::Platform::getDefault().getInfo<CL_PLATFORM_NAME>() << '\n'
            << "device: " << cl::Device::getDefault().getInfo<CL_DEVICE_NAME>() << '\n';
  const cl::Program program = programs();
  buffers(program);
  events();
  images(program);
  shared_virtual_memory(program);
  sub_devices();
} catch (const cl::Error &error) {
  std::cerr << error.what() << " failed with OpenCL error " << error.err() << '\n';
  return 1;
} catch (const std::exception &error) {
  std::cerr << error.what() << '\n';
  return 1;
}
