extends RefCounted
## What was chosen in the menu. It lasts from one scene to the next.

const OWN_VEHICLE := -1  # the one that the track was made for

## Whether the menu has started a race. Until it has, a play scene keeps its own settings.
static var are_made := false
static var track := ""
static var laps := MomentumRace.Rules.DEFAULT_LAPS
static var bots := 5
static var skill := 0.6
static var vehicle := OWN_VEHICLE
static var players := 1
