#version 450
// Each instance is one line, widened into a quad here because wide lines are an optional feature.
#include "view.glsl"

layout(push_constant) uniform Draw {
    mat4 wvp;
} draw;

layout(location = 0) in vec3 start;
layout(location = 1) in vec3 end;
layout(location = 2) in vec4 srgb_colour;
layout(location = 3) in float width;

layout(location = 0) out vec4 line_colour;
// Pixels from the middle and half the width, each times w, and then w: dividing undoes perspective correction.
layout(location = 1) out vec3 across;

// Moves `point` along the line until it is inside a plane, given each end's distance inside it.
vec4 clipped(vec4 point, vec4 other, float inside, float other_inside) {
    return inside < 0.0 ? mix(point, other, inside / (inside - other_inside)) : point;
}

void main() {
    vec4 a = draw.wvp * vec4(start, 1.0);
    vec4 b = draw.wvp * vec4(end, 1.0);
    // Behind the eye there is no screen position to widen. Depth is reversed, so the near plane is z = w.
    vec2 inside = vec2(a.w - a.z, b.w - b.z);
    vec4 first = clipped(a, b, inside.x, inside.y);
    vec4 last = clipped(b, a, inside.y, inside.x);

    int corner = int(gl_VertexIndex) - 2 * (int(gl_VertexIndex) / 3);
    vec2 side = vec2(ivec2(corner & 1, corner >> 1)) * 2.0 - 1.0;
    vec2 half_size = vec2(view.width, view.height) * 0.5;
    // The nudge gives a line of no length a direction, so that it draws a square dot.
    vec2 along = normalize((last.xy / last.w - first.xy / first.w) * half_size + vec2(1e-4, 0.0));
    float reach = width * 0.5 + 0.5;
    vec2 pixels = along * (side.x * width * 0.5) + vec2(-along.y, along.x) * (side.y * reach);
    vec4 point = side.x < 0.0 ? first : last;
    gl_Position = max(inside.x, inside.y) < 0.0 ? vec4(0.0, 0.0, -1.0, 1.0) : point + vec4(pixels / half_size * point.w, 0.0, 0.0);
    line_colour = vec4(pow(srgb_colour.rgb, vec3(2.2)), srgb_colour.a);
    across = vec3(side.y * reach, reach, 1.0) * point.w;
}
