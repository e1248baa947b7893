"""`hogtrack plugins`."""

from hogtrack.cli.terminal import say
from hogtrack.errors import HogtrackError


def plugins() -> None:
    """List the installed pose, events and comparison plugins, and say which are broken."""
    from hogtrack.plugins import METHODS, installed

    for kind in METHODS:
        say(f"{kind}:")
        for plugin in installed(kind):
            try:
                summary = (plugin.load().__doc__ or "").strip().partition("\n")[0]
            except HogtrackError as error:
                say(f"  {plugin.name:<16} BROKEN: {error}")
            else:
                say(f"  {plugin.name:<16} {summary} [{plugin.package}]")
