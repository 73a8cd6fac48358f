#include "launch/Specialisation.h"

#include "codegen/ptx/EmitPtx.h"
#include "device/cuda/CudaKernel.h"
#include "frontend/Translate.h"
#include "launch/RemoteHost.h"

namespace lanework {
namespace {
constexpr size_t maxGrids = 64;
}

Specialisation::Specialisation(Host& host, Object kernel, std::string_view entry, Dump dump)
    : classes_(host.newClasses()), dump_(std::move(dump)) {
  HandleScope handles(host);
  try {
    CompilerThread::run([&](CompilerThread& thread) {
      RemoteHost remote(thread, *classes_, host, kernel);
      Translation translation = translate({remote, remote, remote, kernel, entry}, dump_);
      module_ = std::move(translation.module);
      plan_ = std::move(translation.plan);
    });
  } catch (const Untranslatable& refusal) {
    refusal_ = refusal.what();
    plan_ = refusal.plan;
  }
}

const KernelSignature& Specialisation::signature() const {
  if (refusal_) throw Unsupported(*refusal_);
  return module_.signature;
}

void Specialisation::compile(Backend backend, Stopwatch& stopwatch, const std::function<void()>& job) {
  stopwatch.lap(Phase::Upload);
  std::scoped_lock lock(compiling_);
  std::exception_ptr& error = errors_[backend];
  // The compiler would fail in the same way again, but a driver or the system may not.
  try {
    if (!error) CompilerThread::run([&](CompilerThread&) { job(); });
  } catch (const Unsupported&) {
    error = std::current_exception();
  } catch (const InternalError&) {
    error = std::current_exception();
  }
  stopwatch.lap(Phase::Compile);
  if (error) std::rethrow_exception(error);
}

CpuCode Specialisation::codeFor(const Grid& grid, Stopwatch& stopwatch) {
  std::unique_lock lock(mutex_);
  for (const GridCode& known : grids_)
    if (known.global == grid.global && known.local == grid.local) return known.code;
  lock.unlock();

  CpuCode code;
  compile(Backend::Cpu, stopwatch, [&] {
    if (!cpuKernel_) cpuKernel_.emplace(module_, CpuOptions{.dump = dump_});
    code = cpuKernel_->codeFor(grid);
  });
  lock.lock();
  if (grids_.size() == maxGrids) grids_.pop_back();
  grids_.insert(grids_.begin(), {grid.global, grid.local, code});
  return code;
}

LoadedKernel& Specialisation::kernelOn(CudaDevice& device, Stopwatch& stopwatch) {
  auto find = [&] {
    std::scoped_lock lock(mutex_);
    return loaded_[&device].get();
  };
  if (LoadedKernel* kernel = find()) return *kernel;
  compile(Backend::Cuda, stopwatch, [&] {
    if (find() != nullptr) return;
    if (ptx_.empty()) ptx_ = emitPtx(module_, dump_);
    auto kernel = std::make_unique<CudaKernel>(device, ptx_, ptxEntryName, module_.signature);
    std::scoped_lock lock(mutex_);
    loaded_[&device] = std::move(kernel);
  });
  return *find();
}

} // namespace lanework
