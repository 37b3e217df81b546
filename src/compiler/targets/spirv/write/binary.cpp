#include "targets/spirv/write/binary.hpp"

#include "targets/spirv/ir/forms.hpp"

#include <llvm/Analysis/ConstantFolding.h>
#include <llvm/IR/Module.h>

using namespace llvm;

namespace falx::compiler::spirv {
namespace {

/// An instruction has fewer than 65,536 words, so a longer table is written as rows.
constexpr std::uint64_t longest_row = 1 << 15;

spv::StorageClass storage_class_of(unsigned address_space) {
  switch (address_space) {
  case global_space:
    return spv::StorageClassCrossWorkgroup;
  case constant_space:
    return spv::StorageClassUniformConstant;
  case local_space:
    return spv::StorageClassWorkgroup;
  case private_space:
    return spv::StorageClassFunction;
  default:
    return spv::StorageClassGeneric;
  }
}

/// `before`, the text with a zero after it, and `after`.
std::vector<word> around_text(ArrayRef<word> before, StringRef text, ArrayRef<word> after = {}) {
  std::vector<word> words = before;
  words.resize(before.size() + text.size() / sizeof(word) + 1);
  std::ranges::copy(text, reinterpret_cast<char *>(&words[before.size()]));
  append_range(words, after);
  return words;
}

StringRef name_of_input(spv::BuiltIn which) {
  switch (which) {
  case spv::BuiltInLocalInvocationId:
    return "__spirv_BuiltInLocalInvocationId";
  case spv::BuiltInWorkgroupSize:
    return "__spirv_BuiltInWorkgroupSize";
  default:
    return "__spirv_BuiltInWorkgroupId";
  }
}

} // namespace

void cannot_write(const Value &value) {
  std::string text;
  raw_string_ostream(text) << value;
  reportFatalInternalError("no SPIR-V for " + StringRef(text).trim().take_front(200));
}

void binary::append(std::vector<word> &section, spv::Op opcode, ArrayRef<word> operands) {
  section.push_back((operands.size() + 1) << spv::WordCountShift | opcode);
  append_range(section, operands);
}

void binary::decorate(id target, spv::Decoration decoration, ArrayRef<word> operands) {
  SmallVector<word> all = {target, decoration};
  append_range(all, operands);
  append(decorations_, spv::OpDecorate, all);
}

id binary::declare(spv::Op opcode, id type, ArrayRef<word> operands) {
  std::vector<word> words = {opcode, type};
  append_range(words, operands);
  const auto [known, is_new] = declared_.try_emplace(words, next_id_);
  if (is_new) {
    words[0] = type;
    words[1] = new_id();
    append(declarations_, opcode, ArrayRef(words).drop_front(type == 0 ? 1 : 0));
  }
  return known->second;
}

id binary::integer_type(unsigned bits) {
  if (bits != 32)
    require(bits == 8 ? spv::CapabilityInt8 : bits == 16 ? spv::CapabilityInt16 : spv::CapabilityInt64);
  return declare_type(spv::OpTypeInt, {bits, 0});
}

id binary::vector_type(unsigned bits, unsigned count) {
  if (count > 4)
    require(spv::CapabilityVector16);
  return declare_type(spv::OpTypeVector, {integer_type(bits), count});
}

id binary::array_type(id element, std::uint64_t count) {
  return declare_type(spv::OpTypeArray, {element, integer(std::max<std::uint64_t>(count, 1), 64)});
}

id binary::storage_type(std::uint64_t bytes, Align alignment) {
  const std::uint64_t unit = std::min<std::uint64_t>(alignment.value(), 8);
  return array_type(integer_type(8 * unit), divideCeil(bytes, unit));
}

id binary::pointer_type(unsigned address_space, id pointee) {
  if (address_space == generic_space)
    require(spv::CapabilityGenericPointer);
  return declare_type(spv::OpTypePointer, {storage_class_of(address_space), pointee});
}

id binary::type_of(Type *type) {
  if (type->isVoidTy() || type->isIntegerTy(1))
    return declare_type(type->isVoidTy() ? spv::OpTypeVoid : spv::OpTypeBool, {});
  if (type->isPointerTy())
    return pointer_type(type->getPointerAddressSpace(), integer_type(8));
  const unsigned bits = type->getScalarSizeInBits();
  if (type->isIntegerTy() && is_contained({8U, 16U, 32U, 64U}, bits))
    return integer_type(bits);
  if (!type->isHalfTy() && !type->isFloatTy() && !type->isDoubleTy())
    cannot_write(*PoisonValue::get(type));
  if (bits != 32)
    require(bits == 16 ? spv::CapabilityFloat16 : spv::CapabilityFloat64);
  return declare_type(spv::OpTypeFloat, bits);
}

id binary::integer(std::uint64_t value, unsigned bits) {
  const word halves[] = {Lo_32(value), Hi_32(value)};
  return declare(spv::OpConstant, integer_type(bits), ArrayRef(halves).take_front(bits == 64 ? 2 : 1));
}

id binary::constant(const Constant &value) {
  const id type = type_of(value.getType());
  if (value.getType()->isIntegerTy(1))
    return declare(value.isOneValue() ? spv::OpConstantTrue : spv::OpConstantFalse, type, {});
  if (const auto *number = dyn_cast<ConstantInt>(&value))
    return integer(number->getZExtValue(), number->getBitWidth());
  if (const auto *real = dyn_cast<ConstantFP>(&value)) {
    const std::uint64_t bits = real->getValue().bitcastToAPInt().getZExtValue();
    const word halves[] = {Lo_32(bits), Hi_32(bits)};
    return declare(spv::OpConstant, type, ArrayRef(halves).take_front(value.getType()->isDoubleTy() ? 2 : 1));
  }
  if (!isa<UndefValue, ConstantPointerNull>(value))
    cannot_write(value);
  return declare(spv::OpConstantNull, type, {});
}

id binary::element_of(const GlobalVariable &table, std::uint64_t offset, unsigned bits) {
  const DataLayout &layout = table.getDataLayout();
  const auto read = [&](Type *type) {
    return ConstantFoldLoadFromConst(const_cast<Constant *>(table.getInitializer()), type, APInt(64, offset),
                                     layout);
  };
  const Constant *number = read(Type::getIntNTy(table.getContext(), bits));
  if (isa_and_nonnull<ConstantInt, UndefValue>(number))
    return constant(*number);
  const Constant *pointer = bits == 64 ? read(PointerType::getUnqual(table.getContext())) : nullptr;
  APInt distance(64, 0);
  const auto *target = dyn_cast_or_null<GlobalVariable>(
      pointer ? pointer->stripAndAccumulateConstantOffsets(layout, distance, /*AllowNonInbounds=*/true)
              : nullptr);
  if (!target)
    cannot_write(table);
  const id start =
      declare(spv::OpSpecConstantOp, integer_type(64), {spv::OpConvertPtrToU, variable(*target)});
  return declare(spv::OpSpecConstantOp, integer_type(64),
                 {spv::OpIAdd, start, integer(distance.getZExtValue(), 64)});
}

std::pair<id, id> binary::contents_of(const GlobalVariable &table) {
  const std::uint64_t bytes = table.getDataLayout().getTypeAllocSize(table.getValueType());
  const Align alignment = table.getPointerAlignment(table.getDataLayout());
  SmallVector<word> contents;
  const std::uint64_t unit = std::min<std::uint64_t>(alignment.value(), 8);
  const std::uint64_t count = std::max<std::uint64_t>(divideCeil(bytes, unit), 1);
  const std::uint64_t rows = divideCeil(count, longest_row), length = divideCeil(count, rows);
  id type = array_type(integer_type(8 * unit), length);
  for (const std::uint64_t row : seq(rows)) {
    SmallVector<word> elements;
    for (const std::uint64_t index : seq(row * length, (row + 1) * length))
      elements.push_back(index * unit < bytes ? element_of(table, index * unit, 8 * unit)
                                              : integer(0, 8 * unit));
    contents.push_back(declare(table.getInitializer()->needsRelocation() ? spv::OpSpecConstantComposite
                                                                         : spv::OpConstantComposite,
                               type, elements));
  }
  if (rows > 1) {
    type = array_type(type, rows);
    contents = {declare(spv::OpConstantComposite, type, contents)};
  }
  return {type, contents.front()};
}

id binary::variable(const GlobalVariable &global) {
  const auto [known, is_new] = variables_.try_emplace(&global);
  if (global.isDeclaration() || (!is_new && known->second == 0))
    cannot_write(global);
  if (!is_new)
    return known->second;

  const unsigned space = global.getAddressSpace();
  const Align alignment = global.getPointerAlignment(global.getDataLayout());
  id type = 0, contents = 0;
  if (space == local_space)
    type = declare_type(spv::OpTypeArray,
                        {type_of(global.getValueType()->getArrayElementType()), exchange_length()});
  else
    std::tie(type, contents) = contents_of(global);
  const id made = new_id();
  const word operands[] = {pointer_type(space, type), made, storage_class_of(space), contents};
  append(declarations_, spv::OpVariable, ArrayRef(operands).drop_back(contents == 0 ? 1 : 0));
  decorate(made, spv::DecorationAlignment, alignment.value());
  if (global.isConstant())
    decorate(made, spv::DecorationConstant);
  return known->second = made;
}

id binary::exchange_length() {
  if (exchange_length_ == 0) {
    exchange_length_ = declare(spv::OpSpecConstant, integer_type(32), 1U);
    decorate(exchange_length_, spv::DecorationSpecId, 0U);
  }
  return exchange_length_;
}

id binary::input(spv::BuiltIn which, id type) {
  id &made = inputs_[which];
  if (made == 0) {
    const id pointer = declare_type(spv::OpTypePointer, {spv::StorageClassInput, type});
    append(declarations_, spv::OpVariable, {pointer, made = new_id(), spv::StorageClassInput});
    decorate(made, spv::DecorationBuiltIn, which);
    decorate(made, spv::DecorationConstant);
    decorate(made, spv::DecorationLinkageAttributes,
             around_text({}, name_of_input(which), spv::LinkageTypeImport));
  }
  return made;
}

std::string binary::finish(id entry, StringRef name, unsigned lanes) {
  constexpr word version_1_0 = 0x10000, version_1_3 = 0x10300, opencl_cpp_1_0 = 100000;
  if (lanes != 0)
    require(spv::CapabilitySubgroupDispatch);
  std::vector<word> words = {spv::MagicNumber, lanes != 0 ? version_1_3 : version_1_0, 0, next_id_, 0};
  for (const spv::Capability capability : capabilities_)
    append(words, spv::OpCapability, capability);
  append(words, spv::OpExtension, around_text({}, "SPV_KHR_no_integer_wrap_decoration"));
  append(words, spv::OpExtInstImport, around_text(opencl_library, "OpenCL.std"));
  append(words, spv::OpMemoryModel, {spv::AddressingModelPhysical64, spv::MemoryModelOpenCL});
  append(words, spv::OpEntryPoint,
         around_text({spv::ExecutionModelKernel, entry}, name, to_vector(make_second_range(inputs_))));
  append(words, spv::OpExecutionMode, {entry, spv::ExecutionModeContractionOff});
  if (lanes != 0)
    append(words, spv::OpExecutionMode, {entry, spv::ExecutionModeSubgroupSize, lanes});
  // For OpenCL C, Intel's driver for CPUs takes the atomics of version 1.2, which have no generic pointers.
  append(words, spv::OpSource, {spv::SourceLanguageOpenCL_CPP, opencl_cpp_1_0});
  for (const std::vector<word> *section : {&decorations_, &declarations_, &code_})
    append_range(words, *section);
  return {reinterpret_cast<const char *>(words.data()), words.size() * sizeof(word)};
}

} // namespace falx::compiler::spirv
