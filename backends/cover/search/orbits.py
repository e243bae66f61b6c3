"""Orbital branching: searching one cover of each symmetric class, and recovering the others.

Let a group permute a part's covers, and let O be an orbit of options with a representative r. The
covers that meet O number the sum, over the covers s that hold r, of |O| / |s ∩ O|. Those covers
are permuted by the stabiliser of r, and the ones that avoid O still by the whole group.
"""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from puzzlec.backends.cover.search.parts import Orbits, Part
from puzzlec.basics.ragged import Bools, Ints, Ragged, ints, stable_order
from puzzlec.compiler.symmetry.groups import Group


def unlike_items(items: Ragged, group: Group, most: int) -> list[Ints]:
    """A movable option from each orbit of an item, for the items with the fewest orbits.

    Of the items that meet the same orbits, only one is given.
    """
    movable = items.where(group.movable[items.values])
    size = len(group.movable)
    pairs = movable.owners * size + group.leaders[movable.values]
    order = stable_order(pairs)
    firsts = order[np.diff(pairs[order], prepend=-1) != 0]
    options = Ragged.grouped(movable.owners[firsts], movable.values[firsts], len(items))
    helper_counts = items.lengths - movable.lengths
    ranking = np.lexsort((items.lengths, options.lengths + helper_counts))
    unlike: dict[bytes, Ints] = {}
    for item in ranking[options.lengths[ranking] > 0][: 16 * most].tolist():
        unlike.setdefault(group.leaders[options[item]].tobytes(), options[item])
        if len(unlike) == most:
            break
    return list(unlike.values())


def branch(part: Part, group: Group, options: Ints, live: Bools) -> list[tuple[Part, Group]]:
    """Divides a part with no path by the orbits of some live, movable options, one from each.

    The last of the new parts holds the covers that meet none of the orbits.
    """
    branches, cube = [], part.cube
    for option in options.tolist():
        orbit = group.orbit(option)
        members = ints(orbit)
        # If one option of an orbit is in no cover, none is.
        if live[members].all():
            orbits = (*part.orbits, orbit) if len(orbit) > 1 else part.orbits
            new = replace(part, cube=np.append(cube, option), orbits=orbits)
            branches.append((new, group.stabiliser(option)))
        cube = np.append(cube, ~members[live[members]])
    return [*branches, (replace(part, cube=cube), group)]


def unfold(covers: Ragged, orbits: Orbits, group: Group) -> Ragged:
    """The covers that some covers of a part stand for, without their helper options.

    For each option m of an orbit, one symmetry takes the representative to m. It gives each cover
    whose first option in the orbit is m exactly once.
    """
    covers = covers.where(group.movable[covers.values])
    chain = [group]
    for orbit in orbits[:-1]:
        chain.append(chain[-1].stabiliser(orbit[0]))
    for orbit, subgroup in reversed(list(zip(orbits, chain))):
        targets, places = np.unique(subgroup.images(orbit[0]), return_index=True)
        absent = group.table.shape[1]
        in_orbit = np.full(absent, absent)
        in_orbit[targets] = targets
        images = group.table[subgroup.rows[places, None], covers.values]
        firsts = np.minimum.reduceat(in_orbit[images], covers.starts[:-1], axis=1)
        lengths = np.tile(covers.lengths, len(targets))
        every = Ragged(np.append(0, np.cumsum(lengths)), images.ravel())
        covers = every.take(np.flatnonzero(firsts == targets[:, None]))
    return covers
