#include "codegen/ptx/EmitPtx.h"

#include "codegen/gpu/InlineWorkItem.h"
#include "ir/Markers.h"
#include "ir/Targets.h"
#include "passes/PassRunner.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicsNVPTX.h>
#include <llvm/IR/LegacyPassManager.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Target/TargetMachine.h>
#include <llvm/Transforms/InstCombine/InstCombine.h>
#include <llvm/Transforms/Scalar/EarlyCSE.h>
#include <llvm/Transforms/Scalar/LoopUnrollPass.h>
#include <llvm/Transforms/Scalar/SimplifyCFG.h>
#include <llvm/Transforms/Utils/Cloning.h>

namespace lanework {
namespace {

namespace id = llvm::Intrinsic;

// Where the entry's parameters start; see ptxEntryName.
constexpr unsigned failureParameter = 0, passParameter = 1, sizeParameters = 2, offsetParameters = 5,
                   argumentParameters = 8;

std::unique_ptr<llvm::TargetMachine> createMachine() {
  registerTargets();
  llvm::Triple triple("nvptx64-nvidia-cuda");
  std::string error;
  const llvm::Target* target = llvm::TargetRegistry::lookupTarget(triple, error);
  require(target != nullptr, "LLVM lacks its PTX target");
  llvm::TargetOptions options;
  // Prints every operation with .rn, without which the driver fuses them.
  options.AllowFPOpFusion = llvm::FPOpFusion::Strict;
  return std::unique_ptr<llvm::TargetMachine>(target->createTargetMachine(
      triple, "sm_" + std::to_string(minimumComputeCapability), "+ptx70", options, std::nullopt));
}

llvm::Function* declareEntry(llvm::Module& module) {
  llvm::LLVMContext& context = module.getContext();
  std::vector<llvm::Type*> parameters(argumentParameters, llvm::Type::getInt32Ty(context));
  parameters[failureParameter] = llvm::PointerType::get(context, space::global);
  llvm::append_range(parameters, workItemOf(module).getFunctionType()->params().drop_front(firstArgumentParameter));
  auto* type = llvm::FunctionType::get(llvm::Type::getVoidTy(context), parameters, false);
  auto* entry = llvm::Function::Create(type, llvm::Function::ExternalLinkage, ptxEntryName, module);
  entry->setCallingConv(llvm::CallingConv::PTX_Kernel);
  return entry;
}

llvm::Value* declareGroupMemory(llvm::Module& module) {
  auto* type = llvm::ArrayType::get(llvm::Type::getInt8Ty(module.getContext()), 0);
  auto* memory = new llvm::GlobalVariable(module, type, false, llvm::GlobalValue::ExternalLinkage, nullptr,
                                          "group_memory", nullptr, llvm::GlobalValue::NotThreadLocal, space::group);
  memory->setAlignment(llvm::Align(16));
  return memory;
}

void fillEntry(llvm::Function& entry, const KernelSignature& signature) {
  constexpr std::array threadIds{id::nvvm_read_ptx_sreg_tid_x, id::nvvm_read_ptx_sreg_tid_y,
                                 id::nvvm_read_ptx_sreg_tid_z};
  constexpr std::array blockSizes{id::nvvm_read_ptx_sreg_ntid_x, id::nvvm_read_ptx_sreg_ntid_y,
                                  id::nvvm_read_ptx_sreg_ntid_z};
  constexpr std::array blockIds{id::nvvm_read_ptx_sreg_ctaid_x, id::nvvm_read_ptx_sreg_ctaid_y,
                                id::nvvm_read_ptx_sreg_ctaid_z};
  llvm::IRBuilder<> builder(llvm::BasicBlock::Create(entry.getContext(), "", &entry));
  gpu::EntryValues values{.failure = entry.getArg(failureParameter),
                          .pass = entry.getArg(passParameter),
                          .groupMemory = declareGroupMemory(*entry.getParent()),
                          .groupMemoryBytes = signature.groupMemoryBytes};
  for (unsigned d = 0; d < 3; ++d) {
    values.localId[d] = builder.CreateIntrinsic(threadIds[d], {});
    values.localSize[d] = builder.CreateIntrinsic(blockSizes[d], {});
    values.groupId[d] = builder.CreateAdd(builder.CreateIntrinsic(blockIds[d], {}), entry.getArg(offsetParameters + d));
    values.globalSize[d] = entry.getArg(sizeParameters + d);
  }
  for (llvm::Argument& argument : llvm::drop_begin(entry.args(), argumentParameters))
    values.arguments.push_back(&argument);
  gpu::inlineWorkItem(builder, values, signature.observesGroups);
}

// Not the aligned form: threads of one warp may wait at different barriers.
void lowerBarriers(llvm::Function& entry) {
  for (llvm::CallInst* marker : findMarkers(entry, Marker::Barrier)) {
    llvm::IRBuilder<> builder(marker);
    builder.CreateIntrinsic(id::nvvm_barrier_cta_sync_all, {builder.getInt32(0)});
    marker->eraseFromParent();
  }
}

// The default scope also orders accesses for the host, which never looks while a kernel runs.
void confineAtomicsToDevice(llvm::Function& entry) {
  llvm::SyncScope::ID device = entry.getContext().getOrInsertSyncScopeID("device");
  for (llvm::Instruction& instruction : llvm::instructions(entry))
    if (instruction.isAtomic()) llvm::setAtomicSyncScopeID(&instruction, device);
}

void tidy(llvm::Function& entry, llvm::TargetMachine& machine) {
  llvm::FunctionPassManager passes;
  passes.addPass(llvm::SimplifyCFGPass());
  passes.addPass(llvm::EarlyCSEPass());
  passes.addPass(llvm::InstCombinePass());
  passes.addPass(llvm::LoopUnrollPass());
  passes.addPass(llvm::SimplifyCFGPass());
  runPasses(entry, passes, &machine);
}

std::string print(llvm::Module& module, llvm::TargetMachine& machine) {
  llvm::SmallString<0> text;
  llvm::raw_svector_ostream stream(text);
  llvm::legacy::PassManager passes;
  require(!machine.addPassesToEmitFile(passes, stream, nullptr, llvm::CodeGenFileType::AssemblyFile),
          "LLVM cannot print PTX");
  passes.run(module);
  return std::string(text);
}

} // namespace

std::string emitPtx(const KernelModule& kernel, const Dump& dump) {
  std::unique_ptr<llvm::TargetMachine> machine = createMachine();
  std::unique_ptr<llvm::Module> module = llvm::CloneModule(*kernel.module);
  module->setTargetTriple(machine->getTargetTriple());
  module->setDataLayout(machine->createDataLayout());

  llvm::Function& entry = *declareEntry(*module);
  fillEntry(entry, kernel.signature);
  lowerBarriers(entry);
  confineAtomicsToDevice(entry);
  tidy(entry, *machine);
  verify(*module, "lowering for PTX");
  std::string text = print(*module, *machine);
  dump.show(Stage::Ptx, text);
  return text;
}

} // namespace lanework
