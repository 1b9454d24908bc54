"""The driving simulation: a function of track, tuning and inputs. Never uses bpy.

Steps run on plain floats, in track space. numpy is some twenty times slower on single vectors,
and mathutils is float32, which drifts on a large track.
"""
