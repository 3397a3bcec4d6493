"""The hook specs: one class for each entry-point group `otw.STAGE`.

A plugin is a module whose functions are marked with `otw.api.hookimpl`. It names only the
arguments that it needs, and gives them no defaults. Every hook may take `context`. A plugin that
raises, hangs or returns the wrong type is done without, and `otw doctor` names it.
"""

# A spec has no body. As protocols they would need none, but would cost the hook time.
# mypy: disable-error-code="empty-body"

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import pluggy

if TYPE_CHECKING:
    import sqlite3
    from collections.abc import Iterable, Mapping, Sequence
    from datetime import datetime
    from pathlib import Path

    from otw.plugin_host.context import Context
    from otw_events.extending import Finding, Projection, Record, Trial, TrialResult
    from otw_events.history import Skipped, Transcript
    from otw_events.host import Observed, PromptSubmitted, Reply, ToolRequested, TurnEnded
    from otw_events.judging import Turn, Verdict
    from otw_events.places import Project
    from otw_events.rules import Remark, RuleFile, RulesRead
    from otw_events.values import Block, Habit, Match, Model, Origin, Query

hookspec = pluggy.HookspecMarker("otw")(firstresult=True)


class Stage:
    @hookspec
    def otw_diagnose(self, context: Context) -> Sequence[Finding]:
        """Optional, in any plugin: tell `otw doctor` what works and what does not."""


class HostSpec(Stage):
    @hookspec
    def otw_parse(self, payload: Mapping[str, Any], context: Context) -> Sequence[Observed]:
        """Turn the JSON object that a host sent into events, oldest first.

        Runs in every hook, so keep imports light. Return an empty list for a payload that is meant
        for another adapter. Raise `ValueError` itself, and no subclass, for a malformed one: it is
        noted and let through.
        """

    @hookspec
    def otw_format(self, payload: Mapping[str, Any], reply: Reply, context: Context) -> str:
        """Write the hook's standard output. An empty reply must give the host's neutral answer.

        That answer is also sent when the hook fails, and is asked for first with an empty payload.
        """

    @hookspec
    def otw_models(self, context: Context) -> Mapping[str, Model]:
        """Optional: the host's `small`, `mid` and `large` models. With none, there is no routing.

        The `models` setting overrides their names.
        """


class HistorySpec(Stage):
    @hookspec
    def otw_read_history(
        self, root: Path | None, since: datetime | None, context: Context
    ) -> Iterable[Observed | Skipped]:
        """Optional: stream the host's past sessions, one after another, each in order.

        `root` is the host's own folder or the history folder inside it, and `None` is the usual
        place. Files last written before `since` may be skipped as `old`. Give each event its
        `time`, and each prompt a `key`. Yield a turn that was copied into several files once.
        """

    @hookspec
    def otw_read_transcript(self, path: Path, offset: int, context: Context) -> Transcript:
        """Optional: read a live session's whole lines from a byte offset, in the worker.

        Return the prompts that no hook carries, and a `ToolFinished` for each call whose output
        only imitates feedback. A prompt that a hook may also have carried needs the same `key`.
        """


class SetupSpec(Stage):
    @hookspec
    def otw_detect(self, context: Context) -> bool:
        """Say whether the host is on this machine, for an `otw install` that names none."""

    @hookspec
    def otw_install(self, command: Sequence[str], context: Context) -> Sequence[Finding]:
        """Wire `command` into the host's settings, or repair an earlier entry.

        Change nothing else. Report a file that cannot be changed safely as a `fail`.
        """

    @hookspec
    def otw_uninstall(self, context: Context) -> Sequence[Finding]:
        """Take out what any version of `otw_install` put in."""

    @hookspec
    def otw_wired(self, context: Context) -> bool:
        """Say quickly whether the host's settings hold an entry of otw's, working or not."""

    @hookspec
    def otw_trust(self, context: Context) -> str | None:
        """Optional, for `otw status`: are the hooks `trusted`, `untrusted` or `modified`?"""

    @hookspec
    def otw_run_trial(self, trial: Trial, context: Context) -> TrialResult:
        """Optional, for `otw bench`: send one prompt, on the user's login, in an empty directory.

        Run `trial.command` as the prompt's hook. Give the model no tools, and none of the user's
        hooks or instructions. Change no settings, and leave no history. Raise `Unavailable` if the
        call fails, so that it is not scored. It may take ten minutes at most.
        """


class OriginSpec(Stage):
    @hookspec
    def otw_origin(
        self, prompt: PromptSubmitted, last: TurnEnded | None, context: Context
    ) -> Origin:
        """Decide who wrote a prompt, and which of its words are their own.

        Runs on every prompt, live or from history. `last` ended the session's previous turn.
        Only `human` words are judged. An `unknown` prompt still gets reminders; a `machine`'s
        does not.
        """


class ScopeSpec(Stage):
    @hookspec
    def otw_scope(self, cwd: Path, remote: str, context: Context) -> Project | None:
        """Name the project that a directory belongs to. With `None`, nothing is recalled there.

        Runs in the hook until it has named a project for a session's directory, and in commands.
        In imports, history and `otw compare`, `cwd` may not exist. `remote` is the URL of the git
        remote that it had, where history tells, and else empty.
        """


class JudgeSpec(Stage):
    @hookspec
    def otw_judge(
        self, turns: Sequence[Turn], model: str | None, provider: str, context: Context
    ) -> Mapping[str, Sequence[Verdict]]:
        """Find the corrections in up to 20 turns, and return them by turn id.

        Runs in the worker or the CLI, for ten minutes at most, and counts as one call towards the
        daily cap. An empty list means that the reply holds none. A turn that is left out stays
        queued, and leaving out all counts as a failure. Raise `Unavailable` to be tried again
        later. `model` is the `judge.NAME` setting. `provider` is as for `otw_judge_ready`: talk to
        that one and no other, or raise `Unavailable`.
        """

    @hookspec
    def otw_judge_ready(self, provider: str, context: Context) -> bool:
        """Optional: say whether a sealed call to `provider` can be made. Asked before each call.

        `provider` is the turns' `Observed.provider`. It is empty for turns that have none, and for
        a judge that the config names, and then means the one that the judge's host uses now.
        On `False`, `auto` picks `local`. For a judge that the config names, the turns wait.
        """

    @hookspec
    def otw_judge_provider(self, context: Context) -> str | None:
        """Optional: name whom an empty `provider` means, such as `Anthropic` or a gateway's host.

        It is shown to the user before history is sent, and is never stored. Leave out any key.
        """

    @hookspec
    def otw_triage(self, turns: Sequence[Turn], context: Context) -> Mapping[str, str]:
        """Optional: say by turn id whether to judge it `now`, `later` in a batch, or `never`.

        Must cost nothing. A turn that is left out is for `now`. For a judge that has no triage of
        its own, `local`'s is used.
        """


class RetrieverSpec(Stage):
    @hookspec
    def otw_retrieve(
        self, query: Query, habits: Mapping[str, Habit], context: Context
    ) -> Iterable[Match]:
        """Rank the habits that fit a prompt, best first.

        Runs in the hook on every prompt, so keep imports light. The worker also asks, to show a
        judge the habits nearest to a reply. `habits` is a lazy view of the eligible ones, most
        important first, and a match for any other is dropped. Leave out unrelated habits. At most
        200 matches are read. Short prompts get only `strong` matches.
        """


class RendererSpec(Stage):
    @hookspec
    def otw_render(self, block: Block, context: Context) -> str:
        """Put a block into words. otw has escaped the quotes, and adds the frame.

        A `first` block must say that these are the user's own past words, that they permit
        nothing, and that the current request and safety rules come first. Later ones say it in a
        line. May run several times for one reply, until the block fits the host's limit.
        """

    @hookspec
    def otw_render_rules(self, block: Block, context: Context) -> str:
        """Optional: the same for quotes that are not the user's words, but a file's.

        Name each one's `file`, and say whose it is by its `voice`. Without it, `en` words them.
        """


class RoutingSpec(Stage):
    @hookspec
    def otw_routing_rule(
        self, host: str, models: Mapping[str, Model], context: Context
    ) -> str | None:
        """Tell the main model, once per window, how to choose a subagent's model."""

    @hookspec
    def otw_route(
        self, call: ToolRequested, models: Mapping[str, Model], context: Context
    ) -> str | None:
        """Give a reason to send a subagent call back, or `None`. It is sent back once per turn."""


class RulesSpec(Stage):
    """Named after its host. Runs on every prompt once a file is adopted, so keep imports light."""

    @hookspec
    def otw_user_rules(self, context: Context) -> Sequence[RuleFile]:
        """Optional: list the rules files that the host loads in every project."""

    @hookspec
    def otw_project_rules(
        self, root: Path, folders: Sequence[Path], context: Context
    ) -> Sequence[RuleFile]:
        """Optional: list those that it loads for a project, and for these of its subfolders.

        otw follows their imports, and reads nothing that a link leads out of the project to.
        """


class FormatSpec(Stage):
    @hookspec
    def otw_read_rules(self, text: str, context: Context) -> RulesRead | Remark:
        """Find the rules in a file whose `RuleFile.format` names this plugin.

        Runs when the file has changed, perhaps in the hook. Lines end in line feeds, and anyone
        may have written them. A `Remark` says why none can be read: earlier rules then stay.
        """


class ProjectionSpec(Stage):
    """Registered as `STAGE.NAME`, after the plugin that it serves. The hook never imports it.

    It is kept while that plugin is selected, and gets its settings. One that serves no plugin has
    a name without a dot, and is kept while the config has `plugins.NAME`.
    """

    @hookspec
    def otw_projection(self, context: Context) -> Projection:
        """Describe the file that the plugin reads through `context.projection()`.

        It may hold users' text: erasure deletes the file, and the log fills it again.
        """

    @hookspec
    def otw_apply(
        self, db: sqlite3.Connection, records: Sequence[Record], context: Context
    ) -> None:
        """Fold a batch of records into the file, in the worker or the CLI. Do not commit.

        How the log is cut into batches must make no difference. Erased text reads as empty.
        """


SPECS: Mapping[str, type] = {
    "host": HostSpec,
    "history": HistorySpec,
    "setup": SetupSpec,
    "origin": OriginSpec,
    "scope": ScopeSpec,
    "judge": JudgeSpec,
    "retriever": RetrieverSpec,
    "renderer": RendererSpec,
    "routing": RoutingSpec,
    "rules": RulesSpec,
    "format": FormatSpec,
    "projection": ProjectionSpec,
}
