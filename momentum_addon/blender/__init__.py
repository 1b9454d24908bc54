"""Everything that touches bpy, apart from operators, panels and the command line."""
