#include <catch2/catch.hpp>

#include "support/process.h"
#include "support/text.h"
#include "tests/lsp/editor.h"
#include "tests/support/files.h"

namespace lds::test {
namespace {

using Catch::Contains;

/// The conflict is on line 4, counting from 0.
std::string kernel(const std::string& row = "32", const std::string& before = "") {
  return "__global__ void k(float* out) {\n  " + before + "__shared__ float tile[32][" + row +
         "];\n  tile[threadIdx.y][threadIdx.x] = out[0];\n  __syncthreads();\n  " + before +
         "out[threadIdx.x] = tile[threadIdx.x][threadIdx.y];\n}\n";
}

const std::string kLaunch = "void host(float* p) { k<<<1, dim3(32, 32)>>>(p); }\n";

bool is_clean(const Json& diagnostics) { return diagnostics.empty(); }
bool has_warning(const Json& diagnostics) { return !diagnostics.empty() && diagnostics[0].at("severity") == 2; }
bool has_fix(const Json& diagnostics) { return contains(diagnostics.dump(), "Fix at"); }

Json range(int line, int start, int end) {
  return {{"start", Editor::position(line, start)}, {"end", Editor::position(line, end)}};
}

Json hover(Editor& editor, const std::string& name, int line, int character) {
  return editor
      .call("textDocument/hover",
            {{"textDocument", Editor::document(name)}, {"position", Editor::position(line, character)}})
      .at("result");
}

TEST_CASE_METHOD(WorkingFolder, "the server reports on unsaved text, first the findings and then their fixes") {
  add("a.cu", kernel("33") + kLaunch);
  Editor editor;
  editor.open("a.cu", kernel() + kLaunch);
  const Json first = editor.diagnostics("a.cu", has_warning);
  REQUIRE(first.size() == 1);
  CHECK(first[0].at("code") == "bank-conflict");
  CHECK(first[0].at("range") == range(4, 21, 51));
  CHECK_THAT(first[0].at("message"), Contains("32-way"));
  CHECK_THAT(editor.diagnostics("a.cu", has_fix)[0].at("message"), Contains("pad each row by 1"));

  editor.change("a.cu", kernel("33") + kLaunch);
  CHECK(editor.diagnostics("a.cu").empty());
  CHECK(editor.code_actions("a.cu", 4).empty());
  CHECK(editor.call("shutdown").contains("result"));
  editor.notify("exit");
  CHECK(editor.close_input() == 0);
}

TEST_CASE_METHOD(WorkingFolder, "the server answers for a file whose kernels are shared out among the cores") {
  std::string text =
      kernel() + kLaunch + "// __CUDA_ARCH__\ntemplate <int N> __global__ void large(int* p) { int x = N;";
  for (int i = 0; i < 1000; ++i) text += " x = x * x + *p;";
  text += " *p = x; }\nvoid more(int* p) { large<1><<<1, 32>>>(p); large<2><<<1, 32>>>(p); large<3><<<1, 32>>>(p); }\n";
  Editor editor({"--jobs", "2"});
  editor.open("a.cu", text);
  const Json diagnostics = editor.diagnostics("a.cu", has_fix);
  REQUIRE(diagnostics.size() == 1);
  CHECK_THAT(diagnostics[0].at("message"), Contains("32-way"));
}

TEST_CASE_METHOD(WorkingFolder, "the server's positions count UTF-16 units, whatever ends the lines") {
  const std::string line_break = GENERATE("\n", "\r\n");
  std::string text;
  for (const char c : kernel("32", "/* é😀 */ ") + kLaunch) text += c == '\n' ? line_break : std::string(1, c);
  Editor editor;
  editor.open("a.cu", text);
  CHECK(editor.diagnostics("a.cu", has_fix).at(0).at("range") == range(4, 31, 61));
  const Json action = editor.code_actions("a.cu", 4).at(0);
  CHECK(action.at("edit").at("changes").at(Editor::document("a.cu").at("uri")) ==
        Json::array({{{"range", range(1, 38, 40)}, {"newText", "32 + 1"}}}));
  CHECK(hover(editor, "a.cu", 4, 30).is_null());
  CHECK(hover(editor, "a.cu", 4, 31).at("range") == range(4, 31, 61));
}

TEST_CASE_METHOD(WorkingFolder, "an unsafe edit is marked as such, and an edit is offered only where it belongs") {
  Editor editor;
  editor.open("safe.cu", kernel() + kLaunch);
  editor.open("unsafe.cu", kernel("N").insert(0, "#ifndef N\n#define N 32\n#endif\n") + kLaunch);
  editor.diagnostics("safe.cu", has_fix);
  editor.diagnostics("unsafe.cu", has_fix);
  CHECK(editor.code_actions("safe.cu", 1).at(0).at("isPreferred") == true);
  CHECK_THAT(editor.code_actions("safe.cu", 4).at(0).at("title"), !Contains("nsafe"));
  CHECK(editor.code_actions("safe.cu", 3).empty());
  const Json unsafe = editor.code_actions("unsafe.cu", 7).at(0);
  CHECK_THAT(unsafe.at("title"), Catch::StartsWith("Unsafe edit") && Contains("check that"));
  CHECK_FALSE(unsafe.value("isPreferred", false));
}

TEST_CASE_METHOD(WorkingFolder, "a free access has a hover and a hint too") {
  Editor editor;
  editor.open("a.cu", kernel() + kLaunch);
  editor.diagnostics("a.cu", has_fix);
  CHECK_THAT(hover(editor, "a.cu", 2, 4).at("contents").at("value"),
             Contains("free, writing 'tile'") && Contains("bank"));
  CHECK_THAT(hover(editor, "a.cu", 4, 25).at("contents").at("value"), Contains("32-way, reading 'tile'"));
  CHECK(hover(editor, "a.cu", 3, 4).is_null());
  const Json all = {{"start", Editor::position(0, 0)}, {"end", Editor::position(99, 0)}};
  const Json hints =
      editor.call("textDocument/inlayHint", {{"textDocument", Editor::document("a.cu")}, {"range", all}}).at("result");
  REQUIRE(hints.size() == 2);
  CHECK(hints[0].at("label") == "free, 3%");
  CHECK(hints[1].at("label") == "32-way, 97%");
  CHECK(hints[1].at("position") == Editor::position(4, 51));
}

TEST_CASE_METHOD(WorkingFolder, "a header is analysed through its includer, and its changes reach that") {
  add("k.cuh", kernel("ROW"));
  const std::string source = "#define ROW 32\n#include \"k.cuh\"\n" + kLaunch;
  add("a.cu", source);
  Editor editor;
  editor.open("a.cu", source);
  CHECK(editor.diagnostics("a.cu", has_fix).at(0).at("range").at("start").at("line") == 2);
  add("k.cuh", kernel("ROW + 1"));
  CHECK(editor.diagnostics("a.cu", is_clean).empty());

  editor.open("k.cuh", kernel("ROW + 2"));
  CHECK(editor.diagnostics("k.cuh", has_warning).at(0).at("range") == range(4, 21, 51));
  editor.diagnostics("a.cu", [](const Json& all) {
    return contains(all.dump(), "2-way bank") && !contains(all.dump(), "32-way bank");
  });
  editor.change("a.cu", "#define ROW 31\n#include \"k.cuh\"\n" + kLaunch);
  CHECK(editor.diagnostics("k.cuh", is_clean).empty());
}

TEST_CASE_METHOD(WorkingFolder, "a header is not clean for want of an includer that shows its conflict") {
  const std::string including = "#include \"k.cuh\"\n";
  add("k.cuh", kernel());
  add("a.cu", "#ifdef NEVER\n" + including + "#endif\n");
  Editor editor;
  editor.open("k.cuh", kernel());
  CHECK(has_warning(editor.diagnostics("k.cuh")));
  editor.open("a.cu", including + "void one(float* p) { k<<<1, dim3(1, 1)>>>(p); }");
  CHECK(editor.diagnostics("k.cuh", is_clean).empty());
  editor.open("z.cu", including + kLaunch);
  editor.diagnostics("k.cuh", [](const Json& all) { return contains(all.dump(), "from the launch at"); });
}

TEST_CASE_METHOD(WorkingFolder, "an edit always fits the text that its file has") {
  add("k.cuh", kernel());
  Editor editor({}, /*initializes=*/false);
  editor.call("initialize",
              Json::parse(R"({"capabilities": {"workspace": {"workspaceEdit": {"documentChanges": true}}}})"));
  const auto change_at = [&](const std::string& name, int line) {
    editor.diagnostics(name, has_fix);
    return editor.code_actions(name, line).at(0).at("edit").at("documentChanges").at(0);
  };
  editor.open("a.cu", "#include \"k.cuh\"\n" + kLaunch);
  CHECK(change_at("a.cu", 1).at("textDocument").at("version").is_null());
  add("k.cuh", "\n" + kernel());
  const Json at_once = editor.code_actions("a.cu", 1);
  CHECK((at_once.empty() || contains(at_once.dump(), R"("line":2)")));

  // The byte is no UTF-8, as in a file in Latin-1.
  editor.open("b.cu", "");
  std::string body = Json{{"jsonrpc", "2.0"},
                          {"method", "textDocument/didChange"},
                          {"params",
                           {{"textDocument", {{"uri", Editor::document("b.cu").at("uri")}, {"version", 1}}},
                            {"contentChanges", Json::array({{{"text", "// @\n" + kernel() + kLaunch}}})}}}}
                         .dump();
  std::ranges::replace(body, '@', '\xF6');
  editor.send_body(body);
  const Json change = change_at("b.cu", 5);
  CHECK(change.at("textDocument").at("version") == 1);
  CHECK(change.at("edits").at(0).at("range") == range(2, 28, 30));
}

TEST_CASE_METHOD(WorkingFolder, "a new, a broken and a mended config are noticed") {
  Editor editor;
  editor.open("a.cu", kernel() + kLaunch);
  editor.diagnostics("a.cu", has_fix);
  add(".lds-lint.yaml", "nonsense: [\n");
  const Json broken = editor.diagnostics("a.cu", [](const Json& all) { return all.at(0).at("severity") == 1; });
  CHECK_THAT(broken.at(0).at("message"), Contains(".lds-lint.yaml"));
  add(".lds-lint.yaml", "exclude: [a.cu]\n");
  CHECK(editor.diagnostics("a.cu", is_clean).empty());
}

TEST_CASE_METHOD(WorkingFolder,
                 "the server takes a file's flags from a build that it finds, and leaves host code alone") {
  add("build/compile_commands.json",
      Json::array({{{"directory", path().string()}, {"file", "a.cu"}, {"command", "nvcc -DROW=32 -c a.cu"}}}).dump());
  Editor editor;
  editor.open("a.cu", kernel("ROW") + kLaunch);
  CHECK(has_warning(editor.diagnostics("a.cu")));
  editor.open("host.cpp", "int f() { return undeclared; }");
  CHECK(editor.diagnostics("host.cpp").empty());
}

TEST_CASE_METHOD(WorkingFolder, "a limit costs one answer, and a newer edit cancels a slow analysis") {
  const std::string slow =
      "template <int N, int M> constexpr int f() { if constexpr (N == 0) return M; else return f<N - 1, 2 * M>() ^ f<N "
      "- 1, 2 * M + 1>(); }\n"
      "__global__ void slow(int* p) { *p = f<29, 1>(); }\n";
  Editor limited({"--max-seconds", "1", "--no-cache"});
  limited.open("a.cu", slow);
  CHECK_THAT(limited.diagnostics("a.cu").at(0).at("message"), Contains("--max-seconds"));
  limited.change("a.cu", "// Nothing is left.");
  CHECK(limited.diagnostics("a.cu").empty());

  Editor editor({"--max-seconds", "1000", "--jobs", "1"});
  editor.open("a.cu", slow);
  CHECK(editor.code_actions("a.cu", 0).empty());
  editor.change("a.cu", kernel() + kLaunch);
  CHECK(has_warning(editor.diagnostics("a.cu")));
}

TEST_CASE_METHOD(WorkingFolder, "a malformed message gets an error, and the server goes on") {
  const auto [body, code] = GENERATE(table<std::string, int>({
      {"{nonsense", -32700},
      {std::string(50'000, '['), -32700},
      {"[]", -32600},
      {R"({"id": 7, "method": "shutdown"})", -32600},
      {R"({"jsonrpc": "2.0", "id": 7})", -32600},
      {R"({"jsonrpc": "2.0", "id": 7, "method": "no/such"})", -32601},
      {R"({"jsonrpc": "2.0", "id": 7, "method": "textDocument/hover", "params": 3})", -32602},
      {"", -32700},
  }));
  Editor editor;
  editor.send_body(body);
  CHECK(editor.await([](const Json& message) { return message.contains("error"); }).at("error").at("code") == code);
  CHECK(hover(editor, "not_open.cu", 0, 0).is_null());
}

TEST_CASE_METHOD(WorkingFolder, "the server keeps to the protocol's life cycle") {
  Editor early({}, /*initializes=*/false);
  CHECK(early.call("shutdown").at("error").at("code") == -32002);
  CHECK(early.close_input() == 1);

  Editor editor;
  editor.open("a.cu", kernel() + kLaunch);
  editor.diagnostics("a.cu", has_fix);
  editor.notify("textDocument/didClose", {{"textDocument", Editor::document("a.cu")}});
  CHECK(editor.await([](const Json& message) { return contains(message.dump(), R"("diagnostics":[])"); })
            .contains("params"));
  CHECK(editor.code_actions("a.cu", 4).empty());

  for (const std::string option : {"a.cu", "--fix", "--confirm"})
    CHECK(execute({{LDS_BUILD_DIR "/bin/lds-lint", "--lsp", option}}).status == 2);
}

TEST_CASE_METHOD(WorkingFolder, "the server's memory stays flat over a thousand edits", "[slow]") {
  Editor editor;
  editor.open("a.cu", kernel() + kLaunch);
  long after_warming_up = 0;
  for (int edit = 1; edit <= 1000; ++edit) {
    editor.change("a.cu", kernel() + kLaunch + "// " + std::to_string(edit) + std::string(4000, 'x'));
    if (edit % 10 == 0) editor.diagnostics("a.cu");
    if (edit == 100) after_warming_up = editor.resident_kilobytes();
  }
  REQUIRE(after_warming_up > 0);
#if !__has_feature(address_sanitizer)  // That keeps freed memory back.
  CHECK(editor.resident_kilobytes() < after_warming_up + 1024);
#endif
}

}  // namespace
}  // namespace lds::test
