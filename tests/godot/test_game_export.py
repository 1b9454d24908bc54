"""What Godot makes of an exported game."""


def test_the_game_is_a_project_that_godot_imports(game):
    assert list((game.folder / ".godot/imported").glob("*.scn"))
    assert "MIT License" in (game.folder / "addons/momentum/LICENSE").read_text()
