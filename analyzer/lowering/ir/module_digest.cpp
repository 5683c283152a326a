#include "analyzer/lowering/ir/module_digest.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Bitcode/BitcodeWriter.h>
#include <llvm/Bitcode/LLVMBitCodes.h>
#include <llvm/Bitstream/BitstreamReader.h>
#include <llvm/Support/xxhash.h>

#include "analyzer/cache/serialise.h"

namespace lds {
namespace {

namespace bitc = llvm::bitc;

/// The tables, and the one block that has offsets in the file, which those move.
constexpr auto kBlocksLeftOut =
    std::to_array<unsigned>({bitc::METADATA_KIND_BLOCK_ID, bitc::SYNC_SCOPE_NAMES_BLOCK_ID,
                             bitc::OPERAND_BUNDLE_TAGS_BLOCK_ID, bitc::VALUE_SYMTAB_BLOCK_ID});

std::string hash_of(llvm::StringRef bytes) {
  const llvm::XXH128_hash_t hash = llvm::xxh3_128bits(llvm::arrayRefFromStringRef(bytes));
  return to_bytes(hash.low64, hash.high64);
}

/// Reads to the end of the file, or of the block that the cursor is in.
void add_entries(llvm::BitstreamCursor& cursor, std::string& parts) {
  while (!cursor.AtEndOfStream()) {
    const llvm::BitstreamEntry entry = llvm::cantFail(cursor.advance());
    if (entry.Kind == llvm::BitstreamEntry::Record) {
      llvm::SmallVector<std::uint64_t> operands;
      const unsigned code = llvm::cantFail(cursor.readRecord(entry.ID, operands));
      if (code != bitc::MODULE_CODE_VSTOFFSET) parts += to_bytes(code, operands);
    } else if (entry.Kind != llvm::BitstreamEntry::SubBlock) {
      return;
    } else if (entry.ID == bitc::MODULE_BLOCK_ID) {
      llvm::cantFail(cursor.EnterSubBlock(entry.ID));
      add_entries(cursor, parts);
    } else {
      const std::uint64_t start = cursor.getCurrentByteNo();
      llvm::cantFail(cursor.SkipBlock());
      const llvm::StringRef block = llvm::toStringRef(cursor.getBitcodeBytes()).slice(start, cursor.getCurrentByteNo());
      if (!llvm::is_contained(kBlocksLeftOut, entry.ID)) parts += hash_of(block);
    }
  }
}

}  // namespace

ModuleDigester::ModuleDigester(const llvm::LLVMContext& context) {
  llvm::SmallVector<llvm::StringRef> kinds;
  llvm::SmallVector<llvm::StringRef> scopes;
  llvm::SmallVector<llvm::StringRef> bundles;
  context.getMDKindNames(kinds);
  context.getSyncScopeNames(scopes);
  context.getOperandBundleTags(bundles);
  tables_ = to_bytes(llvm::join(kinds, " "), llvm::join(scopes, " "), llvm::join(bundles, " "));
}

std::string ModuleDigester::digest_of(const llvm::Module& module) const {
  llvm::SmallVector<char, 0> bitcode;
  llvm::BitcodeWriter writer(bitcode);
  writer.writeModule(module);
  writer.writeStrtab();
  llvm::BitstreamCursor cursor(llvm::toStringRef(bitcode));
  llvm::cantFail(cursor.Read(32));  // The magic number.
  std::string parts = tables_;
  add_entries(cursor, parts);
  return hash_of(parts);
}

}  // namespace lds
