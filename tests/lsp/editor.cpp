#include "tests/lsp/editor.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <fstream>
#include <stdexcept>
#include <utility>

namespace lds::test {
namespace {

/// Only a server that hangs takes this long.
constexpr int kPatienceMilliseconds = 120'000;

Json read_message(std::FILE* stream) {
  pollfd readable{.fd = fileno(stream), .events = POLLIN};
  std::array<char, 64> header{};
  if (poll(&readable, 1, kPatienceMilliseconds) != 1 || std::fgets(header.data(), header.size(), stream) == nullptr)
    throw std::runtime_error("the server has sent nothing more");
  const std::string length = header.data();
  std::string body(std::stoul(length.substr(length.find(':') + 1)) + std::string("\r\n").size(), ' ');
  if (std::fread(body.data(), 1, body.size(), stream) != body.size())
    throw std::runtime_error("a message was cut short");
  return Json::parse(body);
}

}  // namespace

Editor::Editor(const std::vector<std::string>& options, bool initializes) {
  std::vector<std::string> words = {LDS_BUILD_DIR "/bin/lds-lint", "--lsp"};
  words.insert(words.end(), options.begin(), options.end());
  std::vector<char*> arguments(words.size() + 1);
  std::ranges::transform(words, arguments.begin(), [](std::string& word) { return word.data(); });
  std::array<int, 2> input{};
  std::array<int, 2> output{};
  if (pipe2(input.data(), O_CLOEXEC) != 0 || pipe2(output.data(), O_CLOEXEC) != 0) throw std::runtime_error("no pipe");
  id_ = fork();
  if (id_ == 0) {
    dup2(input[0], STDIN_FILENO);
    dup2(output[1], STDOUT_FILENO);
    execv(arguments.front(), arguments.data());
    _exit(127);
  }
  close(input[0]);
  close(output[1]);
  to_server_ = input[1];
  from_server_ = fdopen(output[0], "r");
  std::setvbuf(from_server_, nullptr, _IONBF, 0);
  if (!initializes) return;
  call("initialize", {{"capabilities", Json::object()}});
  notify("initialized");
}

Editor::~Editor() {
  std::fclose(from_server_);
  if (to_server_ >= 0) close_input();
}

Json Editor::document(const std::string& name) {
  return {{"uri", "file://" + std::filesystem::absolute(name).string()}};
}

void Editor::send_bytes(const std::string& bytes) const {
  if (std::cmp_not_equal(write(to_server_, bytes.data(), bytes.size()), bytes.size()))
    throw std::runtime_error("the server reads no more");
}

void Editor::send_body(const std::string& body) const {
  send_bytes(fmt::format("Content-Length: {}\r\n\r\n{}", body.size(), body));
}

void Editor::notify(const std::string& method, const Json& params) const {
  send_body(Json{{"jsonrpc", "2.0"}, {"method", method}, {"params", params}}.dump());
}

Json Editor::call(const std::string& method, const Json& params) {
  send_body(Json{{"jsonrpc", "2.0"}, {"id", ++calls_}, {"method", method}, {"params", params}}.dump());
  return await([&](const Json& message) { return message.value("id", Json()) == calls_; });
}

Json Editor::await(const std::function<bool(const Json&)>& fits) {
  for (std::size_t index = 0;; ++index) {
    if (index == unread_.size()) unread_.push_back(read_message(from_server_));
    if (!fits(unread_[index])) continue;
    Json message = std::move(unread_[index]);
    unread_.erase(unread_.begin() + static_cast<std::ptrdiff_t>(index));
    return message;
  }
}

void Editor::open(const std::string& name, const std::string& text) {
  Json item = document(name);
  item.update({{"languageId", "cuda"}, {"version", ++versions_[name]}, {"text", text}});
  notify("textDocument/didOpen", {{"textDocument", item}});
}

void Editor::change(const std::string& name, const std::string& text) {
  Json item = document(name);
  item["version"] = ++versions_[name];
  notify("textDocument/didChange", {{"textDocument", item}, {"contentChanges", Json::array({{{"text", text}}})}});
}

Json Editor::diagnostics(const std::string& name, const std::function<bool(const Json&)>& fit) {
  const auto is_wanted = [&](const Json& message) {
    if (message.value("method", "") != "textDocument/publishDiagnostics") return false;
    const Json& params = message.at("params");
    return params.at("uri") == document(name).at("uri") && params.value("version", 0) == versions_[name] &&
           (!fit || fit(params.at("diagnostics")));
  };
  return await(is_wanted).at("params").at("diagnostics");
}

Json Editor::code_actions(const std::string& name, int line) {
  const Json range = {{"start", position(line, 0)}, {"end", position(line, 0)}};
  return call("textDocument/codeAction", {{"textDocument", document(name)}, {"range", range}}).at("result");
}

int Editor::close_input() {
  close(std::exchange(to_server_, -1));
  int status = 0;
  waitpid(id_, &status, 0);
  return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

long Editor::resident_kilobytes() const {
  std::ifstream status(fmt::format("/proc/{}/status", id_));
  for (std::string word; status >> word && word != "RssAnon:";) {
  }
  long kilobytes = 0;
  status >> kilobytes;
  return kilobytes;
}

}  // namespace lds::test
