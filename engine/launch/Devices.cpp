#include "launch/Devices.h"

#include "codegen/ptx/EmitPtx.h"
#include "device/cpu/CpuDevice.h"
#include "device/cuda/CudaDevice.h"
#include "device/opencl/OpenClDevice.h"

namespace lanework {
namespace {

using Devices = std::vector<std::unique_ptr<Device>>;

ThreadPool* pool = nullptr;

} // namespace

std::span<const std::unique_ptr<Device>> devicesOf(Backend backend, unsigned processors) {
  static std::once_flag once;
  std::call_once(once, [&] { pool = new ThreadPool(processors); });
  if (backend == Backend::Cpu) {
    static const auto* cpu = new std::unique_ptr<Device>(new CpuDevice(*pool));
    return {cpu, 1};
  }
  if (backend == Backend::OpenCl) {
    static const auto* found = new Devices(OpenClDevice::find());
    return *found;
  }
  static const auto* cards = new Devices(CudaDevice::find(cuda::openDriver(), minimumComputeCapability));
  return *cards;
}

ThreadPool& sharedPool() { return *pool; }

} // namespace lanework
