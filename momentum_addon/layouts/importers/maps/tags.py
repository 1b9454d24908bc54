"""What OpenStreetMap's tags say about a line."""

import re
from dataclasses import dataclass
from enum import IntFlag
from typing import Any


class Doubt(IntFlag):
    """Reasons to think that a line is no part of the main lap."""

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
    merged = {**given, **(nested or {}), **packed}
    return {key.lower(): str(value).strip() for key, value in merged.items() if value is not None}


def read_tags(tags: dict[str, str], is_area: bool) -> Tags:
    value = {key: text.lower() for key, text in tags.items()}.get
    names = [text.lower() for key, text in tags.items() if key.split(":")[0] == "name"]
    kinds = [value("raceway", ""), value("service", "")]
    sport = value("sport", "motor")
    found = {
        Doubt.PIT_LANE: any(map(PIT_LANE.search, names + kinds)),
        Doubt.LINK: any(map(LINK.search, names + kinds)) or bool(value("service")),
        Doubt.OTHER_TRACK: any(map(OTHER_TRACK.search, names))
        or not CAR_SPORTS.search(sport)
        or bool(OTHER_TRACK.match(sport) and ";" not in sport)
        or value("surface") in LOOSE_SURFACES
        or "yes" in (value("disused"), value("abandoned")),
        Doubt.PUBLIC_ROAD: value("highway", "raceway") != "raceway",
        Doubt.AREA: is_area or value("area") == "yes",
    }
    oneway = value("oneway")
    return Tags(
        Doubt(sum(doubt for doubt, holds in found.items() if holds)),
        (oneway in ("yes", "true", "1", "1.0")) - (oneway in ("-1", "-1.0", "reverse")),
        tags.get("name", ""),
    )
