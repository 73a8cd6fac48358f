#include "launch/Executable.h"

#include "codegen/ptx/EmitPtx.h"
#include "device/cuda/CudaKernel.h"
#include "launch/CompilerThread.h"

namespace lanework {
namespace {
constexpr size_t maxGrids = 64;
}

void Executable::compile(Backend backend, Stopwatch& stopwatch, const std::function<void(const KernelModule&)>& job) {
  stopwatch.lap(Phase::Upload);
  std::scoped_lock lock(source_.compiling);
  std::exception_ptr& error = errors_[backend];
  // The compiler would fail in the same way again, but a driver or the system may not.
  try {
    if (!error)
      CompilerThread::run([&](CompilerThread&) {
        if (refinement_ && !refined_) {
          refined_ = refine(source_.module, *refinement_, source_.options.audit);
          show(source_.options.dump, Stage::Ir, *refined_->module);
        }
        job(refined_ ? *refined_ : source_.module);
      });
  } catch (const Unsupported&) {
    error = std::current_exception();
  } catch (const InternalError&) {
    error = std::current_exception();
  }
  stopwatch.lap(Phase::Compile);
  if (error) std::rethrow_exception(error);
}

CpuCode Executable::codeFor(const Grid& grid, Stopwatch& stopwatch) {
  std::unique_lock lock(mutex_);
  for (const GridCode& known : grids_)
    if (known.global == grid.global && known.local == grid.local) return known.code;
  lock.unlock();

  CpuCode code;
  compile(Backend::Cpu, stopwatch, [&](const KernelModule& module) {
    if (!cpuKernel_) cpuKernel_.emplace(module, CpuOptions{.dump = source_.options.dump});
    if (ptx_.empty() && source_.options.dump.wants(Stage::Ptx)) ptx_ = emitPtx(module, source_.options.dump);
    code = cpuKernel_->codeFor(grid);
  });
  lock.lock();
  if (grids_.size() == maxGrids) grids_.pop_back();
  grids_.insert(grids_.begin(), {grid.global, grid.local, code});
  return code;
}

LoadedKernel& Executable::kernelOn(CudaDevice& device, Stopwatch& stopwatch) {
  auto find = [&] {
    std::scoped_lock lock(mutex_);
    return loaded_[&device].get();
  };
  if (LoadedKernel* kernel = find()) return *kernel;
  compile(Backend::Cuda, stopwatch, [&](const KernelModule& module) {
    if (find() != nullptr) return;
    if (ptx_.empty()) ptx_ = emitPtx(module, source_.options.dump);
    auto kernel = std::make_unique<CudaKernel>(device, ptx_, ptxEntryName, module.signature);
    std::scoped_lock lock(mutex_);
    loaded_[&device] = std::move(kernel);
  });
  return *find();
}

} // namespace lanework
