extends RefCounted
## What was chosen in the menu. It lasts from one scene to the next.

const OWN_VEHICLE := -1  # the one that the track was made for

## Until the menu has started a race, a play scene keeps its own settings.
static var are_made := false
static var track := ""
static var laps := 3
static var bots := 5
static var skill := 0.6
static var vehicle := OWN_VEHICLE
static var players := 1
