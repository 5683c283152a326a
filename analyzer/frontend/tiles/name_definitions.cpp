#include "analyzer/frontend/tiles/name_definitions.h"

#include <clang/AST/DeclTemplate.h>
#include <clang/AST/ExprCXX.h>

#include "analyzer/core/instance_name.h"
#include "analyzer/frontend/clang/source_locations.h"
#include "analyzer/frontend/parse/parsed_file.h"
#include "analyzer/frontend/tiles/constants.h"

namespace lds {
namespace {

class Finder {
 public:
  Finder(const ParsedFile& parsed, const std::string& name) : parsed_(parsed), name_(name) {}

  NameDefinitions find() {
    const UserText& text = parsed_.text();
    for (const Macro& macro : text.definitions_of(name_)) {
      if (macro.name->is_active && !macro.body.empty() && macro.parameters.empty())
        add({macro.body.front().location, macro.body.back().location});
    }
    for (const clang::NamedDecl* declaration : parsed_.names().declarations_of(name_)) {
      const auto* variable = llvm::dyn_cast<clang::VarDecl>(declaration);
      const auto* enumerator = llvm::dyn_cast<clang::EnumConstantDecl>(declaration);
      if (variable != nullptr && variable->getType().isConstQualified() && !llvm::isa<clang::ParmVarDecl>(variable))
        add(variable->getInit());
      if (enumerator != nullptr) add(enumerator->getInitExpr());
    }
    const HostProgram& program = parsed_.program();
    for (const clang::FunctionDecl* root :
         llvm::concat<const clang::FunctionDecl* const>(program.kernels, program.launchers))
      code_.add(*root);
    for (const clang::FunctionDecl* function : code_.functions()) add_template_arguments(*function);
    for (const clang::FunctionDecl* kernel : program.kernels)
      found_.is_argument |=
          llvm::any_of(kernel->parameters(), [&](const clang::ParmVarDecl* each) { return each->getName() == name_; });
    const bool is_declared = found_.templates.empty() && !parsed_.names().declarations_of(name_).empty();
    found_.is_mentioned = !is_declared && llvm::any_of(text.files(), [&](TextTokens file) {
      return llvm::is_contained(llvm::map_range(file, std::mem_fn(&TextToken::text)), name_);
    });
    return found_;
  }

 private:
  void add(clang::SourceRange range) {
    if (std::optional<Phrase> phrase = phrase_in(parsed_, range)) found_.phrases.push_back(std::move(*phrase));
  }

  /// A definition that only hands on another of the same name, as `BK = Traits::BK` does, is left to follow that.
  void add(const clang::Expr* value) {
    if (value != nullptr && llvm::none_of(parsed_.text().tokens_in(value->getSourceRange()),
                                          [&](const TextToken& token) { return token.text == name_; }))
      add(value->getSourceRange());
  }

  void add_template_arguments(const clang::FunctionDecl& function) {
    const clang::FunctionDecl* pattern = function.getTemplateInstantiationPattern();
    const clang::FunctionTemplateDecl* declared =
        pattern != nullptr ? pattern->getDescribedFunctionTemplate() : nullptr;
    if (declared == nullptr) return;
    for (const auto& [index, parameter] : llvm::enumerate(declared->getTemplateParameters()->asArray())) {
      if (parameter->getName() != name_) continue;
      if (parsed_.program().kernels.contains(&function))
        found_.templates[template_name_in(display_name(function))] = index;
      const auto* number = llvm::dyn_cast<clang::NonTypeTemplateParmDecl>(parameter);
      if (number != nullptr && number->hasDefaultArgument()) add(number->getDefaultArgument().getSourceRange());
      for (const ReachableCode::Mention& mention : code_.mentions_of(function)) {
        const llvm::ArrayRef<clang::TemplateArgumentLoc> written = written_arguments_of(*mention.expression);
        if (index < written.size() && llvm::none_of(
                                          parsed_.text().tokens_in(written[index].getSourceRange()),
                                          [&](const TextToken& token) { return token.text == name_; }))
          add(written[index].getSourceRange());
      }
    }
  }

  const ParsedFile& parsed_;
  const std::string& name_;
  ReachableCode code_;
  NameDefinitions found_;
};

}  // namespace

NameDefinitions find_definitions(const ParsedFile& parsed, const std::string& name) {
  return Finder(parsed, name).find();
}

}  // namespace lds
