"""`puzzlec list` and `puzzlec copy`."""

from __future__ import annotations

import json
from pathlib import Path

import click

from puzzlec.basics.diagnostics import error
from puzzlec.basics.files import replacing
from puzzlec.cli.options import bundled_names, json_option
from puzzlec.gallery import bundled, bundled_path
from puzzlec.genres.recognition import is_address
from puzzlec.grammar import syntax
from puzzlec.grammar.reading import read_spec


@click.command("list")
@json_option
def list_specs(as_json: bool) -> None:
    """Show the bundled specs. Any command takes their names."""
    entries = []
    for name, path in sorted(bundled().items(), key=lambda entry: (entry[1].parent, entry[0])):
        titles = (s.text for s in read_spec(path).statements if isinstance(s, syntax.Title))
        entries.append({"name": name, "group": path.parent.name, "title": next(titles, "")})
    if as_json:
        click.echo(json.dumps({"specs": entries}))
        return
    width, group = max(len(entry["name"]) for entry in entries), None
    for entry in entries:
        if entry["group"] != group:
            click.secho("\n" * bool(group) + entry["group"], bold=True)
        group = entry["group"]
        click.echo(f"  {entry['name']:{width}}  {entry['title']}")


@click.command()
@click.argument("name", shell_complete=bundled_names)
@click.argument("target", required=False, type=click.Path(path_type=Path))
def copy(name: str, target: Path | None) -> None:
    """Copy a bundled spec, as a starting point.

    TARGET is a new file or a folder. By default it is this folder.
    """
    if is_address(name):
        raise error("cannot copy an address", None, "`puzzlec convert` writes it as a spec")
    source, target = bundled_path(name), target or Path()
    target = target / source.name if target.is_dir() else target
    if target.exists():
        raise error(f"{target} is already there", None, "name another file")
    if target.suffix != source.suffix:
        raise error(
            f"the copy's name must end in {source.suffix}",
            None,
            "`puzzlec convert` changes the form",
        )
    with replacing(target) as stream:
        stream.write(source.read_bytes())
    click.echo(target)
