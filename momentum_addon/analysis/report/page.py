"""What a check found, as one web page that needs no other file and runs no script."""

from collections.abc import Sequence
from html import escape

from .figures import graphs, track_map
from .formats import Checked, mean

STYLE = """
:root { color-scheme: dark light; --page: #12131a; --card: #1b1d28; --ink: #e8e9f2;
  --faint: #9a9db3; --rule: #303345; --trace: #35d6f0; }
@media print, (prefers-color-scheme: light) {
  :root { --page: #f3f4f8; --card: #fff; --ink: #1b1d28; --faint: #5b5f75; --rule: #dfe1ea;
    --trace: #0878a0; } }
.error { --tone: #ff6257; } .warning { --tone: #ffb830; } .info { --tone: #7db8ff; }
.novice { --tone: #ff7ab8; } .skilled { --tone: #3fc48a; }
.passed { --tone: #4fd98a; }
body { margin: 0 auto; padding: 16px; max-width: 1000px; background: var(--page);
  color: var(--ink); font: 15px/1.45 system-ui, sans-serif; overflow-wrap: anywhere; }
section { margin: 16px 0; padding: 20px; border-radius: 10px; background: var(--card); }
h1 { font-size: 18px; } h2 { margin: 0; font-size: 24px; }
h3 { margin: 18px 0 4px; font-size: 15px; }
p { margin: 2px 0; } .faint, dt, th { color: var(--faint); font-weight: normal; }
.tag { padding: 2px 9px; border-radius: 9px; background: var(--tone); color: #12131a;
  font-size: 13px; font-weight: 600; white-space: nowrap; vertical-align: middle; }
dl { display: flex; flex-wrap: wrap; gap: 8px 32px; } dd { margin: 0; font-size: 20px; }
table { width: 100%; border-collapse: collapse; }
td, th { padding: 6px 12px 6px 0; border-top: 1px solid var(--rule); text-align: left; }
td:not(:last-child), th { width: 1%; white-space: nowrap; }
.drivers { width: auto; } .drivers :is(td, th) { width: auto; padding-right: 32px; }
svg { display: block; width: 100%; } svg text { fill: var(--faint); font-size: 12px; }
polyline, path { fill: none; } .grid { stroke: var(--rule); }
.trace { stroke: var(--trace); stroke-width: 1.5; stroke-linejoin: round; }
.start { stroke: var(--ink); stroke-width: 2; } .hit { fill: var(--ink); }
.hit.novice, .hit.skilled { fill: var(--tone); stroke: var(--card); }
.fall { stroke: var(--tone); stroke-width: 3; }
.mark { stroke: var(--tone); stroke-dasharray: 3 3; }
.badge circle { fill: var(--tone); stroke: var(--card); stroke-width: 2; }
svg .badge text { fill: #12131a; font-weight: 700; text-anchor: middle; }
"""


def html_page(results: Sequence[Checked], failures: Sequence[dict[str, str]] = ()) -> str:
    """Returns the report's HTML. `failures` are the files and tracks that could not be checked."""
    title = f"{results[0].name}: track check" if len(results) == 1 else "Track check"
    return "\n".join(
        [
            '<!doctype html>\n<html lang="en">\n<meta charset="utf-8">',
            '<meta name="viewport" content="width=device-width, initial-scale=1">',
            f"<title>{escape(title)}</title>\n<style>{STYLE}</style>",
            "<h1>Momentum track check</h1>",
            *map(_failure, failures),
            *map(_section, results),
            "</html>\n",
        ]
    )


def _failure(failure: dict[str, str]) -> str:
    name = escape(": ".join(failure[key] for key in ("file", "name") if key in failure))
    return (
        f'<section><h2>{name} <span class="tag error">Not checked</span></h2>'
        f"<p>{escape(failure['message'])}</p></section>"
    )


def _drivers(checked: Checked) -> str:
    rows = "".join(
        f'<tr><td><span class="tag {driver.name}">{driver.name}</span>'
        f"<td>{'not finished' if driver.time is None else f'{driver.time:.2f} s'}"
        f"<td>{mean(driver.wall_hits)}<td>{mean(driver.respawns)}\n"
        for driver in checked.report.drivers
    )
    return rows and (
        "<h3>Modeled drivers</h3>"
        f'<table class="drivers"><tr><th>Driver<th>Lap<th>Wall hits<th>Respawns\n{rows}</table>'
        '<p class="faint">Averages per lap. These drivers are simulations, not recordings of '
        "people. On the map, a dot in a driver's color is a wall hit, and a cross is a fall.</p>"
    )


def _section(checked: Checked) -> str:
    report, lap = checked.report, checked.report.lap
    verdict = ("passed", "Passed") if report.passed else ("error", "Failed")
    figures = {
        "Length": f"{checked.course.track.main.length:,.0f} m",
        "Bot's lap, from the grid": f"{lap.time:.2f} s" if lap.completed else "not finished",
        "Predicted lap": f"{report.line.standing_time:.2f} s" if report.line else "none",
        "Top speed": f"{lap.top_speed:.0f} m/s",
        "Wall hits": lap.wall_hits,
        "Respawns": lap.respawns,
    }
    rows = "".join(
        f'<tr><td>{number}<td><span class="tag {found.severity}">{found.severity}</span>'
        f"<td>{found.code}<td>{escape(found.message)}\n"
        for number, found in enumerate(report.findings, 1)
    )
    sectors = " · ".join(f"{time:.2f}" for time in report.sectors)
    return "\n".join(
        [
            f"<section><h2>{escape(checked.name)}",
            f'<span class="tag {verdict[0]}">{verdict[1]}</span></h2>',
            f'<p class="faint">{escape(checked.file)}</p><dl>',
            *(f"<div><dt>{name}</dt><dd>{value}</dd></div>" for name, value in figures.items()),
            "</dl>",
            _drivers(checked),
            "<h3>Findings</h3>",
            f"<table>{rows}</table>" if rows else '<p class="faint">None.</p>',
            "<h3>Map, colored by the bot's speed</h3>",
            track_map(checked),
            *(f"<h3>{title}</h3>{picture}" for title, picture in graphs(checked)),
            f"<h3>Bot's sector times (s)</h3><p>{sectors}</p>" if sectors else "",
            "</section>",
        ]
    )
