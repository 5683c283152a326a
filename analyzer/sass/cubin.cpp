#include "analyzer/sass/cubin.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Object/ELFObjectFile.h>
#include <llvm/Support/DataExtractor.h>

#include <map>

#include <llvm/Support/Endian.h>
#include "support/input_error.h"

namespace lds {
namespace {

using llvm::StringRef;
using ElfFile = llvm::object::ELF64LEObjectFile;

constexpr unsigned kOldestChip = 80;
constexpr std::uint8_t kEntrySymbol = 0x10;  ///< The bit of `st_other` that marks a kernel.

/// The records of the sections .nv.info and .nv.info.KERNEL that matter here. nvdisasm shows their names, with the
/// prefix EIATTR_.
enum Attribute : std::uint8_t {
  max_threads = 0x05,
  param_cbank = 0x0a,
  reqntid = 0x10,
  frame_size = 0x11,
  kparam_info = 0x17,
  regcount = 0x2f,
  cta_per_cluster = 0x3d,
  kparam_info_v2 = 0x45,
};

template <class Value>
Value checked(llvm::Expected<Value> value) {
  if (!value)
    throw InputError("cannot read it as a cubin, as it is damaged or cut short: {}", toString(value.takeError()));
  return std::move(*value);
}

Dim3 sizes_in(const llvm::DataExtractor& record) {
  std::uint64_t at = 0;
  Dim3 sizes{};
  for (std::int64_t& size : sizes) size = std::clamp<std::int64_t>(record.getU32(&at), 1, UINT16_MAX);
  return sizes;
}

/// A record is a byte for its format, one for its attribute, and two for a value. In format 4, that value is the length
/// of what follows.
void for_each_record(StringRef info, llvm::function_ref<void(char, const llvm::DataExtractor&)> take) {
  constexpr char kHasLength = 4;
  while (info.size() >= 4) {
    const std::size_t length = info[0] == kHasLength ? llvm::support::endian::read16le(info.data() + 2) : 0;
    take(info[1], llvm::DataExtractor(info.substr(4, length), /*IsLittleEndian=*/true, 8));
    info = info.substr(4 + length);
  }
}

/// By the index of each kernel's symbol.
std::map<unsigned, RegisterUse> read_register_uses(StringRef info) {
  std::map<unsigned, RegisterUse> uses;
  for_each_record(info, [&](char attribute, const llvm::DataExtractor& record) {
    if (attribute != regcount && attribute != frame_size) return;
    std::uint64_t at = 0;
    RegisterUse& use = uses[record.getU32(&at)];
    (attribute == regcount ? use.registers : use.scratch_bytes) = record.getU32(&at);
  });
  return uses;
}

void read_attributes(StringRef info, CubinKernel& kernel) {
  std::map<unsigned, BankRange> arguments;
  unsigned first_argument = 0;
  for_each_record(info, [&](char attribute, const llvm::DataExtractor& record) {
    const auto half_at = [&](std::uint64_t offset) -> unsigned { return record.getU16(&offset); };
    switch (attribute) {
      case max_threads: kernel.largest_block = sizes_in(record); break;
      case reqntid: kernel.required_block = sizes_in(record); break;
      case cta_per_cluster: kernel.cluster = sizes_in(record); break;
      case param_cbank: first_argument = half_at(4); break;
      case kparam_info: arguments[half_at(4)] = {half_at(6), half_at(10) >> 2}; break;
      case kparam_info_v2: arguments[half_at(4)] = {half_at(6), half_at(8)}; break;
      default: break;
    }
  });
  for (const auto& [ordinal, place] : arguments)
    kernel.arguments.push_back({first_argument + place.start, place.bytes});
}

/// These are the driver's and the device runtime's. None of them touches shared memory in a way that is counted. The
/// runtime's headers give all of its functions names that start with two underscores.
bool is_system_function(StringRef name) {
  return llvm::is_contained({"vprintf", "__assertfail", "malloc", "free"}, name) || name.starts_with("__cuda");
}

unsigned chip_in(const llvm::object::ELFObjectFileBase& elf) {
  const unsigned flags = elf.getPlatformFlags();
  return elf.getEIdentABIVersion() == llvm::ELF::ELFABIVERSION_CUDA_V1
             ? flags & llvm::ELF::EF_CUDA_SM
             : (flags & llvm::ELF::EF_CUDA_SM_MASK) >> llvm::ELF::EF_CUDA_SM_OFFSET;
}

using Sections = std::map<std::string, llvm::object::SectionRef>;

StringRef contents_of(const Sections& sections, const std::string& name) {
  const auto found = sections.find(name);
  return found != sections.end() ? checked(found->second.getContents()) : "";
}

CubinKernel read_kernel(const std::string& symbol, const Sections& sections, std::uint64_t reserved_bytes) {
  CubinKernel kernel{.symbol = symbol, .compiler_constants = contents_of(sections, ".nv.constant2." + symbol).str()};
  read_attributes(contents_of(sections, ".nv.info." + symbol), kernel);
  if (const auto shared = sections.find(".nv.shared." + symbol); shared != sections.end())
    kernel.static_shared_bytes = std::max(shared->second.getSize(), reserved_bytes) - reserved_bytes;
  return kernel;
}

}  // namespace

Cubin read_cubin(StringRef bytes) {
  if (!bytes.starts_with(llvm::ELF::ElfMagic))
    throw InputError("it is no cubin; `cuobjdump -xelf all` takes the cubins out of a program or a fatbin");
  const ElfFile elf = checked(ElfFile::create({bytes, ""}));
  if (elf.getELFFile().getHeader().e_machine != llvm::ELF::EM_CUDA)
    throw InputError("it is an ELF file for another processor; `cuobjdump -xelf all` takes the cubins out of it");
  Cubin cubin{.sm = chip_in(elf)};
  if (cubin.sm < kOldestChip) throw InputError("it is code for sm_{}, and only sm_80 and later can be read", cubin.sm);

  Sections sections;
  for (const llvm::object::SectionRef& section : elf.sections()) sections[checked(section.getName()).str()] = section;
  cubin.user_constants = contents_of(sections, ".nv.constant3");
  const std::map<unsigned, RegisterUse> register_uses = read_register_uses(contents_of(sections, ".nv.info"));
  for (const llvm::object::ELFSymbolRef symbol : elf.symbols()) {
    const std::string name = checked(symbol.getName()).str();
    const auto section = checked(symbol.getSection());
    const StringRef home = section != elf.section_end() ? checked(section->getName()) : "";
    if (symbol.getELFType() == llvm::ELF::STT_OBJECT && home == ".nv.constant3") {
      cubin.variables.push_back(
          {name, {static_cast<unsigned>(checked(symbol.getValue())), static_cast<unsigned>(symbol.getSize())}});
    }
    if (symbol.getELFType() != llvm::ELF::STT_FUNC) continue;
    if ((symbol.getOther() & kEntrySymbol) == 0) {
      cubin.has_separate_functions |= home.empty() ? !is_system_function(name) : home == ".text." + name;
    } else if (!home.empty()) {
      cubin.kernels.push_back(read_kernel(name, sections, cubin.first_shared_address()));
      if (const auto use = register_uses.find(symbol.getRawDataRefImpl().d.b); use != register_uses.end())
        cubin.kernels.back().register_use = use->second;
    }
  }
  return cubin;
}

}  // namespace lds
