-- It keeps to what Neovim 0.7 has, which is Debian 12's.

local function warnings()
  return vim.diagnostic.get(0, { severity = vim.diagnostic.severity.WARN })
end

local function wait_for(what, condition)
  assert(vim.wait(120000, condition, 20), "there is no " .. what)
end

local function ask(method, params)
  params.textDocument = { uri = vim.uri_from_bufnr(0) }
  local _, response = next(assert(vim.lsp.buf_request_sync(0, method, params, 120000)))
  return response.result
end

local function run()
  vim.cmd("edit kernel.hip")
  vim.lsp.buf_attach_client(0, vim.lsp.start_client({ name = "lds-lint", cmd = { "lds-lint", "--lsp" } }))
  wait_for("warning with its fix", function()
    return #warnings() > 0 and warnings()[1].message:find("pad each row") ~= nil
  end)

  local warning = warnings()[1]
  local line = vim.api.nvim_buf_get_lines(0, warning.lnum, warning.lnum + 1, true)[1]
  assert(line:sub(warning.col + 1, warning.end_col) == "tile[threadIdx.x][threadIdx.y]", line)
  local place = { line = warning.lnum, character = warning.col }
  assert(ask("textDocument/hover", { position = place }).contents.value:find("32%-way"))

  local range = { start = place, ["end"] = place }
  local actions = ask("textDocument/codeAction", { range = range, context = { diagnostics = {} } })
  vim.lsp.util.apply_workspace_edit(actions[1].edit, "utf-16")
  wait_for("end to the warning in the unsaved text", function()
    return #warnings() == 0
  end)
  vim.cmd("write")
end

local has_passed, failure = pcall(run)
print(has_passed and "all has passed" or failure)
vim.cmd(has_passed and "qall!" or "cquit")
