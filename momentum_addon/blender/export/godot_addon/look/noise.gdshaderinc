// Blender's noises, from the same published algorithms and seeds, so that each cloud and
// mountain is where it is in Blender.

uint rotated(uint bits, uint by) {
	return (bits << by) | (bits >> (32u - by));
}

// Bob Jenkins's lookup3, of the first `words` parts of the key. The others must be zero.
uint lookup3(uvec3 key, uint words) {
	uvec3 h = key + uvec3(3735928559u + 4u * words + 13u);
	h.z = (h.z ^ h.y) - rotated(h.y, 14u);
	h.x = (h.x ^ h.z) - rotated(h.z, 11u);
	h.y = (h.y ^ h.x) - rotated(h.x, 25u);
	h.z = (h.z ^ h.y) - rotated(h.y, 16u);
	h.x = (h.x ^ h.z) - rotated(h.z, 4u);
	h.y = (h.y ^ h.x) - rotated(h.x, 14u);
	return (h.z ^ h.y) - rotated(h.y, 24u);
}

float chance_of(vec2 key, uint words) {
	return float(lookup3(uvec3(floatBitsToUint(key), 0u), words)) / 4294967295.0;
}

float white_noise(float key) {
	return chance_of(vec2(key, 0.0), 1u);
}

// The rise toward a point along one of Ken Perlin's twelve gradients, which a corner chooses.
float rise_from(ivec3 cell, vec3 within, ivec3 corner) {
	uint choice = lookup3(uvec3(cell + corner), 3u) & 15u;
	vec3 way = within - vec3(corner);
	float first = choice < 8u ? way.x : way.y;
	float second = choice < 4u ? way.y : ((choice & 13u) == 12u ? way.x : way.z);
	return ((choice & 1u) == 0u ? first : -first) + ((choice & 2u) == 0u ? second : -second);
}

vec4 rises_from(ivec3 cell, vec3 within, int z) {
	return vec4(
			rise_from(cell, within, ivec3(0, 0, z)), rise_from(cell, within, ivec3(1, 0, z)),
			rise_from(cell, within, ivec3(0, 1, z)), rise_from(cell, within, ivec3(1, 1, z)));
}

// From -1 to 1.
float perlin(vec3 place) {
	ivec3 cell = ivec3(floor(place));
	vec3 t = fract(place);
	vec3 ease = t * t * t * (t * (t * 6.0 - 15.0) + 10.0);
	vec4 square = mix(rises_from(cell, t, 0), rises_from(cell, t, 1), ease.z);
	vec2 line = mix(square.xy, square.zw, ease.y);
	return 0.982 * mix(line.x, line.y, ease.x);
}

// From 0 to 1. A fraction of `detail` fades the last octave in.
float noise_texture(vec3 place, float detail, float roughness, float lacunarity) {
	float octaves = clamp(detail, 0.0, 15.0) + 1.0;
	float sum = 0.0;
	float total = 0.0;
	float weight = 1.0;
	float result = 0.0;
	for (int i = 0; i < int(ceil(octaves)); i++) {
		sum += weight * perlin(place);
		total += weight;
		result = mix(result, sum / total, min(octaves - float(i), 1.0));
		weight *= max(roughness, 0.0);
		place *= lacunarity;
	}
	return 0.5 + 0.5 * result;
}

vec3 channel_offset(float seed) {
	return 100.0 + 100.0 * vec3(
			chance_of(vec2(seed, 0.0), 2u), chance_of(vec2(seed, 1.0), 2u),
			chance_of(vec2(seed, 2.0), 2u));
}

vec3 color_noise_texture(vec3 place, float detail, float roughness, float lacunarity) {
	return vec3(
			noise_texture(place, detail, roughness, lacunarity),
			noise_texture(place + channel_offset(3.0), detail, roughness, lacunarity),
			noise_texture(place + channel_offset(4.0), detail, roughness, lacunarity));
}

// Jarzynski and Olano's pcg3d, from 0 to 1. Blender's Voronoi has used it since 5.0.
vec3 pcg3d(ivec3 cell) {
	ivec3 h = cell * 1664525 + 1013904223;
	for (int i = 0; i < 2; i++) {
		h.x += h.y * h.z;
		h.y += h.z * h.x;
		h.z += h.x * h.y;
		h = i == 0 ? h ^ (h >> 16) : h & ivec3(2147483647);
	}
	return vec3(h) / 2147483647.0;
}

// The color of the nearest cell, and then the distance to its point.
vec4 voronoi_texture(vec3 place, float randomness) {
	ivec3 home = ivec3(floor(place));
	vec4 nearest = vec4(8.0);
	for (int i = 0; i < 27; i++) {
		ivec3 side = ivec3(i % 3, i / 3 % 3, i / 9) - 1;
		vec3 chance = pcg3d(home + side);
		float away = distance(vec3(side) + chance * clamp(randomness, 0.0, 1.0), fract(place));
		nearest = away < nearest.w ? vec4(chance, away) : nearest;
	}
	return nearest;
}
