"""ASCII stand-ins for the characters of drawings, where the output's encoding lacks them."""

from __future__ import annotations

import codecs

AS_ASCII = "puzzlec.as_ascii"  # for the `errors` of a text stream

_DRAWN_AS = {
    "-": "─╴╶",
    "|": "│╵╷",
    "+": "┘┐┤└┌├┴┬┼╝╗╣╚╔╠╩╦╬",
    "=": "═",
    "H": "║",
    "#": "█",
    "@": "●",
    ".": "·",
}
_STAND_INS = {own: plain for plain, characters in _DRAWN_AS.items() for own in characters}


def _replaced(fault: UnicodeError) -> tuple[str, int]:
    if not isinstance(fault, UnicodeEncodeError):
        raise fault
    lacking = fault.object[fault.start : fault.end]
    return "".join(_STAND_INS.get(character, "?") for character in lacking), fault.end


codecs.register_error(AS_ASCII, _replaced)
