#include "device/cuda/CudaKernel.h"

#include "device/Ranges.h"

#include <algorithm>

namespace lanework {
namespace {

constexpr int32_t warpSize = 32;
/// More dynamic shared memory than this must be asked for.
constexpr uint64_t defaultSharedBytes = uint64_t{48} << 10;

} // namespace

CudaKernel::CudaKernel(CudaDevice& device, const std::string& ptx, const char* entryName,
                       const KernelSignature& signature)
    : device_(device), observesGroups_(signature.observesGroups) {
  const cuda::Driver& driver = device.driver();
  cuda::Context context = device.context();
  cuda::ContextScope scope(driver, context);
  cuda::Module module = nullptr;
  driver.check(driver.moduleLoadData(&module, ptx.c_str()), "compile the kernel");
  module_.reset(module, [&driver, context](cuda::Module loaded) {
    cuda::ContextScope unloading(driver, context);
    driver.moduleUnload(loaded);
  });
  driver.check(driver.moduleGetFunction(&function_, module, entryName), "find the kernel");
  if (signature.groupMemoryBytes > defaultSharedBytes)
    driver.check(driver.funcSetAttribute(function_, cuda::FunctionAttribute::MaxDynamicSharedSizeBytes,
                                         static_cast<int>(signature.groupMemoryBytes)),
                 "reserve the kernel's @Local memory");

  auto attribute = [&](cuda::FunctionAttribute which) {
    int value = 0;
    driver.check(driver.funcGetAttribute(&value, which, function_), "describe the kernel");
    return value;
  };
  limits_ = {.maxGroupSize = attribute(cuda::FunctionAttribute::MaxThreadsPerBlock),
             .preferredGroupMultiple = warpSize,
             .groupMemoryBytes = signature.groupMemoryBytes,
             .privateMemoryBytes = static_cast<uint64_t>(attribute(cuda::FunctionAttribute::LocalSizeBytes))};
}

void CudaKernel::start(Queue& queue, const Grid& grid, const KernelArguments& arguments) {
  Extent block = observesGroups_ ? grid.local : chooseBlock(grid.global, device_.info(), limits_.maxGroupSize);

  // The driver copies as many bytes of each parameter as the kernel declares, before the launch returns.
  Grid values = grid;
  DeviceAddress failure = arguments.failure;
  Extent offset{};
  std::vector<void*> parameters{&failure, &values.pass};
  parameters.reserve(parameters.size() + values.global.size() + offset.size() + arguments.slots.size());
  for (int32_t& size : values.global) parameters.push_back(&size);
  for (int32_t& first : offset) parameters.push_back(&first);
  for (uint64_t& argument : arguments.slots) parameters.push_back(&argument);

  auto& cudaQueue = static_cast<CudaQueue&>(queue);
  cudaQueue.setBusy();
  const cuda::Driver& driver = device_.driver();
  coverWithBlocks(grid.global, block, device_.maxBlocks(), [&](const Extent& first, const Extent& count) {
    offset = first;
    driver.check(driver.launchKernel(function_, count[0], count[1], count[2], block[0], block[1], block[2],
                                     limits_.groupMemoryBytes, cudaQueue.stream(), parameters.data(), nullptr),
                 "launch the kernel");
  });
}

} // namespace lanework
