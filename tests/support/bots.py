"""A bot for a racer, inside Blender."""

from support.scene import addon


def bot_for(racer, skill=1.0):
    """A function that gives its inputs for each step."""
    addon("common.work").to_the_end(addon("course.strategy").bake_plans(racer.course))
    return addon("sim.drivers.kinds").make_bot(racer, racer.course.plans.plan(skill), []).decide
