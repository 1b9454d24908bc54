"""Exporting through the real file browser and the sidebar."""


def test_the_browser_chooses_a_folder_once_and_the_panel_remembers_it(window, tmp_path):
    folder = tmp_path / "levels"
    folder.mkdir()
    window(f"""
        bpy.ops.momentum.add_circuit()
        settings = bpy.context.scene.momentum.export
        bpy.ops.momentum.export('INVOKE_DEFAULT', directory={f"{folder}/"!r}, target='GODOT')
        None
    """)
    window.settle()
    window("""
        browser = bpy.context.window_manager.windows[1]
        with bpy.context.temp_override(window=browser, area=browser.screen.areas[0]):
            bpy.ops.file.execute()
        None
    """)
    assert window.wait_for("settings.folder").rstrip("/") == str(folder)
    (scene,) = folder.glob("untitled/*.tscn")

    scene.unlink()
    assert window("list(bpy.ops.momentum.export('INVOKE_DEFAULT', browse=False))") == ["FINISHED"]
    assert scene.exists()
