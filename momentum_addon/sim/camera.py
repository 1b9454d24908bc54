"""Where the driver looks from."""

from enum import Enum

from .body import Pose
from .car import Car
from .tuning import STEP
from .vec import add, flatten, mix, scale, sub, unit

FOLLOW_RATE = 7.0  # 1/s at which the chase camera swings in behind the car


class View(Enum):
    CHASE = "Chase"
    COCKPIT = "Cockpit"
    TOP_DOWN = "Top-Down"

    def following(self) -> "View":
        views = list(View)
        return views[(views.index(self) + 1) % len(views)]


class Boom:
    """A frame that trails the car's heading and the road's up. It moves with the fixed step."""

    def __init__(self, car: Car) -> None:
        self.pose = car.pose

    def step(self, car: Car) -> None:
        position, forward, up = car.pose
        share = FOLLOW_RATE * STEP
        forward = unit(mix(self.pose.forward, forward, share))
        up = mix(self.pose.up, car.place.normal if car.place else up, share)
        self.pose = Pose(position, forward, flatten(up, forward))


def camera_pose(view: View, car: Pose, boom: Pose) -> Pose:
    if view is View.COCKPIT:
        return car._replace(position=add(add(car.position, car.up, 0.9), car.forward, 0.3))
    if view is View.TOP_DOWN:
        above = add(add(boom.position, boom.up, 70.0), boom.forward, 15.0)
        return Pose(above, scale(boom.up, -1.0), boom.forward)
    position = add(add(boom.position, boom.up, 3.0), boom.forward, -8.0)
    forward = unit(sub(add(add(boom.position, boom.forward, 10.0), boom.up, 0.8), position))
    return Pose(position, forward, flatten(boom.up, forward))
