// What Blender's shader nodes do and Godot's shading language lacks.

#include "noise.gdshaderinc"

// Blender's Z is up.
vec3 to_blender(vec3 v) {
	return vec3(v.x, -v.z, v.y);
}

vec3 from_blender(vec3 v) {
	return vec3(v.x, v.z, -v.y);
}

// Shaders work in linear light, but the Compatibility renderer gives and takes sRGB.
vec3 from_source_color(vec3 color) {
#if CURRENT_RENDERER == RENDERER_COMPATIBILITY
	return mix(color / 12.92, pow((color + 0.055) / 1.055, vec3(2.4)), step(0.04045, color));
#else
	return color;
#endif
}

vec3 to_output(vec3 color) {
	vec3 light = max(color, vec3(0.0));
#if CURRENT_RENDERER == RENDERER_COMPATIBILITY
	// It decodes with a cubic that is far from sRGB in the dark and above white. Newton's method
	// finds what that turns into this light.
	vec3 x = pow(light, vec3(0.45));
	for (int i = 0; i < 2; i++) {
		vec3 decoded = x * (x * (x * 0.305306 + 0.682171) + 0.012523);
		x -= (decoded - light) / (x * (x * 0.915918 + 1.364342) + 0.012523);
	}
	return x;
#else
	return light;
#endif
}

vec3 to_opaque_output(vec3 color) {
#if CURRENT_RENDERER == RENDERER_COMPATIBILITY
	return to_output(color + 0.0017); // its glow's own conversions lose this much, a night sky's all
#else
	return to_output(color);
#endif
}

float luminance(vec3 color) {
	return dot(color, vec3(0.2126, 0.7152, 0.0722));
}

float safe_divide(float a, float b) {
	return b == 0.0 ? 0.0 : a / b;
}

float safe_power(float base, float exponent) {
	if (exponent == 0.0) {
		return 1.0;
	}
	if (base == 0.0 || (base < 0.0 && fract(exponent) != 0.0)) {
		return 0.0;
	}
	return pow(abs(base), exponent) * (base < 0.0 && mod(exponent, 2.0) != 0.0 ? -1.0 : 1.0);
}

vec3 safe_normalize(vec3 v) {
	return v * safe_divide(1.0, length(v));
}

float map_range(float x, float start, float stop, float first, float last) {
	return mix(first, last, clamp(safe_divide(x - start, stop - start), 0.0, 1.0));
}

vec3 rotate_about_z(vec3 v, vec3 center, float angle) {
	vec3 arm = v - center;
	return center + vec3(arm.xy * cos(angle) + vec2(-arm.y, arm.x) * sin(angle), arm.z);
}
