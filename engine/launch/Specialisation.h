// A kernel translated for the heaps that fit one plan, with its code for each device, made when first needed.
// Any number of threads may use one at once.
#pragma once

#include "codegen/cpu/CpuKernel.h"
#include "device/cpu/CpuDevice.h"
#include "device/cuda/CudaDevice.h"
#include "launch/Host.h"

namespace lanework {

class Specialisation {
public:
  /// Translates. Code that cannot be compiled gives a specialisation whose signature throws the reason.
  Specialisation(Host& host, Object kernel, std::string_view entry, Dump dump);

  const HeapPlan& plan() const { return plan_; }
  const KernelSignature& signature() const;
  Pace& pace() { return pace_; }

  /// Any compiling is timed on `stopwatch`.
  CpuCode codeFor(const Grid& grid, Stopwatch& stopwatch);
  LoadedKernel& kernelOn(CudaDevice& device, Stopwatch& stopwatch);

private:
  struct GridCode {
    Extent global, local;
    CpuCode code;
  };

  void compile(Backend backend, Stopwatch& stopwatch, const std::function<void()>& job);

  std::shared_ptr<ClassResolver> classes_; ///< Owns what the plan and the failure sites point to.
  Dump dump_;
  HeapPlan plan_;
  KernelModule module_;
  std::optional<std::string> refusal_;
  Pace pace_;

  /// Held while compiling, and guards the three members after it. Calls that need no compiling do not wait for it.
  std::mutex compiling_;
  std::map<Backend, std::exception_ptr> errors_;
  std::optional<CpuKernel> cpuKernel_;
  std::string ptx_;

  std::mutex mutex_;
  std::vector<GridCode> grids_;
  std::map<const Device*, std::unique_ptr<LoadedKernel>> loaded_;
};

} // namespace lanework
