// The menu's sunset: a striped sun over hills, and a grid that rolls toward the viewer.
shader_type canvas_item;

const float HORIZON = 0.3; // down the picture
const vec3 NIGHT = vec3(0.03, 0.01, 0.09);
const vec3 VIOLET = vec3(0.25, 0.05, 0.42);
const vec3 PINK = vec3(1.0, 0.2, 0.65);
const vec3 GOLD = vec3(1.0, 0.85, 0.3);

float zigzag(float x) {
	return abs(fract(x) - 0.5) * 2.0;
}

void fragment() {
	// In heights of the picture, from the middle of the horizon, with Y up.
	float pixel = abs(dFdy(UV.y));
	vec2 p = vec2((UV.x - 0.5) * pixel / abs(dFdx(UV.x)), HORIZON - UV.y);

	vec3 sky = mix(VIOLET, NIGHT, smoothstep(0.0, 0.35, p.y)) + PINK * 0.55 * exp(-7.0 * abs(p.y));
	float from_sun = length(p - vec2(0.0, 0.08)) - 0.19;
	float stripe = smoothstep(-0.04, 0.04, zigzag(p.y * 40.0 + TIME * 0.2) - (0.18 - p.y) * 3.0);
	sky += PINK * 0.3 * exp(-9.0 * max(from_sun, 0.0));
	vec3 sun = mix(PINK, GOLD, smoothstep(0.02, 0.26, p.y));
	sky = mix(sky, sun, (1.0 - smoothstep(-pixel, pixel, from_sun)) * stripe);
	float hills = 0.08 * zigzag(p.x * 2.3 + 0.2) + 0.03 * zigzag(p.x * 6.1) + 0.02;
	float over = p.y - hills * smoothstep(0.15, 0.8, abs(p.x));
	sky = mix(mix(VIOLET, NIGHT, 0.6), sky, smoothstep(-pixel, pixel, over));

	float depth = 1.0 / max(-p.y, 0.002);
	vec2 cell = vec2(p.x * depth * 3.5, depth * 2.5 + TIME * 1.2);
	vec2 to_line = abs(fract(cell) - 0.5) / fwidth(cell);
	float line = exp(-0.6 * min(to_line.x, to_line.y)) * smoothstep(0.01, 0.15, -p.y);
	vec3 ground = NIGHT + PINK * 0.5 * exp(-18.0 * abs(p.y)) + vec3(0.55, 0.2, 1.0) * line * 0.8;

	COLOR = vec4(p.y > 0.0 ? sky : ground, 1.0);
}
