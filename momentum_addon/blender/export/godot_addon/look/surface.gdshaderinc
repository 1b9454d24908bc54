// What the shader of every surface starts with.

#include "nodes.gdshaderinc"

// Whether the export has mirrored the mesh along X, in place of its object.
uniform bool is_mirrored = false;

// Along Blender's axes.
varying vec3 object_position;
varying vec3 object_normal;
varying flat vec3 object_location;

void vertex() {
	vec3 mirror = vec3(is_mirrored ? -1.0 : 1.0, 1.0, 1.0);
	object_position = to_blender(VERTEX * mirror);
	object_normal = to_blender(NORMAL * mirror);
	object_location = to_blender(MODEL_MATRIX[3].xyz);
}

// Gives the SPECULAR at which Godot mirrors this share of the light. Blender's Glossy node has no
// Fresnel term, so Godot's is taken back out: it goes from f0 to min(50 f0, 1) at a grazing angle.
float specular_for(float share, float facing, float roughness) {
	float grazing = min(pow(1.0 - roughness, 2.0), exp2(-9.28 * max(facing, 0.0)));
	grazing = min(grazing * (1.0 - roughness), 0.99);
	float f0 = max(share / (1.0 + 49.0 * grazing), (share - grazing) / (1.0 - grazing));
	return sqrt(max(f0, 0.0) / 0.16);
}
