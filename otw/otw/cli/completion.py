import click
from click.shell_completion import CompletionItem, get_completion_class

from otw.actions.habits import list_habits
from otw.actions.wording import quoted
from otw.actions.workspace import open_workspace


@click.command()
@click.argument("shell", type=click.Choice(["bash", "zsh", "fish"]))
@click.pass_context
def completion(ctx: click.Context, shell: str) -> None:
    """Print the script that completes otw's commands in a shell.

    \b
    bash: add  eval "$(otw completion bash)"  to ~/.bashrc
    zsh:  add  eval "$(otw completion zsh)"   to ~/.zshrc
    fish: otw completion fish > ~/.config/fish/completions/otw.fish
    """
    completer = get_completion_class(shell)
    assert completer is not None
    click.echo(completer(ctx.find_root().command, {}, "otw", "_OTW_COMPLETE").source())


def habit_ids(ctx: click.Context, argument: click.Parameter, typed: str) -> list[CompletionItem]:
    """Complete the id of one of this project's habits."""
    with open_workspace() as space:
        habits = list_habits(space, space.place("."))
    return [
        CompletionItem(h.id, help=quoted(h.quote, 60)) for h in habits if h.id.startswith(typed)
    ]
