#version 450

layout(set = 1, binding = 0) uniform texture2D base_colour;
layout(set = 1, binding = 1) uniform sampler base_sampler;

layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 colour;

void main() {
    colour = texture(sampler2D(base_colour, base_sampler), uv);
}
