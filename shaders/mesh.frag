#version 450
// EXTRAS adds what most draws do without: back faces, alpha, and the view modes.
#include "view.glsl"
#include "mesh.glsl"
#include "inspect.glsl"

layout(set = 1, binding = 0) uniform texture2D base_colour;
layout(set = 1, binding = 1) uniform sampler base_sampler;

layout(location = 0) in vec2 uv;
layout(location = 1) in vec4 front;
#ifdef HAZE
layout(location = 2) in vec3 scattered;
#endif
#ifdef EXTRAS
layout(location = 3) in vec3 back;
layout(location = 4) in vec4 place;
#endif
layout(location = 0) out vec4 colour;

void main() {
    vec4 texel = texture(sampler2D(base_colour, base_sampler), uv);
    colour = vec4(texel.rgb * front.rgb, 1.0);
#ifdef EXTRAS
    if (texel.a * front.a < draw.cutoff) {
        discard;
    }
    colour = vec4(gl_FrontFacing ? colour.rgb : texel.rgb * back, max(texel.a * front.a, draw.opaque));
#endif
#ifdef HAZE
    colour.rgb += scattered;
#endif
#ifdef EXTRAS
    colour.rgb = inspect(colour.rgb, place.xyz, -1.0, place.w);
#endif
}
