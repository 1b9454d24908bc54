"""The words that Momentum's interface really shows. This needs a window, to draw in."""

import re
from importlib import import_module

import bpy

from support.scene import PACKAGE, addon


def _ours(base):
    return [cls for cls in base.__subclasses__() if cls.__module__.startswith(PACKAGE)]


def _registered():
    """The names of operators, panels and menus, and of every setting and its choices.

    Like every text here, each comes with its translation context.
    """
    operators = [getattr(bpy.ops.momentum, name).get_rna_type() for name in dir(bpy.ops.momentum)]
    holders = _ours(bpy.types.PropertyGroup) + _ours(bpy.types.AddonPreferences)
    groups = [cls.bl_rna for cls in holders if cls.is_registered]
    yield from ((operator.name, operator.translation_context) for operator in operators)
    for cls in _ours(bpy.types.Panel) + _ours(bpy.types.Menu):
        yield cls.bl_label, getattr(cls, "bl_translation_context", None)
    for field in (field for rna in operators + groups for field in rna.properties):
        if field.is_runtime and not field.is_hidden and field.name != field.identifier:
            for named in (field, *getattr(field, "enum_items", ())):
                yield named.name, field.translation_context


class _Drawing:
    """Is `self` to a draw function, with the layout that it is to draw in."""

    def __init__(self, cls, layout):
        self._cls, self.layout = cls, layout

    def __getattr__(self, name):
        return getattr(self._cls, name)


class _Listener:
    """Passes everything on to a real layout, and notes the text that it is given.

    `UILayout.introspect` would tell the same, but a second call of it crashes Blender 5.2.
    """

    def __init__(self, layout, found):
        vars(self).update(_layout=layout, _found=found)

    def __setattr__(self, name, value):
        setattr(self._layout, name, value)

    def __getattr__(self, name):
        member = getattr(self._layout, name)

        def call(*arguments, **options):
            for key in filter(options.get, ("text", "heading")):
                self._found.append((options[key], options.get(f"{key}_ctxt")))
            if name == "panel":  # which a popup's column cannot hold
                return self.row(), self.column()
            result = member(*arguments, **options)
            is_layout = isinstance(result, bpy.types.UILayout)
            return _Listener(result, self._found) if is_layout else result

        return call if callable(member) else member


def _drawn():
    """The text of every button and label in the panels and menus, as the scene is now."""
    found = []

    def draw_everything(popup, context):
        for cls in _ours(bpy.types.Panel) + _ours(bpy.types.Menu):
            is_shown = not hasattr(cls, "poll") or cls.poll(context)
            if is_shown and cls.draw.__module__.startswith(PACKAGE):
                cls.draw(_Drawing(cls, _Listener(popup.layout.column(), found)), context)
        for _, draw in import_module(f"{PACKAGE}.panels").ENTRIES:
            draw(_Drawing(type(popup), _Listener(popup.layout, found)), context)

    bpy.context.window_manager.popup_menu(draw_everything)
    return found


def row_texts(list_class, item):
    """The text that a list shows beside an item's name."""
    found = []

    def draw_row(popup, context):
        layout = _Listener(popup.layout, found)
        list_class.draw_rest(_Drawing(list_class, layout), layout, item)

    bpy.context.window_manager.popup_menu(draw_row)
    return [words for words, _ in found]


def shown_texts():
    """Takes an empty scene through the states in which the panels differ."""
    ops, found = bpy.ops.momentum, {*_registered(), *_drawn()}
    bpy.ops.curve.primitive_bezier_circle_add()
    curve = bpy.context.object
    for step in (
        lambda: None,
        ops.make_track,
        lambda: ops.set_length(length=600),
        lambda: addon("blender.edit.sections").add_section(curve, 0, 0, 1),
        bpy.ops.momentum.add_repeat,
        ops.check_track,
        lambda: [curve.momentum.record.laps.add().sectors.add() for _ in range(2)],
        ops.edit_points,
    ):
        step()
        found.update(_drawn())
    return found


def labels_of(texts):
    labels = {words for words, _ in texts}
    labels.update(tree.name for tree in bpy.data.node_groups)  # in the Shader Editor's Add menu
    return sorted({re.sub(r"(\.\.\.|:| \(.*\))$", "", label) for label in labels})


def translated(texts, language):
    """Those of the texts that Blender changes in that language."""
    view = bpy.context.preferences.view
    view.language, view.use_translate_interface = language, True
    translate = bpy.app.translations.pgettext_iface
    return sorted({words for words, context in texts if translate(words, context) != words})
