// A printed kernel that a driver has compiled for one device. Its parameters are those of abi/OpenClEntry.h.
#pragma once

#include "device/opencl/BuiltKernel.h"
#include "support/Dump.h"

namespace lanework {

class OpenClKernel final : public LoadedKernel {
public:
  /// Throws Unsupported if the device has too little memory for it, or cannot build it. The driver's log is dumped.
  OpenClKernel(OpenClDevice& device, const opencl::Printed& source, const KernelSignature& signature, const Dump& dump);

  KernelLimits limits() const override { return limits_; }
  void start(Queue& queue, const Grid& grid, const KernelArguments& arguments) override;

private:
  void setArguments(const KernelArguments& arguments, cl_mem slots);
  opencl::Owned<cl_mem> makeSlots(std::span<const uint64_t> values);

  OpenClDevice& device_;
  std::vector<ArgumentKind> kinds_;
  bool observesGroups_, usesSlots_;
  opencl::BuiltKernel kernel_;
  opencl::Owned<cl_mem> tables_;
  KernelLimits limits_;
};

} // namespace lanework
