// A sky from a picture in linear light.
shader_type sky;

#include "nodes.gdshaderinc"

uniform sampler2D image : filter_linear;

void sky() {
	COLOR = to_opaque_output(texture(image, SKY_COORDS).rgb);
}
