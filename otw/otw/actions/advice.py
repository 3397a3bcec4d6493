"""What each fault means for the user, and the one thing to do about it."""

_PLUGIN_FIX = "Update or remove it, or choose another under `stages` in config.json."
_SEE_LOG = "If it keeps happening, please report it with diagnostics/otw.log from otw's folder."

_ADVICE = {
    "store-locked": (
        "Another process kept the store locked. Hooks saved their events aside.",
        "Let a running `otw forget`, `import` or `rebuild` end.",
    ),
    "store-unwritable": (
        "The store cannot be written.",
        "Free some disk space, or make the folder writable.",
    ),
    "store-damaged": ("The store is damaged.", "Run `otw doctor --fix` to recover what it holds."),
    "store-too-new": (
        "The store was written by a newer otw, and is left untouched.",
        "Upgrade otw.",
    ),
    "store-outdated": ("The store is from an older otw.", "Run `otw doctor --fix` to upgrade it."),
    "store-missing": ("There is no store yet.", "Run `otw install`."),
    "store-failed": ("The store could not be used.", "Run `otw rebuild`."),
    "payload-malformed": ("{owner} got a payload that it could not read.", "Upgrade otw."),
    "payload-too-large": ("{owner} let a payload of over 16 MB through unread.", ""),
    "payload-too-deep": ("{owner} let a payload nested over 200 deep through unread.", ""),
    "payload-unfinished": ("A host did not finish sending its payload in time.", ""),
    "timed-out": (
        "A hook ran out of time. Its event was kept, and nothing was recalled.",
        "On a slow machine, set OTW_DEADLINE to more than 2 seconds.",
    ),
    "hook-failed": ("A hook failed, and let the prompt through.", _SEE_LOG),
    "resident-unstarted": (
        "A hook could reach no resident, and answered by itself, far more slowly.",
        "Let hooks write to otw's folder, and make a socket in XDG_RUNTIME_DIR or TMPDIR.",
    ),
    "worker-unstarted": (
        "A hook could not start the worker. Its turns stay queued.",
        "Run `otw work`.",
    ),
    "worker-failed": ("The worker failed. Its turns stay queued.", _SEE_LOG),
    "plugin-missing": (
        "The plugin {owner} is not installed.",
        "Install it, or choose one that `otw plugins` lists.",
    ),
    "plugin-import": ("The plugin {owner} fails to import.", _PLUGIN_FIX),
    "plugin-raised": ("The plugin {owner} raised an error.", _PLUGIN_FIX),
    "plugin-exited": ("The plugin {owner} ended the whole process.", _PLUGIN_FIX),
    "plugin-hung": ("The plugin {owner} ran out of time.", _PLUGIN_FIX),
    "plugin-wrong-type": ("The plugin {owner} returned the wrong type.", _PLUGIN_FIX),
    "plugin-printed": ("The plugin {owner} printed to stdout, which otw discarded.", _PLUGIN_FIX),
}

_THEN_WORK = "then run `otw work`."
_JUDGE_FIXES = {
    "logged-out": "Log in to `{judge}`, " + _THEN_WORK,
    "no-credit": "Add credit to the account that `{judge}` uses, " + _THEN_WORK,
    "rate-limited": "Wait until the account's limit resets. No turn is lost.",
    "unknown-model": 'Set "judge.{judge}" in config.json to a model that you have, ' + _THEN_WORK,
    "unreachable": "See that `{judge}` can reach its provider, " + _THEN_WORK,
    "timed-out": 'Raise "plugins.{judge}.timeout" in config.json, ' + _THEN_WORK,
    "bad-answer": 'Set "judge.{judge}" in config.json to a stronger model, ' + _THEN_WORK,
    "not-installed": 'Put `{judge}` on the PATH, or set "stages.judge" to "local" in config.json.',
}


def judge_advice(reason: str, judge: str) -> str:
    """The fix for a judge that last failed for this reason."""
    if reason.startswith("plugin-"):
        return _PLUGIN_FIX
    fix = _JUDGE_FIXES.get(reason, "Run `{judge}` to see what stops it, " + _THEN_WORK)
    return fix.format(judge=judge)


def advice(code: str, owner: str = "") -> tuple[str, str]:
    """The meaning of a fault, and its fix. The fix is empty where there is nothing to do."""
    meaning, fix = _ADVICE.get(code, (f"Something went wrong: {code}.", _SEE_LOG))
    return meaning.format(owner=owner), fix
