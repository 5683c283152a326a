#pragma once

#include <sys/types.h>

#include <cstdio>
#include <deque>
#include <filesystem>
#include <functional>
#include <nlohmann/json.hpp>
#include <string>
#include <vector>

namespace lds::test {

using Json = nlohmann::json;

/// A client of `lds-lint --lsp`, which runs in the working folder.
class Editor {
 public:
  explicit Editor(const std::vector<std::string>& options = {}, bool initializes = true);
  Editor(const Editor&) = delete;
  Editor& operator=(const Editor&) = delete;
  ~Editor();

  static Json document(const std::string& name);
  static Json position(int line, int character) { return {{"line", line}, {"character", character}}; }

  void send_bytes(const std::string& bytes) const;
  void send_body(const std::string& body) const;
  void notify(const std::string& method, const Json& params = Json::object()) const;

  /// Returns the whole response.
  Json call(const std::string& method, const Json& params = Json::object());

  /// The next message that fits. Earlier ones are kept for later. Throws if the server ends or stays silent.
  Json await(const std::function<bool(const Json&)>& fits);

  void open(const std::string& name, const std::string& text);
  void change(const std::string& name, const std::string& text);

  /// The next diagnostics of the document's present text for which `fit` holds.
  Json diagnostics(const std::string& name, const std::function<bool(const Json&)>& fit = {});

  Json code_actions(const std::string& name, int line);

  /// Returns the server's exit status.
  int close_input();

  long resident_kilobytes() const;

 private:
  pid_t id_ = -1;
  int to_server_ = -1;
  std::FILE* from_server_ = nullptr;
  int calls_ = 0;
  std::map<std::string, int> versions_;
  std::deque<Json> unread_;
};

}  // namespace lds::test
