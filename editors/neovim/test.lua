-- Edits a shader in headless Neovim, with $SMALT as the language server. scripts/test-neovim runs it.

local PATIENCE = 60000

local function expect(found, wanted)
    assert(vim.deep_equal(found, wanted), vim.inspect(found) .. " is not " .. vim.inspect(wanted))
end

local function wait_for(what, condition)
    assert(vim.wait(PATIENCE, condition, 10), "gave up waiting for " .. what)
end

local function test()
    local folder = vim.fn.tempname()
    vim.fn.mkdir(folder, "p")
    vim.cmd("cd " .. folder)
    vim.fn.writefile({ "[conditions]", "BRIGHT = true" }, "smalt.toml")
    vim.fn.writefile({ "@if(BRIGHT) struct Sun { power: f32 }" }, "light.wesl")
    vim.fn.writefile({
        "import package::light::Sun;",
        "fn f(sun:Sun)->f32{",
        "/* 😀 */ return sun.powr;",
        "}",
    }, "main.wesl")
    vim.cmd("edit main.wesl")

    local status
    local id = vim.lsp.start_client({
        cmd = { vim.env.SMALT, "lsp" },
        root_dir = folder,
        on_exit = function(code) status = code end,
    })
    vim.lsp.buf_attach_client(0, id)

    local function ask(method, line, column, extra)
        vim.api.nvim_win_set_cursor(0, { line, column })
        local params = vim.tbl_extend("force", vim.lsp.util.make_position_params(0, "utf-16"), extra or {})
        local reply = assert(vim.lsp.buf_request_sync(0, "textDocument/" .. method, params, PATIENCE))[id]
        return assert(reply.result, vim.inspect(reply))
    end

    wait_for("the error", function() return #vim.diagnostic.get(0) == 1 end)
    local mistake = vim.diagnostic.get(0)[1]
    expect({ mistake.lnum, mistake.col }, { 2, #"/* 😀 */ return " })
    expect(ask("completion", 3, #"/* 😀 */ return sun.")[1].label, "power")

    local line = { start = { line = 2, character = 0 }, ["end"] = { line = 3, character = 0 } }
    local fixes = ask("codeAction", 3, 0, { range = line, context = { diagnostics = {} } })
    vim.lsp.util.apply_workspace_edit(fixes[1].edit, "utf-16")
    wait_for("the error to go", function() return #vim.diagnostic.get(0) == 0 end)

    local definition = ask("definition", 2, #"fn f(sun:")
    expect(vim.fn.fnamemodify(vim.uri_to_fname(definition.uri), ":t"), "light.wesl")
    local renaming = ask("rename", 3, #"/* 😀 */ return sun.", { newName = "watts" })
    vim.lsp.util.apply_workspace_edit(renaming, "utf-16")
    expect(vim.fn.getbufline("light.wesl", 1), { "@if(BRIGHT) struct Sun { watts: f32 }" })

    local edits = ask("formatting", 1, 0, { options = { tabSize = 4, insertSpaces = true } })
    vim.lsp.util.apply_text_edits(edits, vim.api.nvim_get_current_buf(), "utf-16")
    expect(vim.fn.getline(1, "$"), {
        "import package::light::Sun;",
        "fn f(sun: Sun) -> f32 {",
        "    /* 😀 */ return sun.watts;",
        "}",
    })

    vim.lsp.stop_client(id)
    wait_for("the server to exit", function() return status ~= nil end)
    expect(status, 0)
end

local passed, failure = xpcall(test, debug.traceback)
io.stderr:write(passed and "Neovim: passed" or failure, "\n")
vim.cmd(passed and "qall!" or "cquit")
