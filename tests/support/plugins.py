"""Install a throwaway third-party plugin into a sandbox, as pip would leave it."""

import os
import re
import textwrap

HEADER = "from otw.api import hookimpl\n"


def install_plugin(sandbox, stage, name, source, *, select=True):
    """Register `source` as the plugin `name` of `stage`, and return the path of its module.

    `hookimpl` is already imported. With `select`, the config picks the plugin if its stage has a
    choice. Installing the same name again replaces the source.
    """
    site = sandbox.folder / "site-packages"
    module = re.sub(r"\W", "_", f"otw_{stage}_{name}")
    info = site / f"{module}-1.0.dist-info"
    info.mkdir(parents=True, exist_ok=True)
    metadata = f"Metadata-Version: 2.1\nName: {module.replace('_', '-')}\nVersion: 1.0\n"
    (info / "METADATA").write_text(metadata, encoding="utf-8")
    (info / "entry_points.txt").write_text(f"[otw.{stage}]\n{name} = {module}\n", encoding="utf-8")
    path = site / f"{module}.py"
    path.write_text(HEADER + textwrap.dedent(source), encoding="utf-8")
    # Bytecode is matched by size and whole seconds, which a quick replacement can leave the same.
    for stale in site.glob(f"__pycache__/{module}.*"):
        stale.unlink()

    folders = [str(site), *sandbox.env.get("PYTHONPATH", "").split(os.pathsep)]
    sandbox.env["PYTHONPATH"] = os.pathsep.join(dict.fromkeys(filter(None, folders)))
    if select and stage in {"origin", "judge", "scope", "retriever", "renderer", "routing"}:
        sandbox.configure(stages={stage: name})
    return path
