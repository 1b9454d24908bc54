"""Real keys on French and German keyboards, and the Keys panel in French."""

import subprocess

import pytest

# X's codes for the places of QWERTY's W S A D Q E Space R, and of the arrows and J L K Return.
PLACES = ((25, 39, 38, 40, 24, 26, 65, 27), (111, 116, 113, 114, 44, 46, 45, 36))
ACTIONS = ["throttle", "brake", "left", "right", "left_air_brake", "right_air_brake", "hook"]
ACTIONS += ["respawn"]
C, P, TAB, BACKSPACE, RIGHT_SHIFT, SEMICOLON, F1 = 54, 33, 23, 22, 62, 47, 67
SIDEBAR = slice(90, 630), slice(800, 1000)
# Reads each player's controls after every key, so that the test need not wait for a redraw.
LISTEN = """
    session, heard = addon('blender.drive.session').Session.current, []
    session.paused, board = True, session._keyboard
    def listen(event, handle=board.handle):
        command = handle(event)
        if event.value == 'PRESS':
            held = [controls.unsmoothed()._asdict() for controls in board.controls]
            heard.append(command or [[n for n, on in each.items() if on] for each in held])
            if steer := held[0]['steer'] + held[1]['steer']:
                heard[-1] = [['right' if steer > 0 else 'left'] * len(n) for n in heard[-1]]
    board.handle = listen
    board.status_text(True), board.driving_hints(2)
"""
SHOW_KEYS = """
    panel = bpy.types.MOMENTUM_PT_keys
    bpy.utils.unregister_class(panel)
    panel.bl_parent_id, panel.bl_order, panel.bl_options = '', 1, set()  # it starts closed
    bpy.utils.register_class(panel)
"""


@pytest.fixture
def window(window):
    window("""
        bpy.ops.preferences.addon_enable(module=scene.PACKAGE)
        preferences = addon('blender.properties.preferences')
        scene.make_track(scene.point_curve([(0, 0, 0), (0, 300, 0)]))
        None
    """)
    return window


def switch_to(window, layout):
    subprocess.run(["setxkbmap", layout], env=window.env, check=True)
    window.settle()


def press(window, *codes):
    window.keys(" ".join(map(str, codes)))


def test_the_same_places_drive_on_every_layout_and_the_hints_name_them(window):
    window("race = bpy.context.scene.momentum.race\nrace.two_players, race.bots = True, 0\nNone")
    wanted = [[[name], []] for name in ACTIONS] + [[[], [name]] for name in ACTIONS]
    wanted += ["camera", "camera", "next_car", "pause", "restart", [[], []]]
    for layout, name, hint in (
        ("fr", "AZERTY", "Z S Q D: Drive    A E: Air Brakes"),
        ("de", "QWERTZ", "W S A D: Drive    Q E: Air Brakes"),
    ):
        switch_to(window, layout)
        window(f"""
            preferences.stored().keyboard_layout = {name!r}
            bpy.ops.momentum.drive('INVOKE_DEFAULT', mode='RACE')
        """)
        first, second = window(LISTEN)
        assert first.startswith(hint)
        assert second.endswith("J L: Air Brakes    K: Hook    Return: Respawn")
        press(window, *PLACES[0], *PLACES[1], C, F1, TAB, P, BACKSPACE, RIGHT_SHIFT)
        assert window("heard") == wanted
        if name == "AZERTY":
            window.screenshot("two-players-azerty")
        window.keys("Escape")

    # On this keyboard that key is ö, which Blender does not know.
    for code, key in ((SEMICOLON, "W"), (52, "Y")):
        window("bpy.ops.momentum.bind_key('INVOKE_DEFAULT', slot='throttle_1')")
        press(window, code)
        assert window("preferences.keys()['throttle_1']") == key
    window("""
        preferences.reset_keys()
        preferences.bind('respawn_1', 'Z')
        preferences.stored().keyboard_layout = 'AZERTY'
        None
    """)
    window(SHOW_KEYS)
    window.open_sidebar()
    english = window.screenshot("keys-clash")[SIDEBAR]
    red, green, blue = english.transpose(2, 0, 1)
    assert ((red > green + 50) & (red > blue + 50)).sum() > 1000
    board = "(k := addon('blender.drive.input.keyboard')).Keyboard(1, k.VehicleKind.HOVER)"
    assert window(f"{board}.status_text(True)").startswith("None S Q D: Drive")

    window("bpy.context.preferences.view.language = 'fr_FR'\nNone")
    assert window("bpy.app.translations.pgettext_iface('Left')") == "Gauche"
    french = window.screenshot("french")[SIDEBAR]
    assert (abs(french - english) > 60).sum() == 0
