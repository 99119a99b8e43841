#version 450

layout(location = 0) in vec4 line_colour;
layout(location = 1) in vec3 across;
layout(location = 0) out vec4 colour;

void main() {
    float coverage = clamp((across.y - abs(across.x)) / across.z, 0.0, 1.0);
    colour = vec4(line_colour.rgb, line_colour.a * coverage);
}
