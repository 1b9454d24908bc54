"""What OpenStreetMap's tags say about a line."""

import re
from dataclasses import dataclass
from enum import IntFlag
from typing import Any


class Doubt(IntFlag):
    """Reasons to think that a line is not part of the main lap."""

    NONE = 0
    PIT_LANE = 1
    LINK = 2
    OTHER_TRACK = 4  # for karts, of dirt, or out of use
    PUBLIC_ROAD = 8
    AREA = 16
    WRONG_WAY = 32


# Straights and corners are named for the pits too, so "pit" or "box" alone is not enough.
PIT_LANE = re.compile(
    r"\bpits?(\b|_)\W*$|\bpits?[\W_]*(lane|road|row|way|entr|exit|access|in\b|out\b)|pitstraat"
    r"|boxen(gasse|stra|ein|aus|zu)|voie des stands|corsia.* box|bokszutca|boxutca"
    r"|(calle|entrada|salida|sa[ií]da|ingresso|uscita|entrée|sortie)\b.* (box|stands)"
    r"|ピット(レーン|ロード)|维修|пит.?лейн"
)
LINK = re.compile(
    r"\b(link|connect\w*|short ?cut|cut.?through|access|service|escape|run.?off|by.?pass"
    r"|long ?lap|penalty|joker|moto(gp|rcycle)?|bike|alternat\w+|paddock (road|lane))\b"
)
OTHER_TRACK = re.compile(r"\b(go.?)?kart|(moto|rally|auto).?cross|drag (strip|rac)|skid.?pa[dn]")
CAR_SPORTS = re.compile(r"motor|racing|formula")
LOOSE_SURFACES = {"dirt", "earth", "grass", "gravel", "ground", "sand", "unpaved"}
STRETCH = re.compile(r"\b(corner|bend|turn|esses|straight|virage|curv[ae]|kurve|bocht)\b")
HSTORE_PAIR = re.compile(r'"([^"]+)"=>"([^"]*)"')


@dataclass(frozen=True, order=True)
class Tags:
    doubts: Doubt = Doubt.NONE
    oneway: int = 0  # 1 as drawn, -1 against that, 0 either way
    name: str = ""


def flattened(properties: Any) -> dict[str, str]:
    """Returns a feature's tags by lower-case key. Converters nest them, or pack them in a text."""
    given = properties if isinstance(properties, dict) else {}
    nested = given.get("tags") if isinstance(given.get("tags"), dict) else {}
    packed = dict(HSTORE_PAIR.findall(str(given.get("other_tags"))))
    merged = {**given, **(nested or {}), **packed, **_membership(given.get("@relations"))}
    return {key.lower(): str(value).strip() for key, value in merged.items() if value is not None}


def _membership(relations: Any) -> dict[str, str]:
    """Gives a line's role in a circuit's relation, as Overpass Turbo lists it."""
    for relation in relations if isinstance(relations, list) else ():
        tags = relation.get("reltags") if isinstance(relation, dict) else None
        if isinstance(tags, dict) and _is_circuit(tags):
            return {"role": str(relation.get("role"))}
    return {}


def _is_circuit(tags: dict[str, str]) -> bool:
    is_raced = tags.get("route") == "raceway" or CAR_SPORTS.search(str(tags.get("sport")))
    return tags.get("type") == "circuit" or (tags.get("type") == "route" and bool(is_raced))


def is_road(tags: dict[str, str]) -> bool:
    """Tells whether tags describe a road. A circuit's relation counts, as do its members, although
    they may have no `highway` tag."""
    return "highway" in tags or "role" in tags or _is_circuit(tags)


def read_tags(tags: dict[str, str], is_area: bool) -> Tags:
    value = {key: text.lower() for key, text in tags.items()}.get
    names = [text.lower() for key, text in tags.items() if key.split(":")[0] == "name"]
    kinds = [value("raceway", ""), value("service", ""), value("role", "")]
    sport = value("sport", "motor")
    found = {
        Doubt.PIT_LANE: any(map(PIT_LANE.search, names + kinds)),
        Doubt.LINK: any(map(LINK.search, names + kinds)) or bool(value("service")),
        Doubt.OTHER_TRACK: any(OTHER_TRACK.search(n) and not STRETCH.search(n) for n in names)
        or not CAR_SPORTS.search(sport)
        or bool(OTHER_TRACK.match(sport) and ";" not in sport)
        or value("surface") in LOOSE_SURFACES
        or "yes" in (value("disused"), value("abandoned")),
        # A relation's own line has its pit lane too, so the tags of its members count for more.
        Doubt.PUBLIC_ROAD: value("highway", "" if _is_circuit(tags) else "raceway") != "raceway",
        Doubt.AREA: is_area or value("area") == "yes",
    }
    # A race on closed streets ignores their one-way rules.
    oneway = None if found[Doubt.PUBLIC_ROAD] else value("oneway")
    return Tags(
        Doubt(sum(doubt for doubt, holds in found.items() if holds)),
        (oneway in ("yes", "true", "1", "1.0")) - (oneway in ("-1", "-1.0", "reverse")),
        tags.get("name", ""),
    )
