"""What touching a wall costs, whatever the vehicle."""

from math import inf, sqrt

from ..base.tuning import STEP
from ..base.vec import scale
from .chassis import Chassis

FRICTION = 0.4  # speed lost along a wall, for each m/s stopped by it
DRAG = 0.4  # 1/s at least, while it scrapes
SCRAPING_PACE = 0.5  # of top speed, at which that drag is a match for any vehicle's thrust
SCRAPE_TIME = 0.1  # s that a scrape lasts after each touch
RIM_TIME = 1.5  # s at a curved road's rim, whose wall has already done most of the turning
TOUCH = 0.02  # m/s into a wall; a lighter brush scrapes for less
HARD_HIT = 3.0  # m/s into a wall that takes all of a boost, and all speed above the top


def scraping_pace(vehicle: Chassis) -> float:
    """The share of top speed that can be kept along a wall. It falls with grip as a bend's speed
    does, or on ice the wall would be the best way round."""
    return SCRAPING_PACE * sqrt(min(vehicle.grip, 1.0))


def scrape(vehicle: Chassis) -> None:
    """Slows a vehicle in each step in which it has touched a wall, or is still scraping."""
    impact, speed, tuning = vehicle.wall_impact, vehicle.speed, vehicle.tuning
    contact = vehicle.contact
    lasts = SCRAPE_TIME
    if contact and contact.wall_gap < inf and not contact.path.is_flat(contact.row):
        lasts = RIM_TIME
    vehicle.scraping = max(vehicle.scraping - STEP, lasts * min(impact / TOUCH, 1.0))
    hardness = min(impact / HARD_HIT, 1.0)
    vehicle.boost *= 1.0 - hardness
    kept = speed - hardness * max(speed - tuning.top_speed, 0.0)
    drag = max(DRAG, tuning.acceleration / (scraping_pace(vehicle) * tuning.top_speed))
    kept = kept * max(1.0 - drag * min(vehicle.scraping, STEP), 0.0) - FRICTION * impact
    if speed:
        vehicle.body.velocity = scale(vehicle.body.velocity, max(kept, 0.0) / speed)
