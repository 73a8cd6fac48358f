// Measures the worst error of each math routine and prints the table of docs/math.md.
#include "mathcheck/Accuracy.h"
#include "mathcheck/CompiledRoutine.h"

#include <llvm/Support/CommandLine.h>
#include <llvm/Support/Parallel.h>

#include <bit>
#include <cstdio>
#include <mutex>

namespace {

using namespace lanework;
namespace cl = llvm::cl;

cl::OptionCategory category("Options");
cl::list<std::string> names(cl::Positional, cl::desc("[ROUTINE...]"), cl::cat(category));
cl::opt<bool> exhaustive("exhaustive", cl::desc("Give unary float routines all 2^32 inputs"), cl::cat(category));
cl::opt<unsigned> samples("samples", cl::desc("Thousands of random inputs for a routine (default 1000)"),
                          cl::init(1000), cl::cat(category));

/// Runs `measure` for each batch number, on every core.
WorstError worstOfBatches(size_t batches, llvm::function_ref<WorstError(size_t)> measure) {
  std::mutex mutex;
  WorstError worst;
  llvm::parallelFor(0, batches, [&](size_t batch) {
    WorstError found = measure(batch);
    std::scoped_lock lock(mutex);
    worst.include(found);
  });
  return worst;
}

template <typename Real>
WorstError sample(const Promise& promise) {
  CompiledRoutine<Real> routine(promise.name);
  return worstOfBatches(samples, [&](size_t batch) {
    Inputs<Real> inputs = randomInputs<Real>(promise, batch, 1000);
    std::vector<Real> results;
    routine.run(inputs.x, inputs.y, results);
    return worstError(promise, inputs, results);
  });
}

WorstError tryEveryFloat(const Promise& promise) {
  constexpr size_t batchSize = 1 << 13;
  CompiledRoutine<float> routine(promise.name);
  return worstOfBatches((size_t(1) << 32) / batchSize, [&](size_t batch) {
    std::vector<float> inputs(batchSize), results;
    for (size_t i = 0; i < batchSize; ++i) inputs[i] = std::bit_cast<float>(uint32_t(batch * batchSize + i));
    routine.run(inputs, inputs, results);
    WorstError worst;
    for (size_t i = 0; i < batchSize; ++i)
      worst.include({ulpsFrom(results[i], promise.unaryDouble(inputs[i])), inputs[i]});
    return worst;
  });
}

bool report(const Promise& promise, const WorstError& worst, double bound) {
  std::printf(" %.3f | %a", worst.ulps, worst.x);
  if (promise.binary) std::printf(", %a", worst.y);
  std::printf("%s |", worst.ulps > bound ? " **over the bound**" : "");
  return worst.ulps <= bound;
}

} // namespace

int main(int count, char** arguments) {
  cl::HideUnrelatedOptions(category);
  cl::ParseCommandLineOptions(count, arguments,
                              "Measures the math library's errors in ulps; fails if any is too large.");
  for (const std::string& name : names) {
    if (std::ranges::count(promises(), name, &Promise::name) != 0) continue;
    std::fprintf(stderr, "mathcheck: there is no routine '%s'\n", name.c_str());
    return 2;
  }
  std::puts("| Routine | `float` | at | `double` | at |\n|---|--:|---|--:|---|");
  bool kept = true;
  for (const Promise& promise : promises()) {
    if (!names.empty() && !llvm::is_contained(names, promise.name)) continue;
    std::printf("| `%s` |", std::string(promise.name).c_str());
    WorstError single = exhaustive && promise.unary ? tryEveryFloat(promise) : sample<float>(promise);
    kept &= report(promise, single, promise.bound<float>());
    kept &= report(promise, sample<double>(promise), promise.bound<double>());
    std::puts("");
    std::fflush(stdout);
  }
  return kept ? 0 : 1;
}
