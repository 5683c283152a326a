// A stand-in must not let the optimiser delete a read that feeds one of its arguments. The list of stand-ins is taken
// from the headers themselves, so a new one is tested without a word here.

#include <clang/AST/Attr.h>
#include <clang/AST/DynamicRecursiveASTVisitor.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <catch2/catch.hpp>

#include "analyzer/cache/file_dependencies.h"
#include "analyzer/frontend/clang/clang_command.h"
#include "analyzer/frontend/clang/parser.h"
#include "analyzer/frontend/clang/stand_in_headers.h"
#include "tests/support/snippet.h"

namespace lds::test {
namespace {

constexpr auto kIncludes =
    "#include <cuda_fp16.h>\n#include <cuda_bf16.h>\n#include <cooperative_groups.h>\n#include "
    "<cuda_pipeline.h>\n#include <mma.h>\n";

/// A call that is to be tested.
struct Call {
  std::string callee;
  std::vector<std::string> parameters;  ///< Their types.
  bool has_result = false;
};

class Lister : public clang::DynamicRecursiveASTVisitor {
 public:
  bool VisitFunctionDecl(clang::FunctionDecl* function) override {
    const llvm::StringRef file = function->getASTContext().getSourceManager().getFilename(
        function->getASTContext().getSourceManager().getExpansionLoc(function->getLocation()));
    const std::string name = function->getQualifiedNameAsString();
    if (!file.starts_with(kStandInFolder) || !function->hasAttr<clang::CUDADeviceAttr>() ||
        !function->doesThisDeclarationHaveABody() || function->isImplicit() || function->isNoReturn() ||
        name.starts_with("__lds"))
      return true;
    // One with no name and a default value only steers the choice among overloads, as that of `a++` does.
    const bool is_postfix =
        llvm::is_contained({clang::OO_PlusPlus, clang::OO_MinusMinus}, function->getOverloadedOperator());
    for (const clang::ParmVarDecl* parameter : function->parameters()) {
      const bool only_steers = parameter->getName().empty() && (parameter->hasDefaultArg() || is_postfix);
      if (!parameter->isReferenced() && !only_steers) unused.push_back(name);
    }
    if (function->getDeclContext()->getRedeclContext()->isTranslationUnit() && function->getIdentifier() != nullptr)
      add_call(*function);
    return true;
  }

  std::vector<std::string> unused;  ///< The functions that never name one of their parameters.
  std::vector<Call> calls;

 private:
  /// Each template parameter is taken as `int`, and a pack as two of those.
  void add_call(const clang::FunctionDecl& function) {
    Call call{function.getNameAsString(), {}, !function.getReturnType()->isVoidType()};
    if (const clang::FunctionTemplateDecl* generic = function.getDescribedFunctionTemplate();
        generic && !generic->getTemplateParameters()->getParam(0)->isParameterPack())
      call.callee += "<int>";
    for (const clang::ParmVarDecl* parameter : function.parameters()) {
      if (parameter->getName().empty()) continue;
      const clang::QualType type = parameter->getType().getNonReferenceType().getUnqualifiedType();
      const std::string plain = type->isPointerType() ? "int*" : "int";
      call.parameters.insert(
          call.parameters.end(), parameter->isParameterPack() ? 2 : 1,
          type->isDependentType() ? plain : type.getAsString(function.getASTContext().getPrintingPolicy()));
    }
    if (!call.parameters.empty()) calls.push_back(std::move(call));
  }
};

Lister list_stand_ins() {
  FileDependencies dependencies;
  const std::vector<std::string> command =
      clang_command("list.cu", Dialect::cuda, options_from("--arch sm_90").architectures.front(), {}, std::nullopt);
  const Parser parser({.command = command,
                       .texts = {{"list.cu", kIncludes}},
                       .find_header = [](const std::string&) { return std::nullopt; }},
                      dependencies, nullptr, {Parser::Bodies::all});
  REQUIRE(parser.errors().errors().empty());
  Lister lister;
  lister.TraverseAST(parser.ast());
  return lister;
}

/// Each argument comes from a shared array of its own, and the result is stored.
std::string kernel_for(const Call& call, std::size_t number) {
  std::string body;
  std::vector<std::string> arguments;
  for (const auto& [index, type] : llvm::enumerate(call.parameters)) {
    body += fmt::format("using T{0} = {1}; __shared__ T{0} a{0}[32]; a{0}[threadIdx.x] = ((T{0}*)data)[threadIdx.x]; ",
                        index, type);
    arguments.push_back(fmt::format("a{}[threadIdx.x ^ 1]", index));
  }
  const std::string text = fmt::format("{}({})", call.callee, fmt::join(arguments, ", "));
  return fmt::format("__global__ void k{}(void* data) {{ {}__syncthreads(); {}; }}\n", number, body,
                     call.has_result ? "auto result = " + text + "; *(decltype(result)*)data = result" : text);
}

TEST_CASE("every stand-in names each of its parameters") {
  CHECK_THAT(list_stand_ins().unused, Catch::Equals(std::vector<std::string>()));
}

TEST_CASE("every stand-in keeps the reads that feed its arguments", "[slow]") {
  const std::vector<Call> calls = list_stand_ins().calls;
  REQUIRE(calls.size() > 500);
  std::string source = kIncludes;
  for (const auto& [number, call] : llvm::enumerate(calls)) source += kernel_for(call, number);
  const Report report = lint_source(source, "--block 32 --grid 1 --no-advice");
  REQUIRE(report.kernels.size() == calls.size());
  for (const auto& [call, kernel] : llvm::zip(calls, report.kernels)) {
    std::set<std::string> read;
    for (const SharedAccess& access : kernel.accesses) {
      if (access.kind == AccessKind::load && !access.as_written && access.array.starts_with('a'))
        read.insert(access.array);
    }
    INFO(call.callee);
    CHECK(read.size() == call.parameters.size());
  }
}

TEST_CASE("the stand-ins of wmma keep the reads that feed a fragment") {
  const std::string use = GENERATE(
      "fill_fragment(c, s[t * 32]);", "c.x[7] = s[t * 32];", "fill_fragment(a, s[t * 32]); mma_sync(c, a, b, c);",
      "b.x[3] = s[t * 32]; mma_sync(c, a, b, c);", "c.x[1] = s[t * 32]; mma_sync(c, a, b, c);");
  const Report report =
      lint_source(kIncludes + kernel_with("using namespace nvcuda::wmma; fragment<matrix_a, 16, 16, 16, half, "
                                          "row_major> a{}; fragment<matrix_b, 16, 16, 16, half, row_major> b{};"
                                          "fragment<accumulator, 16, 16, 16, float> c{};" +
                                          use + "store_matrix_sync((float*)data, c, 16, mem_row_major);"),
                  "--block 32 --grid 1");
  CHECK(report.kernels.at(0).totals.conflict_cycles == Count::exactly(31));
}

TEST_CASE("the stand-ins for AMD keep such reads too") {
  const std::string use = GENERATE("printf(\"%d\", s[t * 32]);", "surf2Dwrite(s[t * 32], 1ull, t, 0);",
                                   "data[t] = tex1Dfetch<int>(1, s[t * 32]);");
  CHECK(predict(use, "--arch gfx942").totals.conflict_cycles.low > 0);
}

}  // namespace
}  // namespace lds::test
