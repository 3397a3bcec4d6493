"""One rules file serves every agent, on the real hosts."""

RULE = "Never run `quokkapm publish`."


def adopt(machine):
    (machine.project / "CLAUDE.md").write_text(f"# Shop\n\nA web shop.\n\n- {RULE}\n")
    machine.otw("adopt", "--yes")


def test_a_line_of_claude_md_stops_a_call_on_claude_code_which_is_not_told_it_twice(machine):
    claude = machine.install("claude")
    runs = machine.stand_in("quokkapm")
    adopt(machine)
    claude.api.on(body_has="ship it", tools=[claude.shell("quokkapm publish")], times=1)

    run = claude.ask("ship it", "--allowedTools", "Bash", cwd=machine.project)

    assert run.requests[0].text.count(RULE) == 1
    assert RULE in run.requests[1].newest
    assert runs.read_text() == ""


def test_a_line_of_claude_md_is_quoted_on_codex_with_its_file(machine):
    codex = machine.install("codex")
    adopt(machine)

    sent = codex.ask("ship it", cwd=machine.project).requests[0].text

    assert f'CLAUDE.md:\n- "{RULE}"' in sent
