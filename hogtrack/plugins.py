"""Plugins: classes with one method, registered as entry points. The built-in ones are no different."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from importlib.metadata import EntryPoint, entry_points
from typing import Any, Literal

import msgspec

from hogtrack.errors import HogtrackError

Kind = Literal["pose", "events", "comparison"]
METHODS: dict[Kind, str] = {"pose": "estimate", "events": "detect", "comparison": "compare"}


@dataclass(frozen=True)
class Plugin:
    """An installed plugin. Its module is imported only when it is loaded."""

    kind: Kind
    entry: EntryPoint

    @property
    def name(self) -> str:
        return self.entry.name

    @property
    def package(self) -> str:
        """The name and version of the distribution that registered it."""
        return f"{self.entry.dist.name} {self.entry.dist.version}" if self.entry.dist else self.entry.module

    def load(self) -> Any:
        """A new instance of the plugin's class."""
        with self._blamed("cannot be loaded"):
            instance = self.entry.load()()
        if not callable(getattr(instance, METHODS[self.kind], None)):
            raise self.error(f"has no {METHODS[self.kind]} method")
        return instance

    def run(self, *arguments: Any, returns: Any, **keywords: Any) -> Any:
        """Call the plugin's method. The answer comes back as the type `returns`, with finite numbers."""
        method = getattr(self.load(), METHODS[self.kind])
        with self._blamed("failed"):
            answer = method(*arguments, **keywords)
        # Through JSON, as the answer will be saved: a Struct checks none of its fields when it is made.
        with self._blamed("returned a wrong value"):
            return msgspec.json.decode(msgspec.json.encode(answer, enc_hook=_from_numpy), type=returns)

    def error(self, problem: str) -> HogtrackError:
        return HogtrackError(f"the {self.kind} plugin {self.name!r} ({self.package}) {problem}")

    @contextmanager
    def _blamed(self, problem: str) -> Iterator[None]:
        try:
            yield
        except HogtrackError:
            raise  # the plugin's own word on bad input
        except (Exception, SystemExit) as error:
            raise self.error(f"{problem}: {type(error).__name__}: {error}") from error


def _from_numpy(value: Any) -> Any:
    if not hasattr(value, "tolist"):
        raise TypeError(f"a result cannot hold a {type(value).__name__}")
    return value.tolist()


@cache
def installed(kind: Kind) -> tuple[Plugin, ...]:
    """The plugins of one kind, by name."""
    entries = entry_points(group=f"hogtrack.{kind}")
    return tuple(Plugin(kind, entry) for entry in sorted(entries, key=lambda entry: entry.name))


def find(kind: Kind, name: str) -> Plugin:
    """The plugin of this name. Raises HogtrackError unless there is exactly one."""
    plugins = installed(kind)
    named = [plugin for plugin in plugins if plugin.name == name]
    if not named:
        known = ", ".join(plugin.name for plugin in plugins) or "none; install hogtrack with pip"
        raise HogtrackError(f"no {kind} plugin is called {name!r} (installed: {known})")
    if len(named) > 1:
        raise named[0].error(f"has a namesake in {named[1].package}; uninstall one of them")
    return named[0]
