#include "analyzer/frontend/tiles/tile_survey.h"

#include <clang/AST/ExprCXX.h>

#include "analyzer/frontend/arrays/array_text.h"
#include "analyzer/frontend/parse/parsed_file.h"
#include "analyzer/frontend/tiles/dynamic_memory.h"
#include "analyzer/frontend/tiles/knob_finder.h"
#include "analyzer/frontend/tiles/pitch_finder.h"
#include "analyzer/frontend/tiles/tensor_layout.h"

namespace lds {
namespace {

using enum Refusal::Kind;
using Mention = KernelCode::Mention;

/// Only the names of the tiles, and the places of their uses.
TileMap outline_of(const TileFlow& flow) {
  TileMap map;
  const clang::ASTContext& ast = flow.tiles.front().declaration->getASTContext();
  const clang::SourceManager& sources = ast.getSourceManager();
  for (const TileFlow::Tile& tile : flow.tiles) {
    const clang::SourceLocation name = sources.getFileLoc(tile.declaration->getLocation());
    const auto [line, column] = physical_location_of(sources, name);
    map.tiles.push_back(
        {.name = tile.declaration->getNameAsString(),
         .declaration = {real_path(sources.getFilename(name).str()), line, column, tile.declaration->getNameAsString()},
         .location = location_of(sources, name),
         .excerpt = excerpt_of(sources, ast.getLangOpts(), name),
         .parent = tile.parent,
         .refusal = tile.refusal});
  }
  for (const TileFlow::Use& use : flow.uses) {
    TileUse& own = map.uses.emplace_back(TileUse{.tile = use.tile, .is_of_wmma = use.is_of_wmma});
    for (const clang::SourceLocation place : use.places) own.places.push_back(location_of(sources, place));
  }
  return map;
}

class Mapper {
 public:
  Mapper(const KernelCode& code, Constants& constants, KnobFinder& knobs, const FunctionUsers& users,
         const TileFlow& flow)
      : code_(code),
        constants_(constants),
        knobs_(knobs),
        users_(users),
        flow_(flow),
        sources_(code.parsed().ast().getSourceManager()),
        map_(outline_of(flow)) {}

  TileMap map() {
    for (std::size_t tile = 0; tile < flow_.tiles.size(); ++tile) describe_tile(tile);
    for (FoundPitch& found : find_pitches(code_, constants_, flow_)) {
      for (const auto& [constant, gain] : knobs_.of_pitch(*found.expression, flow_.tiles[found.pitch.tile])) {
        if (const std::optional<std::size_t> knob = number_of(*constant))
          found.pitch.knobs[*knob] = gain * found.pitch.unit;
      }
      for (const std::size_t use : found.uses) map_.uses[use].pitches.insert(map_.pitches.size());
      map_.pitches.push_back(std::move(found.pitch));
    }
    for (const auto& [constant, alternatives] : knobs_.of_indices(flow_)) {
      if (const std::optional<std::size_t> knob = number_of(*constant)) map_.knobs[*knob].alternatives = alternatives;
    }
    if (llvm::cast<clang::VarDecl>(flow_.tiles.front().declaration)->hasExternalStorage()) {
      map_.launch_sizes = find_launch_sizes(code_, constants_, users_);
      const Reach alias{.other_use = find_other_dynamic_array(code_, users_, *flow_.tiles.front().declaration)};
      for (Tile& tile : map_.tiles) tile.reach.join(alias);
      for (Knob& knob : map_.knobs) knob.reach.join(alias);
    }
    return std::move(map_);
  }

 private:
  std::optional<std::size_t> number_of(const Constant& constant) {
    const auto [entry, is_new] = knob_numbers_.try_emplace(&constant);
    if (std::optional<Knob> knob = is_new ? knobs_.describe(constant) : std::nullopt) {
      entry->second = map_.knobs.size();
      map_.knobs.push_back(std::move(*knob));
    }
    return entry->second;
  }

  void describe_tile(std::size_t number) {
    const TileFlow::Tile& found = flow_.tiles[number];
    const clang::ValueDecl& declaration = *found.declaration;
    const clang::QualType type = declaration.getType().getNonReferenceType();
    Tile& tile = map_.tiles[number];
    tile.unit = code_.size_of(clang::QualType(type->getPointeeOrArrayElementType()->getBaseElementTypeUnsafe(), 0));
    tile.has_rows = type->isArrayType() && type->getAsArrayTypeUnsafe()->getElementType()->isArrayType();
    if (const clang::Expr* extent = last_extent_of(declaration);
        extent != nullptr && type->isArrayType() && !tile.has_rows)
      tile.extent = read_size(code_, constants_, Mention{extent}, tile.unit);
    if (found.start.size() == 1 && flow_.displacements[found.start.front()].is_one_sum)
      tile.start = read_size(code_, constants_, flow_.displacements[found.start.front()].terms,
                             flow_.displacements[found.start.front()].unit);
    if (found.tensor) {
      tile.tensor = find_tensor_layout(code_, users_, *found.tensor);
      const auto plain =
          llvm::find_if(flow_.uses, [&](const TileFlow::Use& use) { return use.tile == number && !use.is_by_library; });
      tile.refusal.reset();
      if (plain != flow_.uses.end())
        tile.refusal = Refusal{.kind = bypasses_tensor, .line = location_of(sources_, plain->places.front()).line};
      if (std::optional<PaddedStride> stride = find_padded_stride(code_, *found.tensor); stride && !tile.refusal)
        add_stride(number, std::move(*stride));
      return;
    }

    llvm::SetVector<const clang::FunctionDecl*> functions;
    if (const auto* home = llvm::dyn_cast<clang::FunctionDecl>(declaration.getLexicalDeclContext()))
      functions.insert(home);
    for (const TileFlow::Use& use : flow_.uses) {
      if (use.tile != number) continue;
      for (const std::size_t index : use.displacements)
        functions.insert(flow_.displacements[index].terms.front().function);
      add_index(use, tile);
    }
    for (const clang::FunctionDecl* function : functions)
      tile.reach.join(users_.reach_of(sources_.getFileLoc(function->getLocation())));
    tile.first_function = start_of_first(functions.getArrayRef(), code_.parsed().text());
    // Other kernels may use a type or a variable that is declared outside this one's functions.
    if (!llvm::isa<clang::FunctionDecl>(declaration.getLexicalDeclContext())) tile.reach.other_use = tile.location;
  }

  /// Makes a tensor's padded stride the pitch of all its uses.
  void add_stride(std::size_t number, PaddedStride stride) {
    const Tile& tile = map_.tiles[number];
    for (TileUse& use : map_.uses) {
      if (use.tile == number) use.pitches.insert(map_.pitches.size());
    }
    map_.pitches.push_back({.tile = number,
                            .bytes = stride.elements * tile.unit,
                            .unit = tile.unit,
                            .phrase = std::move(stride.whole),
                            .knobs = {{map_.knobs.size(), tile.unit}}});
    stride.padding.reach = tile.tensor.value().reach;
    map_.knobs.push_back(std::move(stride.padding));
  }

  /// The index that a swizzle would map is the one that differs by lane, or else the last.
  void add_index(const TileFlow::Use& use, Tile& tile) {
    const TileFlow::Displacement* chosen = nullptr;
    const TileFlow::Displacement* previous = nullptr;
    const auto refuse = [&](Refusal::Kind kind) {
      if (!tile.index_refusal)
        tile.index_refusal = Refusal{.kind = kind, .line = location_of(sources_, use.places.front()).line};
    };
    for (const std::size_t index : use.displacements) {
      const TileFlow::Displacement& next = flow_.displacements[index];
      const bool is_column = tile.has_rows && previous != nullptr && previous->selects_row && next.unit == tile.unit;
      if (chosen != nullptr && chosen->varies && next.varies && !is_column && !next.selects_row)
        refuse(several_offsets);
      if (chosen == nullptr || !chosen->varies || next.varies) chosen = &next;
      previous = &next;
    }
    if (chosen == nullptr || tile.has_rows) return;
    const std::optional<SizeText> text =
        chosen->is_one_sum ? read_size(code_, constants_, chosen->terms, chosen->unit) : std::nullopt;
    if (tile.indices.empty()) tile.unit = chosen->unit;
    if (!text || chosen->selects_row || chosen->unit != tile.unit) {
      refuse(text || !chosen->is_one_sum ? unusual_subscript : indexed_by_macro);
    } else if (text->whole.file != tile.declaration.file) {
      refuse(several_files);
    } else if (!llvm::is_contained(llvm::map_range(tile.indices, std::mem_fn(&SourceSpan::start)),
                                   text->whole.span.start)) {
      tile.indices.push_back(text->whole.span);
    }
  }

  const KernelCode& code_;
  Constants& constants_;
  KnobFinder& knobs_;
  const FunctionUsers& users_;
  const TileFlow& flow_;
  const clang::SourceManager& sources_;
  TileMap map_;
  std::map<const Constant*, std::optional<std::size_t>> knob_numbers_;
};

}  // namespace

struct TileSurvey::State {
  /// What has been found of one launch.
  struct Launch {
    Launch(const ParsedFile& parsed, ReachableCode& reachable, const clang::FunctionDecl& kernel,
           const std::optional<Location>& place)
        : code(parsed, reachable, kernel, place) {
      for (const clang::VarDecl* array : reachable.add(kernel)) {
        if (!flows.contains(parsed.id_of(*array))) flows.emplace(parsed.id_of(*array), follow_tiles(code, *array));
      }
    }

    KernelCode code;
    Constants constants{code};
    std::map<ArrayId, TileFlow> flows;
    std::map<ArrayId, TileMap> outlines;
    std::optional<KnobFinder> knobs;
  };

  const ParsedFile& parsed;
  ReachableCode code;
  std::map<std::string, const clang::FunctionDecl*> kernels;
  std::optional<FunctionUsers> users;
  std::map<std::pair<std::string, std::optional<Location>>, Launch> launches;

  Launch& launch_of(const std::string& symbol, const std::optional<Location>& place) {
    return launches.try_emplace({symbol, place}, parsed, code, *kernels.at(symbol), place).first->second;
  }
};

TileSurvey::TileSurvey(const ParsedFile& parsed) : state_(std::make_unique<State>(parsed)) {
  for (const clang::FunctionDecl* kernel : parsed.program().kernels)
    state_->kernels.emplace(parsed.symbol_of(*kernel), kernel);
}

TileSurvey::~TileSurvey() = default;

std::string TileSurvey::name_at(const std::string& kernel_symbol, const ArrayId& array, const Location& location,
                                const CallChain& calls) {
  State::Launch& launch = state_->launch_of(kernel_symbol, std::nullopt);
  if (!launch.flows.contains(array)) return "";
  if (!launch.outlines.contains(array)) launch.outlines.emplace(array, outline_of(launch.flows.at(array)));
  const TileMap& map = launch.outlines.at(array);
  const TileUse* use = map.use_at(location, calls);
  return use != nullptr && use->tile != 0 ? map.tiles[use->tile].name : "";
}

TileMap TileSurvey::map_of(const std::string& kernel_symbol, const std::optional<Location>& launched_at,
                           const ArrayId& array) {
  if (!state_->users) {
    state_->users.emplace(state_->parsed, state_->code);
    for (const clang::FunctionDecl* launcher : state_->parsed.program().launchers) state_->code.add(*launcher);
    state_->launches.clear();  // They were made without the launchers.
  }
  State::Launch& launch = state_->launch_of(kernel_symbol, launched_at);
  if (!launch.flows.contains(array)) return {};
  if (!launch.knobs) {
    std::vector<const TileFlow*> flows;
    for (const TileFlow& flow : llvm::make_second_range(launch.flows)) flows.push_back(&flow);
    launch.knobs.emplace(launch.code, launch.constants, *state_->users, flows);
  }
  return Mapper(launch.code, launch.constants, *launch.knobs, *state_->users, launch.flows.at(array)).map();
}

}  // namespace lds
