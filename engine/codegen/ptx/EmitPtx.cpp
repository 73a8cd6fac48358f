#include "codegen/ptx/EmitPtx.h"

#include "codegen/ptx/LowerMarkers.h"
#include "ir/Markers.h"
#include "ir/Targets.h"
#include "passes/Inline.h"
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

void returnIf(llvm::IRBuilder<>& builder, llvm::Value* condition) {
  llvm::Function* entry = builder.GetInsertBlock()->getParent();
  auto *leave = llvm::BasicBlock::Create(builder.getContext(), "", entry),
       *stay = llvm::BasicBlock::Create(builder.getContext(), "", entry);
  builder.CreateCondBr(condition, leave, stay);
  llvm::ReturnInst::Create(builder.getContext(), leave);
  builder.SetInsertPoint(stay);
}

llvm::Value* prepareGroupMemory(llvm::IRBuilder<>& builder, uint64_t bytes, llvm::Value* thread, llvm::Value* threads) {
  llvm::Function* entry = builder.GetInsertBlock()->getParent();
  if (bytes == 0) return llvm::PoisonValue::get(builder.getPtrTy(space::group));
  auto* memory = new llvm::GlobalVariable(*entry->getParent(), llvm::ArrayType::get(builder.getInt8Ty(), 0), false,
                                          llvm::GlobalValue::ExternalLinkage, nullptr, "group_memory", nullptr,
                                          llvm::GlobalValue::NotThreadLocal, space::group);
  memory->setAlignment(llvm::Align(16));
  llvm::Type* word = builder.getIntNTy(bytes % sizeof(int32_t) == 0 ? 32 : 8);
  llvm::BasicBlock* before = builder.GetInsertBlock();
  auto newBlock = [&] { return llvm::BasicBlock::Create(builder.getContext(), "", entry); };
  llvm::BasicBlock *test = newBlock(), *clear = newBlock(), *done = newBlock();
  builder.CreateBr(test);
  builder.SetInsertPoint(test);
  llvm::PHINode* index = builder.CreatePHI(builder.getInt32Ty(), 2);
  builder.CreateCondBr(builder.CreateICmpULT(index, builder.getInt32(8 * bytes / word->getIntegerBitWidth())), clear,
                       done);
  builder.SetInsertPoint(clear);
  builder.CreateStore(llvm::Constant::getNullValue(word), builder.CreateGEP(word, memory, index));
  index->addIncoming(thread, before);
  index->addIncoming(builder.CreateAdd(index, threads), clear);
  builder.CreateBr(test);
  builder.SetInsertPoint(done);
  emitBarrier(builder);
  return memory;
}

ptx::FailureContext callWorkItem(llvm::Function& entry, const KernelSignature& signature) {
  constexpr std::array threadIds{id::nvvm_read_ptx_sreg_tid_x, id::nvvm_read_ptx_sreg_tid_y,
                                 id::nvvm_read_ptx_sreg_tid_z};
  constexpr std::array blockSizes{id::nvvm_read_ptx_sreg_ntid_x, id::nvvm_read_ptx_sreg_ntid_y,
                                  id::nvvm_read_ptx_sreg_ntid_z};
  constexpr std::array blockIds{id::nvvm_read_ptx_sreg_ctaid_x, id::nvvm_read_ptx_sreg_ctaid_y,
                                id::nvvm_read_ptx_sreg_ctaid_z};
  llvm::IRBuilder<> builder(llvm::BasicBlock::Create(entry.getContext(), "", &entry));
  ptx::FailureContext failure{entry.getArg(failureParameter), entry.getArg(passParameter)};
  std::vector<llvm::Value*> arguments(firstArgumentParameter);
  llvm::Value *thread = builder.getInt32(0), *threads = builder.getInt32(1), *overhangs = builder.getFalse();
  for (unsigned d = 0; d < 3; ++d) {
    auto builtin = [&](Builtin which) -> llvm::Value*& { return arguments[parameterOf(which, d)]; };
    llvm::Value* local = builtin(Builtin::LocalId) = builder.CreateIntrinsic(threadIds[d], {});
    llvm::Value* localSize = builtin(Builtin::LocalSize) = builder.CreateIntrinsic(blockSizes[d], {});
    llvm::Value* size = builtin(Builtin::GlobalSize) = entry.getArg(sizeParameters + d);
    builtin(Builtin::GroupId) =
        builder.CreateAdd(builder.CreateIntrinsic(blockIds[d], {}), entry.getArg(offsetParameters + d));
    builtin(Builtin::GroupCount) = builder.CreateUDiv(size, localSize);
    failure.globalId[d] = builtin(Builtin::GlobalId) =
        builder.CreateAdd(builder.CreateMul(builtin(Builtin::GroupId), localSize), local);
    overhangs = builder.CreateOr(overhangs, builder.CreateICmpUGE(failure.globalId[d], size));
    thread = builder.CreateAdd(thread, builder.CreateMul(local, threads));
    threads = builder.CreateMul(threads, localSize);
  }
  if (!signature.observesGroups) returnIf(builder, overhangs);

  // Passes are queued ahead, and none may run after one that failed.
  llvm::BasicBlock* laterPass = llvm::BasicBlock::Create(entry.getContext(), "", &entry);
  llvm::BasicBlock* start = llvm::BasicBlock::Create(entry.getContext(), "", &entry);
  builder.CreateCondBr(builder.CreateIsNull(failure.pass), start, laterPass);
  builder.SetInsertPoint(laterPass);
  returnIf(builder, builder.CreateIsNotNull(builder.CreateLoad(builder.getInt32Ty(), failure.record)));
  builder.CreateBr(start);
  builder.SetInsertPoint(start);

  arguments[parameterOf(Builtin::Pass)] = failure.pass;
  arguments[groupMemoryParameter] = prepareGroupMemory(builder, signature.groupMemoryBytes, thread, threads);
  for (llvm::Argument& argument : llvm::drop_begin(entry.args(), argumentParameters)) arguments.push_back(&argument);
  builder.CreateCall(&workItemOf(*entry.getParent()), arguments);
  builder.CreateRetVoid();
  return failure;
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
  ptx::FailureContext failure = callWorkItem(entry, kernel.signature);
  inlineCalls(entry);
  ptx::lowerMarkers(entry, failure);
  confineAtomicsToDevice(entry);
  tidy(entry, *machine);
  verify(*module, "lowering for PTX");
  std::string text = print(*module, *machine);
  dump.show(Stage::Ptx, text);
  return text;
}

} // namespace lanework
