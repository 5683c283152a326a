// An access stands at the call that chose its address. The search starts at the access, and climbs the calls through
// which it was inlined, for as long as the lanes' addresses come from what the caller has passed:
//
//     float get(const float* p, int i) { return p[i]; }                       // (1)
//     float column(const float* p, int pitch) { return get(p, threadIdx.x * pitch); }  // (2)
//     ... column(tile, 32) ...                                                // (3)
//
// The address at (1) is made of the parameters `p` and `i` alone, so the search goes on with the arguments for those.
// At (2) it meets the thread's index, which would end it. But that is multiplied by the parameter `pitch`, so it goes
// on with that argument alone, and ends at (3). The access stands at the last call on the way that passed anything but
// a pointer. A helper that walks a tile in a loop of its own, by an index that it is given, has chosen the addresses
// itself.
//
// Whatever place that gives, an access never stands in a library if the user's own code has called that.

#include "analyzer/frontend/sites/site_finder.h"

#include <clang/AST/ASTLambda.h>
#include <clang/AST/ExprCXX.h>

#include <set>
#include "analyzer/frontend/clang/reachable_code.h"
#include "analyzer/frontend/clang/source_locations.h"
#include "analyzer/frontend/clang/stand_in_headers.h"
#include "analyzer/frontend/parse/parsed_file.h"
#include "analyzer/frontend/sites/source_access.h"

namespace lds {
namespace {

bool calls(const clang::Stmt* statement, const clang::FunctionDecl& function) {
  const clang::FunctionDecl* callee = statement != nullptr ? function_called_by(*statement) : nullptr;
  return callee != nullptr && callee->getCanonicalDecl() == function.getCanonicalDecl();
}

Given all_given_to(const clang::FunctionDecl& function) {
  Given all(function.param_begin(), function.param_end());
  all.insert(&function);
  return all;
}

bool walks_a_tile(const AddressInputs& inputs) {
  return inputs.has_counter && llvm::any_of(inputs.scaled, [](const clang::ValueDecl* given) {
           return given != nullptr && given->getType().getNonReferenceType()->isIntegerType();
         });
}

}  // namespace

const clang::FunctionDecl* SiteFinder::function_named(llvm::StringRef symbol) const {
  const auto* function =
      llvm::dyn_cast_if_present<clang::FunctionDecl>(parsed_.generator().GetDeclForMangledName(symbol));
  return function != nullptr ? function->getDefinition() : nullptr;
}

/// The calls and the asm statements at a point. There are several in a macro, or where one is an operator's operand.
const std::vector<const clang::Stmt*>& SiteFinder::statements_at(const clang::FunctionDecl& function,
                                                                 const Location& point) {
  const auto [entry, is_new] = statements_.try_emplace({&function, point.line, point.column});
  const clang::SourceManager& sources = parsed_.ast().getSourceManager();
  if (!is_new) return entry->second;
  for_each_statement(function.getBody(), [&](const clang::Stmt& statement) {
    if (!llvm::isa<clang::CallExpr, clang::CXXConstructExpr, clang::AsmStmt>(statement)) return;
    const auto* expression = llvm::dyn_cast<clang::Expr>(&statement);
    if (stands_at(sources, expression != nullptr ? expression->getExprLoc() : statement.getBeginLoc(), point))
      entry->second.push_back(&statement);
  });
  return entry->second;
}

/// Those of the functions that the user could read, and of the stand-ins, from the access up to the kernel.
std::vector<SiteFinder::Frame> SiteFinder::frames_of(const AccessSite& site) {
  std::vector<Frame> frames;
  for (const auto& [symbol, point] : site.frames) {
    const clang::FunctionDecl* function = function_named(symbol);
    if (function == nullptr || function->isImplicit() || &parsed_.subject_of(function) != function || point.line == 0)
      continue;
    const std::vector<const clang::Stmt*>& here = statements_at(*function, point);
    const auto found = llvm::find_if(here, [&](const clang::Stmt* statement) {
      return frames.empty() ? llvm::isa<clang::AsmStmt>(statement) : calls(statement, *frames.back().function);
    });
    const clang::Stmt* statement = found != here.end() ? *found : nullptr;
    if (statement == nullptr && frames.empty()) statement = find_accessed_memory(parsed_, *function, point, site);
    frames.push_back({function, point, statement});
  }
  return frames;
}

/// What a call passes for the `open` inputs that are its callee's, which it takes out of those. The others are those of
/// a function further up, whose variables a lambda has captured.
AddressInputs SiteFinder::inputs_at(const Frame& frame, const clang::FunctionDecl& callee, Given& open) {
  AddressInputs inputs;
  for (const clang::ValueDecl* given : all_given_to(callee)) {
    if (open.erase(given) == 0) continue;
    inputs.join(frame.statement != nullptr ? tracer_.inputs_of(argument_for(*frame.statement, *given), *frame.function)
                                           : AddressInputs{.given = all_given_to(*frame.function)});
  }
  return inputs;
}

std::size_t SiteFinder::frame_that_chooses(llvm::ArrayRef<Frame> frames) {
  std::size_t chosen = 0;
  bool has_met_lanes = false;
  Given open;
  for (const auto& [index, frame] : llvm::enumerate(frames)) {
    AddressInputs inputs{.given = all_given_to(*frame.function)};
    if (index != 0) {
      const clang::FunctionDecl& callee = *frames[index - 1].function;
      const auto is_passed_here = [&](const clang::ValueDecl* given) {
        return open.contains(given) && !given->getType()->isPointerType();
      };
      // A loop such as `static_for` only passes its counter to the lambda, so it does not choose the address.
      const bool is_loop =
          clang::isLambdaCallOperator(&callee) && !callee.getDeclContext()->getParent()->Encloses(frame.function);
      if (!is_loop && llvm::any_of(all_given_to(callee), is_passed_here)) chosen = index;
      inputs = inputs_at(frame, callee, open);
    } else if (frame.statement != nullptr) {
      inputs = tracer_.inputs_of(frame.statement, *frame.function);
    }
    if (!has_met_lanes && inputs.differs_by_lane) {
      has_met_lanes = true;
      chosen = index;
      open = inputs.pitches;
    } else if (!has_met_lanes && walks_a_tile(inputs)) {
      return index;
    } else {
      open.merge(inputs.given);
    }
    if (open.empty()) break;
  }
  return chosen;
}

CallSite SiteFinder::call_site_of(const Frame& frame) const {
  const clang::SourceManager& sources = parsed_.ast().getSourceManager();
  const clang::SourceLocation head = sources.getFileLoc(frame.function->getLocation());
  const clang::SourceRange range =
      frame.statement != nullptr
          ? frame.statement->getSourceRange()
          : sources.translateLineCol(sources.getFileID(head), frame.point.line, std::max(frame.point.column, 1U));
  const bool is_lambda = clang::isLambdaCallOperator(frame.function);
  return {location_of(sources, range.getBegin()), excerpt_of(sources, parsed_.ast().getLangOpts(), range),
          is_lambda ? "a lambda" : frame.function->getNameAsString(),
          sources.isInSystemHeader(frame.function->getLocation())};
}

/// The variable in a call that is made of a shared array. If there are several, it is not known which one is accessed.
std::string SiteFinder::tile_given_by(const Frame& frame) {
  std::set<std::string> names;
  for (std::vector<const clang::Stmt*> waiting = {frame.statement}; !waiting.empty();) {
    const clang::Stmt* part = waiting.back();
    waiting.pop_back();
    if (part == nullptr || !tracer_.inputs_of(part, *frame.function).has_shared_array) continue;
    const auto* name = llvm::dyn_cast<clang::DeclRefExpr>(part);
    if (name != nullptr && !name->getType()->isIntegerType()) names.insert(name->getDecl()->getNameAsString());
    llvm::append_range(waiting, part->children());
  }
  return names.size() == 1 ? *names.begin() : "";
}

SourceAccess SiteFinder::access_at(const Kernel& kernel, const AccessSite& site) {
  const clang::FunctionDecl& top = parsed_.subject_of(function_named(kernel.symbol));
  const clang::SourceManager& sources = parsed_.ast().getSourceManager();
  const std::vector<Frame> frames = frames_of(site);
  const auto is_in_library = [&](const Frame& frame) { return libraries_.has(*frame.function, top); };
  const auto written = llvm::find_if(
      frames, [&](const Frame& frame) { return !sources.isInSystemHeader(frame.function->getLocation()); });
  if (written == frames.end()) return find_source_access(parsed_, top, {}, site);
  const auto chosen =
      std::find_if_not(std::max(written, frames.begin() + frame_that_chooses(frames)), frames.end(), is_in_library);
  const auto place = chosen != frames.end() ? chosen : written;

  SourceAccess access = find_source_access(parsed_, *written->function, written->point, site);
  for (const Frame& frame : llvm::reverse(llvm::make_range(frames.begin(), place))) {
    CallSite call = call_site_of(frame);
    access.has_one_pitch |= call.in_system_header && call.function.ends_with("_matrix_sync");
    access.in_library_storage |= call.in_system_header && has_storage_of_its_own(*frame.function);
    if (&frame == &*written) std::tie(call.location, call.excerpt) = std::tie(access.location, access.excerpt);
    if (!call.location.file.starts_with(kStandInFolder)) access.calls.sites.push_back(std::move(call));
  }
  // An array that a library declares is its own too.
  if (const clang::Decl* array = site.array ? parsed_.generator().GetDeclForMangledName(site.array.symbol) : nullptr)
    access.in_library_storage |= sources.isInSystemHeader(array->getLocation());
  if (place != written) {
    const CallSite call = call_site_of(*place);
    std::tie(access.location, access.excerpt) = std::tie(call.location, call.excerpt);
    access.formula.clear();  // It is in the terms of another function.
  }
  if (!access.calls.sites.empty()) access.tile = tile_given_by(*place);
  if (access.tile == access.array) access.tile.clear();
  return access;
}

}  // namespace lds
