// PTX that the driver has compiled for one card. Its parameters are those of codegen/ptx/EmitPtx.h.
#pragma once

#include "device/cuda/CudaDevice.h"

namespace lanework {

class CudaKernel final : public LoadedKernel {
public:
  CudaKernel(CudaDevice& device, const std::string& ptx, const char* entryName, const KernelSignature& signature);

  KernelLimits limits() const override { return limits_; }
  void start(Queue& queue, const Grid& grid, const KernelArguments& arguments) override;

private:
  CudaDevice& device_;
  bool observesGroups_;
  std::shared_ptr<cuda::OpaqueModule> module_;
  cuda::Function function_ = nullptr;
  KernelLimits limits_;
};

} // namespace lanework
